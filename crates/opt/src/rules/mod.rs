//! What the compiled rules of `rules/*.rules` need of whoever applies them.

mod literal;

pub(crate) use compiled::{lower, simplify};
pub(crate) use literal::Literal;
use shc_consteval::{Store, ValueId};
use shc_ir::alu::{Alu, Flags, reinterpret, with_sign};
use shc_ir::{Body, Gates, Kind, Tally, Value};
use shc_types::{Scalar, TypeId};

#[allow(unused_variables, irrefutable_let_patterns, clippy::all)]
mod compiled {
    use super::{Alu, Literal, Rewriter, Scalar, TypeId, Value, element, width};

    include!(concat!(env!("OUT_DIR"), "/rules.rs"));
}

#[inline]
fn element(ty: TypeId) -> Scalar {
    ty.component().unwrap_or(Scalar::Bool)
}

#[inline]
fn width(ty: TypeId) -> u32 {
    element(ty).bits()
}

/// Something that builds a body, and so can match a pattern in it and append a replacement.
pub(crate) trait Rewriter {
    fn store(&self) -> &Store;
    fn store_mut(&mut self) -> &mut Store;
    fn body(&self) -> &Body;
    fn gates(&self) -> Gates;
    fn tally(&mut self) -> &mut Tally;
    fn type_of(&self, value: Value) -> TypeId;
    /// Appends a well-typed pure instruction, to which rules apply in turn.
    fn append(&mut self, kind: Kind, ty: TypeId, args: &[Value]) -> Value;

    /// Whether a comparison is known to be true in every lane.
    fn holds(&mut self, comparison: Alu, a: Value, b: Value) -> bool {
        self.holds_of_constants(comparison, a, b)
    }

    fn holds_of_constants(&mut self, comparison: Alu, a: Value, b: Value) -> bool {
        let verdicts = self.type_of(a).with_component(Scalar::Bool);
        self.fold(comparison, verdicts, &[a, b]).is_some_and(|verdict| self.is_literal(verdict, Literal::Bool(true)))
    }

    #[inline]
    fn fold(&mut self, op: Alu, ty: TypeId, args: &[Value]) -> Option<Value> {
        fold(self.store_mut(), op, ty, args)
    }

    #[inline]
    fn fired(&mut self, rule: usize) {
        self.tally().count(rule, compiled::NAMES[rule]);
    }

    /// The operands of the instruction that defines `value`, if it is of this kind.
    #[inline]
    fn args_of(&self, value: Value, kind: Kind) -> Option<&[Value]> {
        let inst = &self.body().insts[value.as_inst()?];
        (inst.kind == kind).then(|| self.body().args(inst))
    }

    #[inline]
    fn operands_of<const N: usize>(&self, value: Value, op: Alu) -> Option<[Value; N]> {
        let inst = &self.body().insts[value.as_inst()?];
        if matches!(inst.kind, Kind::Alu(found) if found == op) { self.body().args(inst).try_into().ok() } else { None }
    }

    /// The scalar that fills a vector.
    fn splat_of(&self, value: Value) -> Option<Value> {
        if let Some(constant) = value.as_constant() {
            let shc_consteval::Value::Splat(part) = self.store().value(constant) else { return None };
            return Some(part.into());
        }
        let (&first, rest) = self.args_of(value, Kind::Construct)?.split_first()?;
        (rest.iter().all(|&part| part == first) && self.type_of(first).is_scalar()).then_some(first)
    }

    /// Whether every lane of `value` is `literal`.
    #[inline]
    fn is_literal(&self, value: Value, literal: Literal) -> bool {
        value.as_constant().and_then(|constant| uniform_bits(self.store(), constant)).is_some_and(|(scalar, bits)| {
            let kind_fits = match literal {
                Literal::Bool(_) => scalar == Scalar::Bool,
                Literal::Float(_) => scalar.is_float(),
                _ => scalar.is_int(),
            };
            kind_fits && bits == literal.bits(scalar.bits())
        })
    }

    fn literal(&mut self, ty: TypeId, literal: Literal) -> Value {
        let scalar = self.store_mut().scalar(element(ty), literal.bits(width(ty)));
        self.splat(ty, scalar.into())
    }

    /// `scalar` in every lane of `ty`.
    fn splat(&mut self, ty: TypeId, scalar: Value) -> Value {
        let scalar = self.coerce(scalar, TypeId::scalar(element(ty)));
        match (ty.lanes(), scalar.as_constant()) {
            (None | Some(1), _) => scalar,
            (_, Some(constant)) => self.store_mut().splat(ty, constant).into(),
            (Some(lanes), None) => self.append(Kind::Construct, ty, &[scalar; 4][..lanes.into()]),
        }
    }

    /// `value` as `ty`, from which its own type differs in signedness at most.
    fn coerce(&mut self, value: Value, ty: TypeId) -> Value {
        match value.as_constant() {
            _ if self.type_of(value) == ty => value,
            Some(constant) => reinterpret(self.store_mut(), constant, ty).into(),
            None => self.append(Kind::Alu(Alu::Bitcast), ty, &[value]),
        }
    }

    /// Appends one operation of a replacement. Rules ignore signedness, so this settles it where SPIR-V cares.
    fn build(&mut self, op: Alu, ty: TypeId, args: &mut [Value]) -> Value {
        if matches!(op, Alu::UConvert | Alu::SConvert) && width(ty) == width(self.type_of(args[0])) {
            return args[0];
        }
        let ty = if op.is(Flags::UNSIGNED) { with_sign(ty, false) } else { ty };
        if op.is(Flags::EXACT) {
            let row = op.signature();
            for (arg, _) in args.iter_mut().zip(row.operands).filter(|&(_, &slot)| slot == row.result) {
                *arg = self.coerce(*arg, ty);
            }
        }
        self.fold(op, ty, args).unwrap_or_else(|| self.append(Kind::Alu(op), ty, args))
    }
}

/// The result of an operation, if its operands are all constants.
#[inline]
pub(crate) fn fold(store: &mut Store, op: Alu, ty: TypeId, args: &[Value]) -> Option<Value> {
    let mut constants = [args.first()?.as_constant()?; 4];
    for (constant, arg) in constants.iter_mut().zip(args) {
        *constant = arg.as_constant()?;
    }
    op.fold(store, ty, &constants[..args.len()]).map(Value::constant)
}

/// The type and bits of a scalar, or of every lane of a vector.
#[inline]
pub(crate) fn uniform_bits(store: &Store, constant: ValueId) -> Option<(Scalar, u64)> {
    let part = if let shc_consteval::Value::Splat(part) = store.value(constant) { part } else { constant };
    let shc_consteval::Value::Scalar(bits) = store.value(part) else { return None };
    Some((store.type_of(part).component()?, bits))
}
