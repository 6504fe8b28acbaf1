//! Operations on floats, one lane at a time. Each is computed as an `f64` and then rounded.

use half::f16;
use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::Undefined;
use super::integer::{cut, signed, signed_limits};
use super::invocation::Function::{self, Bits, Float};
use super::invocation::{Operation, Widths};

pub fn decode(bits: u64, width: u32) -> f64 {
    match width {
        16 => f16::from_bits(bits as u16).to_f64(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

pub fn encode(value: f64, width: u32) -> u64 {
    match width {
        16 => f16::from_f64(value).to_bits().into(),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

fn compare([a, b, ..]: [u64; 4], widths: Widths, holds: fn(&f64, &f64) -> bool) -> Result<u64, Undefined> {
    Ok(holds(&decode(a, widths.operand), &decode(b, widths.operand)).into())
}

fn to_integer(bits: u64, widths: Widths, (least, greatest): (i128, i128)) -> Result<u64, Undefined> {
    let value = decode(bits, widths.operand);
    let fits = !value.is_nan() && (least..=greatest).contains(&(value as i128));
    if fits { Ok(cut(value as i128, widths.result)) } else { Err(Undefined::Conversion) }
}

/// Rounds once, which going through an `f64` would not for 64-bit integers.
fn from_integer(number: i128, width: u32) -> u64 {
    encode(if width == 64 { number as f64 } else { (number as f32).into() }, width)
}

pub fn function(operation: Operation) -> Option<Function> {
    match operation {
        Operation::Core(op) => core(op),
        Operation::Glsl(op) => extended(op),
    }
}

fn core(op: Op) -> Option<Function> {
    Some(match op {
        Op::FAdd => Float(|[a, b, ..]| a + b),
        Op::FSub => Float(|[a, b, ..]| a - b),
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => Float(|[a, b, ..]| a * b),
        Op::FDiv => Float(|[a, b, ..]| a / b),
        Op::FRem => Float(|[a, b, ..]| a % b),
        Op::FNegate => Float(|[a, ..]| -a),
        Op::FConvert => Float(|[a, ..]| a),
        Op::QuantizeToF16 => Float(|[a, ..]| f16::from_f64(a).to_f64()),
        Op::FOrdEqual => Bits(|bits, widths| compare(bits, widths, f64::eq)),
        Op::FUnordNotEqual => Bits(|bits, widths| compare(bits, widths, f64::ne)),
        Op::FOrdNotEqual => Bits(|bits, widths| compare(bits, widths, |a, b| a.partial_cmp(b).is_some() && a != b)),
        Op::FOrdLessThan => Bits(|bits, widths| compare(bits, widths, f64::lt)),
        Op::FOrdLessThanEqual => Bits(|bits, widths| compare(bits, widths, f64::le)),
        Op::FOrdGreaterThan => Bits(|bits, widths| compare(bits, widths, f64::gt)),
        Op::FOrdGreaterThanEqual => Bits(|bits, widths| compare(bits, widths, f64::ge)),
        Op::IsNan => Bits(|bits, widths| compare(bits, widths, |a, _| a.is_nan())),
        Op::IsInf => Bits(|bits, widths| compare(bits, widths, |a, _| a.is_infinite())),
        Op::ConvertFToU => Bits(|[a, ..], widths| to_integer(a, widths, (0, (1 << widths.result) - 1))),
        Op::ConvertFToS => Bits(|[a, ..], widths| to_integer(a, widths, signed_limits(widths.result))),
        Op::ConvertUToF => Bits(|[a, ..], widths| Ok(from_integer(a.into(), widths.result))),
        Op::ConvertSToF => Bits(|[a, ..], widths| Ok(from_integer(signed(a, widths.operand), widths.result))),
        _ => return None,
    })
}

fn extended(op: Glsl) -> Option<Function> {
    Some(match op {
        Glsl::FAbs => Float(|[a, ..]| a.abs()),
        Glsl::FSign => Float(|[a, ..]| if a == 0.0 { 0.0 } else { a.signum() }),
        Glsl::FMin | Glsl::NMin => Float(|[a, b, ..]| a.min(b)),
        Glsl::FMax | Glsl::NMax => Float(|[a, b, ..]| a.max(b)),
        Glsl::FClamp | Glsl::NClamp => Float(|[a, low, high, _]| a.max(low).min(high)),
        Glsl::FMix => Float(|[a, b, t, _]| a * (1.0 - t) + b * t),
        Glsl::Fma => Float(|[a, b, c, _]| a.mul_add(b, c)),
        Glsl::Floor => Float(|[a, ..]| a.floor()),
        Glsl::Ceil => Float(|[a, ..]| a.ceil()),
        Glsl::Trunc => Float(|[a, ..]| a.trunc()),
        Glsl::RoundEven => Float(|[a, ..]| a.round_ties_even()),
        Glsl::Fract => Float(|[a, ..]| a - a.floor()),
        Glsl::Step => Float(|[edge, a, ..]| if a < edge { 0.0 } else { 1.0 }),
        Glsl::SmoothStep => Float(|[low, high, a, _]| {
            let t = ((a - low) / (high - low)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }),
        Glsl::Radians => Float(|[a, ..]| a.to_radians()),
        Glsl::Degrees => Float(|[a, ..]| a.to_degrees()),
        Glsl::Sin => Float(|[a, ..]| a.sin()),
        Glsl::Cos => Float(|[a, ..]| a.cos()),
        Glsl::Tan => Float(|[a, ..]| a.tan()),
        Glsl::Asin => Float(|[a, ..]| a.asin()),
        Glsl::Acos => Float(|[a, ..]| a.acos()),
        Glsl::Atan => Float(|[a, ..]| a.atan()),
        Glsl::Atan2 => Float(|[y, x, ..]| y.atan2(x)),
        Glsl::Sinh => Float(|[a, ..]| a.sinh()),
        Glsl::Cosh => Float(|[a, ..]| a.cosh()),
        Glsl::Tanh => Float(|[a, ..]| a.tanh()),
        Glsl::Asinh => Float(|[a, ..]| a.asinh()),
        Glsl::Acosh => Float(|[a, ..]| a.acosh()),
        Glsl::Atanh => Float(|[a, ..]| a.atanh()),
        Glsl::Pow => Float(|[a, b, ..]| a.powf(b)),
        Glsl::Exp => Float(|[a, ..]| a.exp()),
        Glsl::Exp2 => Float(|[a, ..]| a.exp2()),
        Glsl::Log => Float(|[a, ..]| a.ln()),
        Glsl::Log2 => Float(|[a, ..]| a.log2()),
        Glsl::Sqrt => Float(|[a, ..]| a.sqrt()),
        Glsl::InverseSqrt => Float(|[a, ..]| a.sqrt().recip()),
        // The exponent comes sign-extended to 64 bits.
        Glsl::Ldexp => Bits(|[a, exponent, ..], widths| {
            Ok(encode(decode(a, widths.operand) * (exponent as i64 as f64).exp2(), widths.result))
        }),
        _ => return None,
    })
}
