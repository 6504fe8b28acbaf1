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
use shc_ir::alu::{Alu, Reading};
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
    cutoffs: Cutoffs,
}

impl Ranges {
    pub fn reset(&mut self) {
        self.current.clear();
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
        let always = |relation| self.of(out, a).always(relation, comparison.signature().reading, self.of(out, b));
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

/// The range of an input of the entry point `function`. An invocation's place in its workgroup is below the size.
pub fn of_input(module: &Module, function: FunctionId, io: IoId) -> Range {
    let extents = || {
        let extent = |size: Value| Some(module.store.integer(size.as_constant()?)? as i64);
        let entry = module.entry_point_of(function);
        entry.map_or([None; 3], |entry| entry.workgroup_size.map(extent)).map(|it| it.unwrap_or(i64::MAX)).into_iter()
    };
    let count = match module.io[io].port {
        Port::Builtin { value: BuiltinValue::LocalInvocationIndex, .. } => extents().fold(1, i64::saturating_mul),
        Port::Builtin { value: BuiltinValue::LocalInvocationId, .. } => extents().fold(1, i64::max),
        _ => return Range::ANY,
    };
    Range::between(0, count - 1)
}
