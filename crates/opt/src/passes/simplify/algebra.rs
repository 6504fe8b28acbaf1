//! Pure operations: constant folding, then the algebraic rules, then ranges, then value numbering.

use shc_consteval::Store;
use shc_ir::alu::{Alu, Flags};
use shc_ir::{Body, Gates, Kind, Tally, Value};
use shc_types::TypeId;

use super::{Walk, float_bounds};
use crate::analysis::range::{Range, Relation, is_word};
use crate::rules::{self, Literal, Rewriter};

impl Walk<'_> {
    pub(super) fn alu(&mut self, op: Alu, ty: TypeId, args: &mut [Value]) -> Value {
        if self.keeps_floats && op.is_float_arithmetic(ty, self.type_of(args[0])) {
            return self.number(Kind::Alu(op), ty, args, Range::ANY);
        }
        if let Some(constant) = self.fold(op, ty, args) {
            return constant;
        }
        if op == Alu::Bitcast {
            return self.bitcast(ty, args[0]);
        }
        if op.takes_either_sign() {
            args.iter_mut().for_each(|arg| *arg = self.out.without_sign_change(*arg));
        }
        // One order, with a constant second, serves value numbering and the rules alike.
        if op.is(Flags::COMMUTES)
            && (args[0].as_constant().is_some(), args[0]) > (args[1].as_constant().is_some(), args[1])
        {
            args.swap(0, 1);
        }
        if self.rule_depth < self.cutoffs.rule_depth {
            self.rule_depth += 1;
            let replacement = rules::simplify(self, op, ty, args);
            self.rule_depth -= 1;
            if let Some(value) = replacement {
                return value;
            }
        }
        let range = self.ranges.of_operation(&self.out, op, ty, args);
        let value = self.number_or_constant(Kind::Alu(op), ty, args, range);
        if ty == TypeId::BOOL { self.settled(value) } else { value }
    }

    /// A value whose range holds one number is that number.
    #[inline]
    pub(super) fn number_or_constant(&mut self, kind: Kind, ty: TypeId, args: &[Value], range: Range) -> Value {
        match range.single() {
            Some(bits) => self.literal(ty, Literal::Int(bits.into())),
            None => self.number(kind, ty, args, range),
        }
    }

    /// A chain of bitcasts keeps the bits, so only its ends matter.
    fn bitcast(&mut self, ty: TypeId, value: Value) -> Value {
        let source = self.operands_of(value, Alu::Bitcast).map_or(value, |[source]| source);
        let from = self.type_of(source);
        if from == ty {
            return source;
        }
        let range = if is_word(from) && is_word(ty) { self.range(source) } else { Range::ANY };
        self.number(Kind::Alu(Alu::Bitcast), ty, &[source], range)
    }

    /// A constant in place of a condition that has been tested already.
    #[inline]
    pub(super) fn settled(&mut self, condition: Value) -> Value {
        self.ranges.outcome(condition).map_or(condition, |outcome| self.out.module.store.bool(outcome).into())
    }
}

impl Rewriter for Walk<'_> {
    #[inline]
    fn store(&self) -> &Store {
        &self.out.module.store
    }

    #[inline]
    fn store_mut(&mut self) -> &mut Store {
        &mut self.out.module.store
    }

    #[inline]
    fn body(&self) -> &Body {
        &self.out.body
    }

    fn gates(&self) -> Gates {
        self.out.module.options.gates
    }

    fn tally(&mut self) -> &mut Tally {
        &mut self.out.module.tally
    }

    #[inline]
    fn type_of(&self, value: Value) -> TypeId {
        self.out.type_of(value)
    }

    fn append(&mut self, kind: Kind, ty: TypeId, args: &[Value]) -> Value {
        let Kind::Alu(op) = kind else { return self.construct(ty, args) };
        let mut copy = [args[0]; 4];
        copy[..args.len()].copy_from_slice(args);
        self.alu(op, ty, &mut copy[..args.len()])
    }

    fn holds(&mut self, comparison: Alu, a: Value, b: Value) -> bool {
        let (ty, constants) = (self.type_of(a), a.as_constant().is_some() && b.as_constant().is_some());
        // Ranges are exact for scalar constants, but blur the lanes of vectors.
        if Relation::of(comparison).is_some() && is_word(ty) && (ty.is_scalar() || !constants) {
            return self.ranges.holds(&self.out, self.numbering, comparison, a, b);
        }
        if comparison == Alu::FOrdLessThanEqual && !constants {
            let bounds = |value| float_bounds::of(&self.out, self.ranges, value, self.cutoffs.range_depth);
            return bounds(a).is_some_and(|a| bounds(b).is_some_and(|b| a.greatest <= b.least));
        }
        constants && self.holds_of_constants(comparison, a, b)
    }
}
