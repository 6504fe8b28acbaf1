//! Operations on constants, worked out by the one evaluator.

use shc_consteval::{Store, Value, ValueId};
use shc_types::{Scalar, ScalarKind, TypeId};

use super::{Alu, Reading, Slot};

impl Alu {
    /// The result for constant operands, unless it is indeterminate or not finite.
    pub fn fold(self, store: &mut Store, result: TypeId, operands: &[ValueId]) -> Option<ValueId> {
        let row = self.signature();
        let mut args = [*operands.first()?; 4];
        for ((arg, &operand), &slot) in args.iter_mut().zip(operands).zip(row.operands) {
            *arg = reinterpret(store, operand, self.read_as(slot, store.type_of(operand)));
        }
        if self == Self::Select {
            args.swap(0, 2);
        }
        let args = args.get(..operands.len())?;
        let evaluated = if self == Self::SDot { TypeId::I32 } else { self.read_as(row.result, result) };
        let value = shc_consteval::fold(store, self.evaluated_by(), evaluated, args)?;
        Some(reinterpret(store, value, result))
    }

    /// The type under which the evaluator, which goes by types, does what this operation does.
    fn read_as(self, slot: Slot, ty: TypeId) -> TypeId {
        match slot {
            Slot::Int | Slot::AnyInt => with_sign(ty, self.signature().reading == Reading::Signed),
            Slot::Word => with_sign(ty, false),
            _ => ty,
        }
    }
}

/// The same shape and width over signed or unsigned integers. Any other type stays as it is.
#[inline]
pub fn with_sign(ty: TypeId, signed: bool) -> TypeId {
    let kind = if signed { ScalarKind::Signed } else { ScalarKind::Unsigned };
    match ty.component() {
        Some(scalar) if scalar.is_int() && scalar.kind() != kind => {
            Scalar::of(kind, scalar.bits()).map_or(ty, |other| ty.with_component(other))
        }
        _ => ty,
    }
}

/// The same bits under another type of the same shape and width.
pub fn reinterpret(store: &mut Store, value: ValueId, ty: TypeId) -> ValueId {
    if store.type_of(value) == ty {
        return value;
    }
    let (Some(scalar), Some(lanes)) = (ty.component(), ty.lanes()) else { return value };
    let mut parts = [value; 4];
    for lane in 0..lanes {
        if let Value::Scalar(bits) = store.value(store.part(value, lane.into())) {
            parts[usize::from(lane)] = store.scalar(scalar, bits);
        }
    }
    if lanes == 1 { parts[0] } else { store.composite(ty, &parts[..lanes.into()]) }
}
