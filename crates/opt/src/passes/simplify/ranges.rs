//! Range analysis: an interval for each new 32-bit integer and boolean.
//!
//! A value gets its range from its operation and its operands' ranges. A branch then *narrows* the ranges of what it
//! tested, until the end of the block. Rules ask for ranges to remove the guards that cannot fire.
//!
//! ```text
//! %i = iand %x, 15u        0 to 15
//! %c = ult %i, 8u          0 to 1
//! if %c                    in this block %c is 1, and %i is 0 to 7
//!   %j = umin %i, 7u       so this is just %i
//! ```

use shc_base::arena::SideTable;
use shc_ir::alu::{Alu, Reading, Slot};
use shc_ir::{Cutoffs, FunctionId, InstId, IoId, Kind, Module, Port, Source, Value};
use shc_types::{BuiltinValue, TypeId};

use super::output::Output;
use super::value_numbering::{Key, ValueNumbering};
use crate::analysis::range::{Range, Relation, is_word};

#[derive(Debug, Default)]
pub struct Ranges {
    /// Of each new instruction, at the point that the walk has reached.
    current: SideTable<InstId, Range>,
    /// The ranges that have been narrowed, as they were before.
    narrowed: Vec<(InstId, Range)>,
    /// Each extent of the function's workgroup that is known.
    workgroup: [Option<u32>; 3],
    cutoffs: Cutoffs,
}

impl Ranges {
    pub fn reset(&mut self, module: &Module, function: FunctionId, instructions: usize) {
        let extent = |size: Value| u32::try_from(module.store.integer(size.as_constant()?)?).ok();
        self.workgroup = module.entry_point_of(function).map_or([None; 3], |entry| entry.workgroup_size.map(extent));
        self.current.clear();
        self.current.reserve(instructions);
        self.narrowed.clear();
    }

    /// Gives the next new instruction its range.
    #[inline]
    pub fn push(&mut self, range: Range) {
        self.current.push(range);
    }

    #[inline]
    pub fn of(&self, out: &Output<'_>, value: Value) -> Range {
        match value.source() {
            Source::Inst(id) => self.current[id],
            Source::Const(id) => Range::of_constant(&out.module.store, id),
            Source::Global(_) | Source::Spec(_) => Range::ANY,
        }
    }

    /// The range of a value of type `ty` that is made of, or chosen from, `parts`.
    #[inline]
    pub fn union(&self, out: &Output<'_>, ty: TypeId, parts: impl Iterator<Item = Value>) -> Range {
        if !is_word(ty) {
            return Range::ANY;
        }
        parts.map(|part| self.of(out, part)).reduce(Range::union).unwrap_or(Range::ANY)
    }

    /// The range of a stage input, or of one lane of it. An invocation's place in its workgroup is below the size.
    pub fn of_input(&self, module: &Module, io: IoId, lane: Option<u32>) -> Range {
        let extents = self.workgroup.map(|extent| extent.map_or(i64::MAX, i64::from));
        let Port::Builtin { value, .. } = module.io[io].port else { return Range::ANY };
        let count = match (value, lane) {
            (BuiltinValue::LocalInvocationIndex, _) => extents.into_iter().fold(1, i64::saturating_mul),
            (BuiltinValue::LocalInvocationId, None) => extents.into_iter().fold(1, i64::max),
            (BuiltinValue::LocalInvocationId, Some(lane)) => extents[lane as usize],
            _ => return Range::ANY,
        };
        Range::between(0, count - 1)
    }

    /// A closer look than [`Self::of`] takes, at a scalar or one lane of a vector. A vector's own range blurs its lanes,
    /// and a value's own range knows nothing of the tests that its operands have passed since.
    pub fn of_lane(&self, out: &Output<'_>, value: Value, lane: u32) -> Range {
        self.lane_within(out, value, lane, self.cutoffs.range_depth)
    }

    fn lane_within(&self, out: &Output<'_>, value: Value, lane: u32, depth: u32) -> Range {
        let (store, ty) = (&out.module.store, out.type_of(value));
        if let Some(constant) = value.as_constant() {
            return Range::of_constant(store, if ty.is_vector() { store.part(constant, lane) } else { constant });
        }
        let whole = self.of(out, value);
        let (Some(depth), Some((kind, args)), true) = (depth.checked_sub(1), out.definition(value), is_word(ty)) else {
            return whole;
        };
        let own = |place: usize| args.get(place).map_or(Range::ANY, |&arg| self.lane_within(out, arg, lane, depth));
        let joined =
            |lane| out.lane_among(args, lane).map_or(whole, |(part, lane)| self.lane_within(out, part, lane, depth));
        whole.narrower(match kind {
            Kind::Input(io) => self.of_input(out.module, io, Some(lane)),
            Kind::Alu(Alu::Bitcast) if is_word(out.type_of(args[0])) => own(0),
            Kind::Alu(op) if op.signature().operands[0] != Slot::OtherOperand => {
                Range::of(op, [own(0), own(1), own(2)])
            }
            Kind::Construct => joined(lane),
            Kind::Shuffle(components) => joined(components[lane as usize].into()),
            _ => whole,
        })
    }

