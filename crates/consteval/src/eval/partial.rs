//! The errors that some arguments cause whatever the others are.

use shc_types::{Op, Scalar, TypeId};

use super::float::{EQUAL_EDGES, check_exponent};
use crate::error::Fault;
use crate::number::Number;
use crate::{EvalError, Store, Value, ValueId};

/// Whether [`check_partial`] can fail for this operation.
#[inline]
pub const fn has_partial_check(op: Op) -> bool {
    use Op::*;
    matches!(op, Div | Rem | Shl | Shr | Clamp | Smoothstep | ExtractBits | InsertBits | Ldexp)
        || matches!(op, SubgroupShuffle | SubgroupShuffleDown | SubgroupShuffleUp | SubgroupShuffleXor)
        || matches!(op, SubgroupBroadcast | QuadBroadcast)
}

/// Checks the arguments that are known before the shader runs. `first` is the type of the first argument.
pub fn check_partial(store: &Store, op: Op, first: TypeId, args: &[Option<ValueId>]) -> Result<(), EvalError> {
    let Some(scalar) = first.component() else { return Ok(()) };
    let distinct = |arg: &ValueId| if let Value::Composite(parts) = store.value(*arg) { parts.len() } else { 1 };
    for lane in 0..args.iter().flatten().map(distinct).max().unwrap_or(0) {
        let known = |index: usize| {
            let arg = (*args.get(index)?)?;
            store.number(match store.value(arg) {
                Value::Composite(parts) => *parts.get(lane)?,
                _ => store.part(arg, 0),
            })
        };
        if let Some(fault) = fault(op, scalar, known) {
            return Err(EvalError::of_call(store, op, first, args, fault));
        }
    }
    Ok(())
}

/// `arg` gives one component of an argument, if it is known.
fn fault(op: Op, scalar: Scalar, arg: impl Fn(usize) -> Option<Number>) -> Option<Fault> {
    let width = scalar.bits() as u16;
    let above = |what, value: i128, most: u16| (value > most.into()).then_some(Fault::Above(what, most));
    let outside = |what, most: u16| (!(0..=most.into()).contains(&arg(1)?.int())).then_some(Fault::Outside(what, most));
    match op {
        Op::Div | Op::Rem if scalar.is_int() => (arg(1)?.bits == 0).then_some(Fault::DivisionByZero),
        Op::Shl | Op::Shr if !scalar.is_abstract() => above("the shift count", arg(1)?.int(), width - 1),
        Op::Clamp => {
            let (low, high) = (arg(1)?, arg(2)?);
            let reversed = if scalar.is_float() { low.float() > high.float() } else { low.int() > high.int() };
            reversed.then_some(Fault::Domain("the low bound is above the high bound"))
        }
        Op::Smoothstep => (arg(0)?.float() == arg(1)?.float()).then_some(EQUAL_EDGES),
        Op::ExtractBits => above("offset + count", arg(1)?.int() + arg(2)?.int(), width),
        Op::InsertBits => above("offset + count", arg(2)?.int() + arg(3)?.int(), width),
        Op::Ldexp => check_exponent(scalar, arg(1)?).err(),
        Op::SubgroupShuffle | Op::SubgroupBroadcast => outside("the invocation id", 127),
        Op::SubgroupShuffleDown | Op::SubgroupShuffleUp => outside("the delta", 127),
        Op::SubgroupShuffleXor => outside("the mask", 127),
        Op::QuadBroadcast => outside("the invocation id", 3),
        _ => None,
    }
}
