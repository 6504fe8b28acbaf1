//! The IR's own checker, which debug builds run after lowering and after each pass.
//!
//! This file checks regions, exits and scopes, and `types` the operands of the other instructions.

mod types;

use std::fmt;

use shc_base::arena::SideTable;
use shc_types::TypeId;

use crate::{Body, Function, Inst, InstId, Kind, Module, OpenRegions, Value};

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
    let mut checker = Checker {
        module,
        function,
        body,
        regions: OpenRegions::default(),
        visible: SideTable::filled(body.insts.len(), false),
        live: Vec::new(),
    };
    let fault = |id: InstId, rule| Fault {
        function: module.store.text(function.name).into(),
        inst: format!("{} ({:?} of {:?})", id.index(), body.insts[id].kind, body.args(&body.insts[id])),
        rule,
    };
    for id in body.insts.ids() {
        checker.inst(id).map_err(|rule| fault(id, rule))?;
    }
    let last = InstId::new(body.insts.len() - 1);
    require(checker.regions.depth() == 0 && body.insts[last].kind.is_exit(), "the body is not closed")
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
    regions: OpenRegions<Region>,
    visible: SideTable<InstId, bool>,
    live: Vec<InstId>,
}

impl Checker<'_> {
    fn inst(&mut self, id: InstId) -> Verdict {
        let inst = &self.body.insts[id];
        let args = self.body.args(inst);
        let in_scope = |arg: &Value| arg.as_inst().is_none_or(|id| self.visible.get(id) == Some(&true));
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
            require(types::fit(self.module, self.body, inst, &types), "the types do not fit")?;
        }
        if inst.ty != TypeId::VOID && inst.kind != Kind::Nop {
            self.visible[id] = true;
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
            self.regions
                .open(marker, Region { marker, live, live_at_continue, defaults: 0, at_start, at_continuing, at_end });
            return Ok(());
        }
        let region = self.regions.innermost_mut().ok_or("a marker is outside any region")?;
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
        self.live.drain(kept..).for_each(|gone| self.visible[gone] = false);
        if marker == Kind::End {
            let next =
                self.body.insts.iter().skip(id.index() + 1).map(|inst| inst.kind).find(|&kind| kind != Kind::Nop);
            require(region.at_end.is_some() || next == Some(Kind::Unreachable), "code follows an unreached end")?;
            let arriving = self.regions.close().and_then(|region| region.at_end);
            return self.phis(id, arriving.as_deref());
        }
        region.marker = marker;
        region.defaults += usize::from(marker == Kind::Case { default: true });
        let arriving = region.at_continuing.take().filter(|_| marker == Kind::Continuing);
        self.phis(id, arriving.as_deref())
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
        let target = match inst.kind {
            Kind::Unreachable => return Ok(()),
            Kind::Return | Kind::Kill => {
                let result = types.first().copied().unwrap_or(TypeId::VOID);
                require(inst.kind == Kind::Kill || result == self.function.result, "the result has the wrong type")?;
                let inside = self.regions.iter().any(|region| region.marker == Kind::Continuing);
                return require(!inside, "a continuing block is left");
            }
            kind => self.regions.target(kind),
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
}

#[cfg(test)]
mod tests;
