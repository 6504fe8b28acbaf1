//! Operations on integers and bools, one lane at a time.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::Undefined;
use super::invocation::Function::{self, Bits, Signed, Unsigned};
use super::invocation::Operation;

/// The low `width` bits of a number.
pub fn cut(number: i128, width: u32) -> u64 {
    (number & ((1 << width) - 1)) as u64
}

/// `width` bits read as two's complement.
pub fn signed(bits: u64, width: u32) -> i128 {
    i128::from(bits) << (128 - width) >> (128 - width)
}

/// The least and the greatest signed number.
pub fn signed_limits(width: u32) -> (i128, i128) {
    (-1 << (width - 1), (1 << (width - 1)) - 1)
}

fn divisor(a: i128, b: i128, width: u32) -> Result<i128, Undefined> {
    if b == 0 || (a, b) == (signed_limits(width).0, -1) { Err(Undefined::Division) } else { Ok(b) }
}

fn distance(count: i128, width: u32) -> Result<i128, Undefined> {
    if count < width.into() { Ok(count) } else { Err(Undefined::Shift) }
}

/// The mask of a bit field, before it is shifted into place.
fn field(offset: i128, count: i128, width: u32) -> Result<i128, Undefined> {
    if offset + count <= width.into() { Ok((1 << count) - 1) } else { Err(Undefined::BitField) }
}

fn clamp([a, low, high, _]: [i128; 4], _: u32) -> Result<i128, Undefined> {
    if low <= high { Ok(a.clamp(low, high)) } else { Err(Undefined::ClampBounds) }
}

pub fn function(operation: Operation) -> Option<Function> {
    match operation {
        Operation::Core(op) => core(op),
        Operation::Glsl(op) => extended(op),
    }
}

fn core(op: Op) -> Option<Function> {
    Some(match op {
        Op::IAdd => Unsigned(|[a, b, ..], _| Ok(a + b)),
        Op::ISub => Unsigned(|[a, b, ..], _| Ok(a - b)),
        Op::IMul => Unsigned(|[a, b, ..], _| Ok(a.wrapping_mul(b))),
        Op::SNegate => Signed(|[a, ..], _| Ok(-a)),
        Op::UDiv => Unsigned(|[a, b, ..], width| Ok(a / divisor(a, b, width)?)),
        Op::SDiv => Signed(|[a, b, ..], width| Ok(a / divisor(a, b, width)?)),
        Op::UMod => Unsigned(|[a, b, ..], width| Ok(a % divisor(a, b, width)?)),
        Op::SRem | Op::SMod => Signed(|[a, b, ..], width| match divisor(a, b, width)? {
            b if a < 0 || b < 0 => Err(Undefined::NegativeRemainder),
            b => Ok(a % b),
        }),
        Op::BitwiseAnd | Op::LogicalAnd => Unsigned(|[a, b, ..], _| Ok(a & b)),
        Op::BitwiseOr | Op::LogicalOr => Unsigned(|[a, b, ..], _| Ok(a | b)),
        Op::BitwiseXor => Unsigned(|[a, b, ..], _| Ok(a ^ b)),
        Op::Not | Op::LogicalNot => Unsigned(|[a, ..], _| Ok(!a)),
        Op::ShiftLeftLogical => Unsigned(|[a, b, ..], width| Ok(a << distance(b, width)?)),
        Op::ShiftRightLogical => Unsigned(|[a, b, ..], width| Ok(a >> distance(b, width)?)),
        Op::ShiftRightArithmetic => Unsigned(|[a, b, ..], width| Ok(signed(a as u64, width) >> distance(b, width)?)),
        Op::BitCount => Unsigned(|[a, ..], _| Ok(a.count_ones().into())),
        Op::BitReverse => Bits(|[a, ..], widths| Ok(a.reverse_bits() >> (64 - widths.operand))),
        Op::BitFieldInsert => Unsigned(|[base, insert, offset, count], width| {
            let mask = field(offset, count, width)?;
            Ok(base & !(mask << offset) | (insert & mask) << offset)
        }),
        Op::BitFieldUExtract => {
            Unsigned(|[a, offset, count, _], width| field(offset, count, width).map(|mask| a >> offset & mask))
        }
        Op::BitFieldSExtract => Unsigned(|[a, offset, count, _], width| {
            let mask = field(offset, count, width)?;
            Ok(if count == 0 { 0 } else { signed((a >> offset & mask) as u64, count as u32) })
        }),
        Op::IEqual | Op::LogicalEqual => Unsigned(|[a, b, ..], _| Ok((a == b).into())),
        Op::INotEqual | Op::LogicalNotEqual => Unsigned(|[a, b, ..], _| Ok((a != b).into())),
        Op::ULessThan => Unsigned(|[a, b, ..], _| Ok((a < b).into())),
        Op::ULessThanEqual => Unsigned(|[a, b, ..], _| Ok((a <= b).into())),
        Op::UGreaterThan => Unsigned(|[a, b, ..], _| Ok((a > b).into())),
        Op::UGreaterThanEqual => Unsigned(|[a, b, ..], _| Ok((a >= b).into())),
        Op::SLessThan => Signed(|[a, b, ..], _| Ok((a < b).into())),
        Op::SLessThanEqual => Signed(|[a, b, ..], _| Ok((a <= b).into())),
        Op::SGreaterThan => Signed(|[a, b, ..], _| Ok((a > b).into())),
        Op::SGreaterThanEqual => Signed(|[a, b, ..], _| Ok((a >= b).into())),
        Op::UConvert => Unsigned(|[a, ..], _| Ok(a)),
        Op::SConvert => Signed(|[a, ..], _| Ok(a)),
        _ => return None,
    })
}

fn extended(op: Glsl) -> Option<Function> {
    Some(match op {
        Glsl::SAbs => Signed(|[a, ..], _| Ok(a.abs())),
        Glsl::SSign => Signed(|[a, ..], _| Ok(a.signum())),
        Glsl::UMin => Unsigned(|[a, b, ..], _| Ok(a.min(b))),
        Glsl::UMax => Unsigned(|[a, b, ..], _| Ok(a.max(b))),
        Glsl::SMin => Signed(|[a, b, ..], _| Ok(a.min(b))),
        Glsl::SMax => Signed(|[a, b, ..], _| Ok(a.max(b))),
        Glsl::UClamp => Unsigned(clamp),
        Glsl::SClamp => Signed(clamp),
        Glsl::FindILsb => Unsigned(|[a, ..], _| Ok(if a == 0 { -1 } else { a.trailing_zeros().into() })),
        Glsl::FindUMsb => Unsigned(|[a, ..], _| Ok(127 - i128::from(a.leading_zeros()))),
        Glsl::FindSMsb => Signed(|[a, ..], _| Ok(127 - i128::from(a.max(!a).leading_zeros()))),
        _ => return None,
    })
}
