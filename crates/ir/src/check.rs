//! The IR's own checker, which debug builds run after lowering and after each pass.

use std::fmt;

use shc_types::{Access, Type, TypeId};

use crate::alu::Flags;
use crate::{Body, Function, Inst, InstId, Kind, Module, Source, Value};

/// A broken rule of the IR, which is always a fault in the compiler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub function: String,
    pub inst: String,
    pub rule: &'static str,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "invalid IR in {} at {}: {}", self.function, self.inst, self.rule)
    }
}

impl std::error::Error for Fault {}

type Verdict = Result<(), &'static str>;

fn require(holds: bool, rule: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(rule) }
}

/// Checks the shape, scopes and types of every function. One with an empty body counts as removed.
pub fn check(module: &Module) -> Result<(), Fault> {
    let mut present = module.functions.iter().filter(|function| !function.body.insts.is_empty());
    present.try_for_each(|function| check_body(module, function, &function.body))
}

/// Checks `body` as the body of `function`.
pub fn check_body(module: &Module, function: &Function, body: &Body) -> Result<(), Fault> {
    let mut checker = Checker { module, function, body, regions: Vec::new(), visible: Vec::new(), live: Vec::new() };
    checker.visible.resize(body.insts.len(), false);
    let fault = |id: InstId, rule| Fault {
        function: module.store.text(function.name).into(),
        inst: format!("{} ({:?} of {:?})", id.index(), body.insts[id].kind, body.args(&body.insts[id])),
        rule,
    };
    for id in body.insts.ids() {
        checker.inst(id).map_err(|rule| fault(id, rule))?;
    }
    let last = InstId::new(body.insts.len() - 1);
    require(checker.regions.is_empty() && body.insts[last].kind.is_exit(), "the body is not closed")
        .map_err(|rule| fault(last, rule))
}

/// The types that exits carry to one place, or nothing while none has arrived.
type Arrivals = Option<Vec<TypeId>>;

struct Region {
    /// The latest marker.
    marker: Kind,
    /// How many values were live at its start, and at the first `Continue`.
    live: usize,
    live_at_continue: Option<usize>,
    defaults: usize,
    at_start: Arrivals,
    at_continuing: Arrivals,
    at_end: Arrivals,
}

struct Checker<'a> {
    module: &'a Module,
    function: &'a Function,
    body: &'a Body,
    regions: Vec<Region>,
    visible: Vec<bool>,
    live: Vec<InstId>,
}

