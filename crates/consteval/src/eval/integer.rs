//! Component-wise operations on integers of any width, and on bools.

use shc_types::{Op, Scalar};

use super::Time;
use crate::error::Fault;
use crate::number::{Number, max_int, min_int};

/// `scalar` is the type of the first argument. At creation time, `check_partial` has passed.
pub(super) fn apply(time: Time, op: Op, scalar: Scalar, args: &[Number]) -> Result<Number, Fault> {
    if args.iter().any(|arg| arg.scalar.is_float()) {
        return Err(Fault::Unsupported);
    }
    let width = i128::from(scalar.bits());
    // Limits a bit field to the width, and gives its offset and count.
    let field = |offset: Number, count: Number| {
        let offset = width.min(offset.bits.into());
        (offset, (width - offset).min(count.bits.into()))
    };
    let value = match (op, args) {
        (_, &[x]) => unary(op, x)?,
        (_, &[a, b]) => return binary(time, op, a, b),
        (Op::Clamp, [x, low, high]) => x.int().max(low.int()).min(high.int()),
        (Op::ExtractBits, &[x, offset, count]) => match field(offset, count) {
            (_, 0) => 0,
            (offset, count) if scalar.is_signed_int() => x.int() << (128 - offset - count) >> (128 - count),
            (offset, count) => (x.int() >> offset) & ((1 << count) - 1),
        },
        (Op::InsertBits, &[x, new, offset, count]) => {
            let (offset, count) = field(offset, count);
            let mask = ((1 << count) - 1) << offset;
            (x.int() & !mask) | ((new.int() << offset) & mask)
        }
        _ => return Err(Fault::Unsupported),
    };
    Ok(Number::wrapping(scalar, value))
}

/// The result before it wraps. Negation and `abs` of the most negative value wrap even for an abstract integer.
fn unary(op: Op, number: Number) -> Result<i128, Fault> {
    let (x, bits, unused) = (number.int(), number.bits, 64 - number.scalar.bits());
    Ok(match op {
        Op::Negate => -x,
        Op::Not | Op::Complement => !x,
        Op::Abs => x.abs(),
        Op::Sign => x.signum(),
        Op::CountLeadingZeros => (bits.leading_zeros() - unused).into(),
        Op::CountOneBits => bits.count_ones().into(),
        Op::CountTrailingZeros => bits.trailing_zeros().min(number.scalar.bits()).into(),
        Op::FirstLeadingBit => x.max(!x).checked_ilog2().map_or(-1, i128::from),
        Op::FirstTrailingBit if bits == 0 => -1,
        Op::FirstTrailingBit => bits.trailing_zeros().into(),
        Op::ReverseBits => (bits.reverse_bits() >> unused).into(),
        _ => return Err(Fault::Unsupported),
    })
}

pub(super) fn binary(time: Time, op: Op, left: Number, right: Number) -> Result<Number, Fault> {
    let (scalar, a, b) = (left.scalar, left.int(), right.int());
    let overflow = Fault::Overflow(scalar);
    // Every count from 64 up does the same to an abstract integer.
    let shift = if scalar.is_abstract() { right.bits.min(64) } else { right.bits % u64::from(scalar.bits()) };
    let value = match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a.wrapping_mul(b),
        Op::Div | Op::Rem if b == 0 || (b == -1 && a == min_int(scalar) && scalar.is_signed_int()) => match time {
            Time::Creation => return Err(if b == 0 { Fault::DivisionByZero } else { overflow }),
            Time::Run if op == Op::Div => a,
            Time::Run => 0,
        },
        Op::Div => a / b,
        Op::Rem => a % b,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl if time == Time::Creation => return Number::exact(scalar, a << shift).ok_or(overflow),
        Op::Shl => a << shift,
        Op::Shr => a >> shift,
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::AddSat => (a + b).clamp(min_int(scalar), max_int(scalar)),
        Op::SubSat => (a - b).clamp(min_int(scalar), max_int(scalar)),
        Op::HalvingAdd => (a + b) >> 1,
        Op::RoundedHalvingAdd => (a + b + 1) >> 1,
        _ => return compare(op, a, b),
    };
    if scalar.is_abstract() {
        Number::exact(scalar, value).ok_or(overflow)
    } else {
        Ok(Number::wrapping(scalar, value))
    }
}

pub(super) fn compare<T: PartialOrd>(op: Op, a: T, b: T) -> Result<Number, Fault> {
    Ok(Number::bool(match op {
        Op::Eq => a == b,
        Op::Ne => a != b,
        Op::Lt => a < b,
        Op::Le => a <= b,
        Op::Gt => a > b,
        Op::Ge => a >= b,
        _ => return Err(Fault::Unsupported),
    }))
}