    /// The range of an operation's result.
    #[inline]
    pub fn of_operation(&self, out: &Output<'_>, op: Alu, ty: TypeId, args: &[Value]) -> Range {
        let operand = |place: usize| args.get(place).map_or(Range::ANY, |&arg| self.of(out, arg));
        if is_word(ty) {
            return Range::of(op, [operand(0), operand(1), operand(2)]);
        }
        let Some(relation) = Relation::of(op).filter(|_| is_word(out.type_of(args[0]))) else { return Range::ANY };
        let always = |relation| operand(0).always(relation, op.signature().reading, operand(1));
        match (always(relation), always(relation.negated())) {
            (true, _) => Range::exactly(1),
            (_, true) => Range::exactly(0),
            _ => Range::ANY,
        }
    }

    /// The outcome of a condition that a branch has tested already.
    #[inline]
    pub fn outcome(&self, condition: Value) -> Option<bool> {
        self.current[condition.as_inst()?].single().map(|bit| bit != 0)
    }

    /// Whether a comparison of two 32-bit integers is known to hold in every lane.
    pub fn holds(&self, out: &Output<'_>, numbering: &ValueNumbering, comparison: Alu, a: Value, b: Value) -> bool {
        let is_stale = !self.narrowed.is_empty() && out.type_of(a).is_scalar();
        let [left, right] =
            [a, b].map(|value| if is_stale { self.of_lane(out, value, 0) } else { self.of(out, value) });
        let always = |relation| left.always(relation, comparison.signature().reading, right);
        Relation::of(comparison).is_some_and(always)
            || comparison == Alu::ULessThan && self.was_tested_below(out, numbering, a, b)
    }

    /// Whether a branch has shown that `a < b`, unsigned, in any of the ways to write that. Intervals cannot say it of
    /// an index and a length that are both unknown.
    fn was_tested_below(&self, out: &Output<'_>, numbering: &ValueNumbering, a: Value, b: Value) -> bool {
        let tests = [
            (Alu::ULessThan, [a, b], true),
            (Alu::UGreaterThanEqual, [a, b], false),
            (Alu::UGreaterThan, [b, a], true),
            (Alu::ULessThanEqual, [b, a], false),
        ];
        !self.narrowed.is_empty()
            && tests.into_iter().any(|(op, args, outcome)| {
                let test = numbering.find(&out.body, &Key::new(Kind::Alu(op), TypeId::BOOL, &args));
                test.and_then(|test| self.outcome(test)) == Some(outcome)
            })
    }

    /// Narrows a value's range until the current block ends.
    pub fn narrow(&mut self, value: Value, range: Range) {
        if let Some(id) = value.as_inst() {
            self.narrowed.push((id, std::mem::replace(&mut self.current[id], range)));
        }
    }

    /// Takes it that a condition has this outcome, until the current block ends.
    pub fn assume(&mut self, out: &Output<'_>, condition: Value, outcome: bool) {
        self.assume_within(out, condition, outcome, self.cutoffs.condition_depth);
    }

    fn assume_within(&mut self, out: &Output<'_>, condition: Value, outcome: bool, depth: u32) {
        self.narrow(condition, Range::exactly(outcome.into()));
        let (Some(depth), Some((Kind::Alu(op), args))) = (depth.checked_sub(1), out.definition(condition)) else {
            return;
        };
        match (op, outcome, Relation::of(op)) {
            (Alu::LogicalNot, ..) => self.assume_within(out, args[0], !outcome, depth),
            (Alu::LogicalAnd, true, _) | (Alu::LogicalOr, false, _) => {
                args.iter().for_each(|&part| self.assume_within(out, part, outcome, depth));
            }
            (.., Some(relation)) if is_word(out.type_of(args[0])) => {
                let relation = if outcome { relation } else { relation.negated() };
                let (reading, left, right) = (op.signature().reading, self.of(out, args[0]), self.of(out, args[1]));
                self.narrow(args[0], left.given(relation, reading, right));
                self.narrow(args[1], right.given(relation.mirrored(), reading, left));
            }
            _ => {}
        }
    }

    /// Whether a value is never zero.
    pub fn is_nonzero(&self, out: &Output<'_>, value: Value) -> bool {
        self.of(out, value).bounds(Reading::Unsigned).0 > 0
    }

    /// A point that [`Self::rewind`] can return to.
    pub fn checkpoint(&self) -> usize {
        self.narrowed.len()
    }

    /// The value that was narrowed at a checkpoint.
    pub fn narrowed_at(&self, checkpoint: usize) -> InstId {
        self.narrowed[checkpoint].0
    }

    pub fn rewind(&mut self, checkpoint: usize) {
        self.narrowed.drain(checkpoint..).rev().for_each(|(id, range)| self.current[id] = range);
    }
}