impl Checker<'_> {
    fn inst(&mut self, id: InstId) -> Verdict {
        let inst = &self.body.insts[id];
        let args = self.body.args(inst);
        let in_scope = |arg: &Value| arg.as_inst().is_none_or(|id| self.visible.get(id.index()) == Some(&true));
        require(args.iter().all(in_scope), "an operand is out of scope")?;
        let types: Vec<TypeId> = args.iter().map(|&arg| self.module.type_of(self.body, arg)).collect();
        let before = id.index().checked_sub(1).map(|index| self.body.insts[InstId::new(index)].kind);
        let between = matches!(inst.kind, Kind::Else | Kind::Case { .. } | Kind::Continuing | Kind::End);
        let closed = before.is_some_and(|kind| kind.is_exit() || kind == Kind::Switch);
        require(between == closed, "a block must end in exactly one exit")?;
        if inst.kind == Kind::Param {
            require(before.is_none_or(|kind| kind == Kind::Param), "parameters come first")?;
        }
        if inst.kind.is_exit() {
            self.exit(inst, &types)?;
        } else if between || matches!(inst.kind, Kind::If | Kind::Switch | Kind::Loop) {
            self.marker(id, &types)?;
        } else {
            require(self.is_well_typed(inst, args, &types), "the types do not fit")?;
        }
        if inst.ty != TypeId::VOID && inst.kind != Kind::Nop {
            self.visible[id.index()] = true;
            self.live.push(id);
        }
        Ok(())
    }

    fn marker(&mut self, id: InstId, types: &[TypeId]) -> Verdict {
        let marker = self.body.insts[id].kind;
        if let Kind::If | Kind::Switch | Kind::Loop = marker {
            require(marker != Kind::If || types == [TypeId::BOOL], "a condition is a bool")?;
            let at_start = (marker == Kind::Loop).then(|| types.to_vec());
            self.phis(id, at_start.as_deref())?;
            let live = self.live.len();
            let (live_at_continue, at_continuing, at_end) = (None, None, None);
            self.regions.push(Region { marker, live, live_at_continue, defaults: 0, at_start, at_continuing, at_end });
            return Ok(());
        }
        let mut region = self.regions.pop().ok_or("a marker is outside any region")?;
        let ordered = match marker {
            Kind::Else => region.marker == Kind::If,
            Kind::Case { .. } => matches!(region.marker, Kind::Switch | Kind::Case { .. }),
            Kind::Continuing => region.marker == Kind::Loop,
            _ => {
                matches!((region.marker, region.defaults), (Kind::Else | Kind::Continuing, 0) | (Kind::Case { .. }, 1))
            }
        };
        require(ordered, "the markers are out of order")?;
        let kept = match marker {
            Kind::Continuing => region.live_at_continue.unwrap_or(self.live.len()),
            _ => region.live,
        };
        self.live.drain(kept..).for_each(|gone| self.visible[gone.index()] = false);
        if marker == Kind::End {
            let next =
                self.body.insts.iter().skip(id.index() + 1).map(|inst| inst.kind).find(|&kind| kind != Kind::Nop);
            require(region.at_end.is_some() || next == Some(Kind::Unreachable), "code follows an unreached end")?;
            return self.phis(id, region.at_end.as_deref());
        }
        self.phis(id, region.at_continuing.as_deref().filter(|_| marker == Kind::Continuing))?;
        region.marker = marker;
        region.defaults += usize::from(marker == Kind::Case { default: true });
        self.regions.push(region);
        Ok(())
    }

    /// Checks the phis that follow `marker` against what arrives there.
    fn phis(&self, marker: InstId, arriving: Option<&[TypeId]>) -> Verdict {
        let mut following = self.body.insts.iter().skip(marker.index() + 1).filter(|inst| inst.kind != Kind::Nop);
        while let Some(&Inst { kind: Kind::Phi(position), ty, .. }) = following.next() {
            let carried = arriving.and_then(|types| types.get(position as usize));
            require(carried == Some(&ty), "the exits do not carry a phi's type")?;
        }
        Ok(())
    }

    fn exit(&mut self, inst: &Inst, types: &[TypeId]) -> Verdict {
        let arrive = |place: &mut Arrivals, types: &[TypeId]| {
            require(place.get_or_insert_with(|| types.to_vec()) == types, "exits to one place carry different types")
        };
        let is_loop = |region: &Region| matches!(region.marker, Kind::Loop | Kind::Continuing);
        let target = match inst.kind {
            Kind::Unreachable => return Ok(()),
            Kind::Return | Kind::Kill => {
                let result = types.first().copied().unwrap_or(TypeId::VOID);
                require(inst.kind == Kind::Kill || result == self.function.result, "the result has the wrong type")?;
                let inside = self.regions.iter().any(|region| region.marker == Kind::Continuing);
                return require(!inside, "a continuing block is left");
            }
            Kind::Break => self.regions.iter().rposition(|region| !matches!(region.marker, Kind::If | Kind::Else)),
            Kind::Continue => self.regions.iter().rposition(is_loop),
            _ => self.regions.len().checked_sub(1),
        };
        let target = target.ok_or("an exit has no region to leave")?;
        let live = self.regions.get(target + 1).map_or(self.live.len(), |inner| inner.live);
        let region = &mut self.regions[target];
        match (inst.kind, region.marker) {
            (Kind::Yield, Kind::If | Kind::Else) | (Kind::Break, Kind::Loop | Kind::Case { .. }) => {
                arrive(&mut region.at_end, types)
            }
            (Kind::Continue, Kind::Loop) => {
                region.live_at_continue.get_or_insert(live);
                arrive(&mut region.at_continuing, types)
            }
            (Kind::Repeat, Kind::Continuing) => arrive(&mut region.at_start, types),
            (Kind::BreakIf, Kind::Continuing) => {
                let carried = region.at_start.as_ref().map_or(0, Vec::len);
                require(types.len() > carried && types[0] == TypeId::BOOL, "a condition is a bool")?;
                arrive(&mut region.at_start, &types[1..=carried])?;
                arrive(&mut region.at_end, &types[carried + 1..])
            }
            _ => Err("an exit does not fit its region"),
        }
    }

    fn is_well_typed(&self, inst: &Inst, args: &[Value], types: &[TypeId]) -> bool {
        let store = &self.module.store;
        let part = |ty, index| store.part_type(ty, index).filter(|_| store.part_count(ty).is_none_or(|n| index < n));
        match (inst.kind, types) {
            (Kind::Alu(op), _) => !op.is(Flags::LOWERED) && op.accepts(inst.ty, types),
            (Kind::Construct, _) if inst.ty.is_vector() => {
                let lanes = |ty: &TypeId| ty.lanes().filter(|_| ty.component() == inst.ty.component());
                types.len() > 1 && types.iter().map(lanes).sum::<Option<u8>>() == inst.ty.lanes()
            }
            (Kind::Construct, _) => {
                store.part_count(inst.ty) == Some(types.len() as u32)
                    && types.iter().zip(0..).all(|(&ty, index)| part(inst.ty, index) == Some(ty))
            }
            (Kind::Extract(index), &[whole]) => part(whole, index) == Some(inst.ty),
            (Kind::Insert(index), &[whole, new]) => whole == inst.ty && part(whole, index) == Some(new),
            (Kind::ExtractDynamic, &[vector, _]) => vector.is_vector() && part(vector, 0) == Some(inst.ty),
            (Kind::Shuffle(_), &[first, second]) => {
                [first, second, inst.ty].iter().all(|ty| ty.is_vector() && ty.component() == inst.ty.component())
            }
            (Kind::Var, [] | [_]) => store.pointee(inst.ty).is_some_and(|ty| types.iter().all(|&first| first == ty)),
            (Kind::Access, &[variable, ..]) => {
                let is_root = args[0].as_inst().is_none_or(|id| self.body.insts[id].kind != Kind::Access);
                let step = |ty, index: &Value| match index.source() {
                    Source::Const(index) => store.part_type(ty, store.integer(index)? as u32),
                    _ => store.part_type(ty, u32::MAX),
                };
                let reached = store.pointee(variable).and_then(|ty| args[1..].iter().try_fold(ty, step));
                is_root && reached.is_some() && reached == store.pointee(inst.ty)
            }
            (Kind::Load, &[pointer]) => store.pointee(pointer) == Some(inst.ty),
            (Kind::Store, &[pointer, value]) => {
                matches!(store.ty(pointer), Type::Pointer { access: Access::ReadWrite, pointee, .. } if pointee == value)
            }
            (Kind::Input(io), []) => self.module.io[io].ty == inst.ty,
            (Kind::Output(io), &[value]) => self.module.io[io].ty == value,
            (Kind::Call(callee), _) => {
                let callee = &self.module.functions[callee];
                callee.result == inst.ty && callee.body.params().iter().map(|param| &param.ty).eq(types)
            }
            (Kind::Extract(_) | Kind::Insert(_) | Kind::ExtractDynamic | Kind::Shuffle(_) | Kind::Var, _) => false,
            (Kind::Access | Kind::Load | Kind::Store | Kind::Input(_) | Kind::Output(_), _) => false,
            _ => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use shc_base::Span;
    use shc_types::Text;

    use super::*;
    use crate::Builder;
    use crate::alu::Alu;

    /// The rule that a function of a bool and a u32 breaks, if any.
    fn broken_rule(build: impl FnOnce(&mut Builder<'_>, Value, Value)) -> Option<&'static str> {
        let mut module = Module::default();
        let mut b = Builder::new(&mut module.store);
        let [flag, number] = [TypeId::BOOL, TypeId::U32].map(|ty| b.push(Kind::Param, ty, &[]));
        build(&mut b, flag, number);
        let body = b.finish();
        module.functions.add(Function { name: Text::default(), result: TypeId::U32, body, span: Span::default() });
        check(&module).err().map(|fault| fault.rule)
    }

    /// An `If` whose first block doubles `number` and yields that.
    fn branch(b: &mut Builder<'_>, flag: Value, number: Value, otherwise: Value) -> Value {
        b.effect(Kind::If, &[flag]);
        let doubled = b.push(Kind::Alu(Alu::IAdd), TypeId::U32, &[number, number]);
        b.effect(Kind::Yield, &[doubled]);
        b.effect(Kind::Else, &[]);
        b.effect(Kind::Yield, &[otherwise]);
        b.effect(Kind::End, &[]);
        doubled
    }

    #[test]
    fn a_value_leaves_a_region_only_through_a_phi() {
        let through_phi = broken_rule(|b, flag, number| {
            branch(b, flag, number, number);
            let phi = b.push(Kind::Phi(0), TypeId::U32, &[]);
            b.effect(Kind::Return, &[phi]);
        });
        assert_eq!(through_phi, None);
        let directly = broken_rule(|b, flag, number| {
            let doubled = branch(b, flag, number, number);
            b.effect(Kind::Return, &[doubled]);
        });
        assert_eq!(directly, Some("an operand is out of scope"));
    }

    #[test]
    fn types_must_agree() {
        let exits = broken_rule(|b, flag, number| _ = branch(b, flag, number, flag));
        assert_eq!(exits, Some("exits to one place carry different types"));
        let operands = broken_rule(|b, flag, number| _ = b.push(Kind::Alu(Alu::IAdd), TypeId::U32, &[flag, number]));
        assert_eq!(operands, Some("the types do not fit"));
        assert_eq!(broken_rule(|b, flag, _| b.effect(Kind::Return, &[flag])), Some("the result has the wrong type"));
    }

    #[test]
    fn blocks_end_in_one_exit_that_fits() {
        assert_eq!(broken_rule(|_, _, _| {}), Some("the body is not closed"));
        assert_eq!(broken_rule(|b, _, _| b.effect(Kind::Break, &[])), Some("an exit has no region to leave"));
        let twice = broken_rule(|b, _, number| (0..2).for_each(|_| b.effect(Kind::Return, &[number])));
        assert_eq!(twice, Some("a block must end in exactly one exit"));
        let from_continuing = broken_rule(|b, _, number| {
            [Kind::Loop, Kind::Continue, Kind::Continuing].into_iter().for_each(|kind| b.effect(kind, &[]));
            b.effect(Kind::Return, &[number]);
        });
        assert_eq!(from_continuing, Some("a continuing block is left"));
    }
}
