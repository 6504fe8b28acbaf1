//! Specialization constants, and the integer and boolean operations that SPIR-V can apply to them.

use shc_ir::alu::Alu;
use shc_ir::{Source, Spec, SpecKind, Value};
use shc_types::{Family, Op, Scalar, TypeId};

use super::Code;
use crate::recipe::{Recipe, recipe};

impl Code<'_> {
    pub fn add_spec(&mut self, ty: TypeId, kind: SpecKind) -> Value {
        Value::spec(self.b.specs.add(Spec { ty, kind }))
    }

    /// The specialization constant that is `op` of up to three others.
    pub fn derive(&mut self, op: Alu, ty: TypeId, operands: &[Value]) -> Value {
        let args = [0, 1, 2].map(|position| operands[position.min(operands.len() - 1)]);
        let add = || Value::spec(self.b.specs.add(Spec { ty, kind: SpecKind::Derived { op, args } }));
        *self.derived.entry((op, ty, args)).or_insert_with(add)
    }

    /// An operation of WGSL as a specialization constant, if SPIR-V can say it so.
    ///
    /// Division by zero and overlong shifts are pipeline-creation errors here, so nothing guards against them. But
    /// SPIR-V computes even what `&&` and `||` skip, so a divisor is 1 unless the operation `is_evaluated`.
    pub fn spec_operation(
        &mut self,
        op: Op,
        ty: TypeId,
        args: &mut [Value],
        is_evaluated: Option<Value>,
    ) -> Option<Value> {
        let integral = |ty: TypeId| ty.component().filter(|scalar| ty.is_scalar() && !scalar.is_float());
        let (result, scalar) = (integral(ty)?, integral(self.type_of(*args.first()?))?);
        args.iter().try_for_each(|&arg| integral(self.type_of(arg)).map(drop))?;
        if let (Op::Div | Op::Rem, Some(is_evaluated)) = (op, is_evaluated) {
            let one = self.scalar(scalar, 1);
            args[1] = self.derive(Alu::Select, ty, &[is_evaluated, args[1], one]);
        }
        let is_signed = scalar.is_signed_int();
        let choose = |code: &mut Self, [left, right, if_less, otherwise]: [Value; 4]| {
            let less = if is_signed { Alu::SLessThan } else { Alu::ULessThan };
            let less = code.derive(less, TypeId::BOOL, &[left, right]);
            code.derive(Alu::Select, ty, &[less, if_less, otherwise])
        };
        Some(match (op, &*args) {
            (Op::Convert | Op::Bitcast | Op::Construct | Op::All | Op::Any, &[x]) => self.spec_convert(x, result),
            (Op::Select, &[if_false, if_true, condition]) => {
                self.derive(Alu::Select, ty, &[condition, if_true, if_false])
            }
            (Op::Min, &[x, y]) => choose(self, [x, y, x, y]),
            (Op::Max, &[x, y]) => choose(self, [x, y, y, x]),
            (Op::Clamp, &[x, low, high]) => {
                let raised = choose(self, [x, low, low, x]);
                choose(self, [raised, high, raised, high])
            }
            (Op::Abs, &[x]) => {
                let (zero, negated) = (self.zero(ty), self.derive(Alu::SNegate, ty, &[x]));
                choose(self, [x, zero, negated, x])
            }
            (Op::Rem, &[x, y]) if is_signed => {
                let quotient = self.derive(Alu::SDiv, ty, &[x, y]);
                let product = self.derive(Alu::IMul, ty, &[quotient, y]);
                self.derive(Alu::ISub, ty, &[x, product])
            }
            (Op::Rem, _) => self.derive(Alu::UMod, ty, args),
            (Op::Div, _) => self.derive(if is_signed { Alu::SDiv } else { Alu::UDiv }, ty, args),
            (Op::Shl, _) => self.derive(Alu::ShiftLeftLogical, ty, args),
            (Op::Shr, _) if is_signed => self.derive(Alu::ShiftRightArithmetic, ty, args),
            (Op::Shr, _) => self.derive(Alu::ShiftRightLogical, ty, args),
            _ => match (op.family(), recipe(op)) {
                (Family::Operator, Recipe::Alu(row)) => self.derive(row.get(scalar)?, ty, args),
                _ => return None,
            },
        })
    }

    /// An integer or a boolean, as a constant or specialization constant of another such type.
    pub fn spec_convert(&mut self, value: Value, to: Scalar) -> Value {
        let (from, ty) = (self.type_of(value), TypeId::scalar(to));
        let number = value.as_constant().and_then(|constant| self.store().integer(constant));
        if from == ty {
            return value;
        } else if let Some(number) = number.filter(|_| to != Scalar::Bool) {
            return self.scalar(to, number as u64);
        } else if let Some(original) = self.before_sign_change(value).filter(|&original| self.type_of(original) == ty) {
            return original;
        }
        let zero = self.zero(if from == TypeId::BOOL { ty } else { from });
        match (from, to) {
            (TypeId::BOOL, _) => {
                let one = self.scalar(to, 1);
                self.derive(Alu::Select, ty, &[value, one, zero])
            }
            (_, Scalar::Bool) => self.derive(Alu::INotEqual, ty, &[value, zero]),
            _ if from.component().is_some_and(|from| from.bits() != to.bits()) => self.spec_resize(value, to),
            // Shaders have no constant Bitcast, but an addition may change the signedness.
            _ => self.derive(Alu::IAdd, ty, &[value, zero]),
        }
    }

    /// Before SPIR-V 1.4 a constant can be extended only by its sign, so an unsigned one is masked afterwards.
    fn spec_resize(&mut self, value: Value, to: Scalar) -> Value {
        let (ty, from) = (TypeId::scalar(to), self.type_of(value).component());
        let resized = self.derive(Alu::SConvert, ty, &[value]);
        let Some(from) = from.filter(|from| from.is_unsigned_int() && from.bits() < to.bits()) else { return resized };
        let mask = self.scalar(to, (1 << from.bits()) - 1);
        self.derive(Alu::BitwiseAnd, ty, &[resized, mask])
    }

    /// What a specialization constant adds zero to, if that is all it does.
    fn before_sign_change(&self, value: Value) -> Option<Value> {
        let Source::Spec(id) = value.source() else { return None };
        let SpecKind::Derived { op: Alu::IAdd, args: [original, added, _] } = self.b.specs[id].kind else {
            return None;
        };
        self.store().is_zero(added.as_constant()?).then_some(original)
    }
}
