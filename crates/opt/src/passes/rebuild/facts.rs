//! What is known of values here: their ranges, and what the branches that lead here have tested.

use shc_ir::alu::{Alu, Reading};
use shc_ir::{IoId, Kind, Port, Source, Value};
use shc_types::{BuiltinValue, TypeId};

use super::arithmetic::is_word;
use super::{Rebuilder, numbering};
use crate::passes::range::{Range, Relation};
use crate::rules::Rewriter;

impl Rebuilder<'_> {
    #[inline]
    pub(super) fn range(&self, value: Value) -> Range {
        match value.source() {
            Source::Inst(id) => self.notes[id.index()].range,
            Source::Const(id) => Range::of_constant(&self.module.store, id),
            _ => Range::ANY,
        }
    }

    /// The range of a value of type `ty` that is made of, or chosen from, `parts`.
    #[inline]
    pub(super) fn range_over(&self, ty: TypeId, parts: impl IntoIterator<Item = Value>) -> Range {
        if !is_word(ty) {
            return Range::ANY;
        }
        parts.into_iter().map(|part| self.range(part)).reduce(Range::union).unwrap_or(Range::ANY)
    }

    /// The range of a comparison's result.
    pub(super) fn verdict(&self, relation: Relation, reading: Reading, a: Value, b: Value) -> Range {
        let (a, b) = (self.range(a), self.range(b));
        match () {
            () if a.always(relation, reading, b) => Range::exactly(1),
            () if a.always(relation.negated(), reading, b) => Range::exactly(0),
            () => Range::ANY,
        }
    }

    /// A constant in place of a condition that has been tested already.
    #[inline]
    pub(super) fn settled(&mut self, condition: Value) -> Value {
        match condition.as_inst().and_then(|id| self.notes[id.index()].range.single()) {
            Some(bit) => self.module.store.bool(bit != 0).into(),
            None => condition,
        }
    }

    /// Whether a branch has shown that `a < b`, unsigned, in any of the ways to write that.
    pub(super) fn was_tested_below(&self, a: Value, b: Value) -> bool {
        let tests = [
            (Alu::ULessThan, [a, b], 1),
            (Alu::UGreaterThanEqual, [a, b], 0),
            (Alu::UGreaterThan, [b, a], 1),
            (Alu::ULessThanEqual, [b, a], 0),
        ];
        !self.narrowed.is_empty()
            && tests.into_iter().any(|(op, args, outcome)| {
                let (kind, ty) = (Kind::Alu(op), TypeId::BOOL);
                let test = self.numbering.find(&self.out, numbering::hash(kind, ty, &args), kind, ty, &args);
                test.is_some_and(|test| self.range(test) == Range::exactly(outcome))
            })
    }

    /// Narrows a value's range until the current block ends.
    pub(super) fn narrow(&mut self, value: Value, range: Range) {
        if let Some(id) = value.as_inst() {
            self.narrowed.push((id, std::mem::replace(&mut self.notes[id.index()].range, range)));
        }
    }

    pub(super) fn assume(&mut self, condition: Value, outcome: bool) {
        self.assume_at(condition, outcome, 0);
    }

    fn assume_at(&mut self, condition: Value, outcome: bool, depth: u32) {
        self.narrow(condition, Range::exactly(outcome.into()));
        match self.definition(condition) {
            _ if depth == self.cutoffs.condition_depth => {}
            Some((Kind::Alu(Alu::LogicalNot), &[inner])) => self.assume_at(inner, !outcome, depth + 1),
            Some((Kind::Alu(op), &[a, b])) if op == if outcome { Alu::LogicalAnd } else { Alu::LogicalOr } => {
                self.assume_at(a, outcome, depth + 1);
                self.assume_at(b, outcome, depth + 1);
            }
            Some((Kind::Alu(op), &[a, b])) => {
                let Some(relation) = Relation::of(op).filter(|_| is_word(self.type_of(a))) else { return };
                let relation = if outcome { relation } else { relation.negated() };
                let (reading, left, right) = (op.signature().reading, self.range(a), self.range(b));
                self.narrow(a, left.given(relation, reading, right));
                self.narrow(b, right.given(relation.mirrored(), reading, left));
            }
            _ => {}
        }
    }

    /// A stage input. An invocation's place in its workgroup is below the workgroup's size.
    pub(super) fn input(&mut self, io: IoId, ty: TypeId) -> Value {
        let extent = |size: Value| self.index_of(size).map_or(i64::MAX, i64::from);
        let extents = self.workgroup_size.map_or([i64::MAX; 3], |size| size.map(extent)).into_iter();
        let count = match self.module.io[io].port {
            Port::Builtin { value: BuiltinValue::LocalInvocationIndex, .. } => extents.fold(1, i64::saturating_mul),
            Port::Builtin { value: BuiltinValue::LocalInvocationId, .. } => extents.fold(1, i64::max),
            _ => i64::MAX,
        };
        self.number(Kind::Input(io), ty, &[], Range::between(0, count - 1))
    }
}
