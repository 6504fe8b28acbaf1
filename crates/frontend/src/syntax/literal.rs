//! The values of literals. The text has matched the token's pattern.

use shc_base::Names;

use crate::ast::{ExprKind, FloatSuffix, IntSuffix};
use crate::tokens::Literal;

/// Fails with what is wrong with the literal, as the rest of a sentence about it.
#[inline]
pub(super) fn value(kind: Literal, text: &str, names: &mut Names) -> Result<ExprKind, &'static str> {
    match kind {
        Literal::False => Ok(ExprKind::Bool(false)),
        Literal::True => Ok(ExprKind::Bool(true)),
        Literal::Int if matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) => {
            Err("has a leading zero, which WGSL forbids so that it is not read as octal")
        }
        Literal::Int => integer(text, 10),
        Literal::HexInt => integer(&text[2..], 16),
        Literal::Float => decimal_float(text),
        Literal::HexFloat => hex_float(&text[2..]),
        Literal::String => Ok(ExprKind::String(names.fresh(&text[1..text.len() - 1]))),
    }
}

#[inline]
fn integer(text: &str, radix: u32) -> Result<ExprKind, &'static str> {
    let (suffix, letters, largest, overflow) = match text.as_bytes() {
        [.., b'l', b'i'] => (IntSuffix::Li, 2, i64::MAX as u64, "does not fit in `i64`"),
        [.., b'l', b'u'] => (IntSuffix::Lu, 2, u64::MAX, "does not fit in `u64`"),
        [.., b'i'] => (IntSuffix::I, 1, i32::MAX as u64, "does not fit in `i32`"),
        [.., b'u'] => (IntSuffix::U, 1, u32::MAX.into(), "does not fit in `u32`"),
        _ => (IntSuffix::None, 0, i64::MAX as u64, "does not fit in a 64-bit abstract integer"),
    };
    match u64::from_str_radix(&text[..text.len() - letters], radix) {
        Ok(value) if value <= largest => Ok(ExprKind::Int(suffix, value.cast_signed())),
        _ => Err(overflow),
    }
}

/// A binary floating-point type.
struct Format {
    suffix: FloatSuffix,
    significand_bits: i64,
    /// The smallest positive value is 2 to this power.
    lowest_bit: i64,
    largest: f64,
    overflow: &'static str,
    /// What an inexact hexadecimal literal is told, in a type that forbids one.
    inexact: Option<&'static str>,
}

const ABSTRACT: Format = Format {
    suffix: FloatSuffix::None,
    significand_bits: 53,
    lowest_bit: -1074,
    largest: f64::MAX,
    overflow: "is too large for a 64-bit abstract float",
    inexact: None,
};
const F64: Format = Format {
    suffix: FloatSuffix::Lf,
    overflow: "is too large for `f64`",
    inexact: Some("cannot be represented exactly in `f64`"),
    ..ABSTRACT
};
const F32: Format = Format {
    suffix: FloatSuffix::F,
    significand_bits: 24,
    lowest_bit: -149,
    largest: f32::MAX as f64,
    overflow: "is too large for `f32`",
    inexact: Some("cannot be represented exactly in `f32`"),
};
const F16: Format = Format {
    suffix: FloatSuffix::H,
    significand_bits: 11,
    lowest_bit: -24,
    largest: 65504.0,
    overflow: "is too large for `f16`",
    inexact: Some("cannot be represented exactly in `f16`"),
};

impl Format {
    fn split_suffix(text: &str) -> (&str, &'static Self) {
        match text.as_bytes() {
            [.., b'l', b'f'] => (&text[..text.len() - 2], &F64),
            [.., b'f'] => (&text[..text.len() - 1], &F32),
            [.., b'h'] => (&text[..text.len() - 1], &F16),
            _ => (text, &ABSTRACT),
        }
    }

    fn literal(&self, value: f64) -> Result<ExprKind, &'static str> {
        if value <= self.largest { Ok(ExprKind::Float(self.suffix, value)) } else { Err(self.overflow) }
    }
}

fn decimal_float(text: &str) -> Result<ExprKind, &'static str> {
    let (digits, format) = Format::split_suffix(text);
    // Going through `f64` would round an `f32` twice.
    let value = if format.suffix == FloatSuffix::F { digits.parse::<f32>().map(f64::from) } else { digits.parse() };
    format.literal(value.map_err(|_| "is not a number")?)
}

fn hex_float(text: &str) -> Result<ExprKind, &'static str> {
    // Without an exponent, a final `f` is a digit.
    let (digits, (exponent, format)) = match text.split_once(['p', 'P']) {
        Some((digits, rest)) => (digits, Format::split_suffix(rest)),
        None => (text, ("0", &ABSTRACT)),
    };
    let beyond_any_source = if exponent.starts_with('-') { i32::MIN } else { i32::MAX };
    let (significand, scale) = hex_significand(digits);
    let exponent = scale + i64::from(exponent.parse().unwrap_or(beyond_any_source));
    if significand == 0 {
        return format.literal(0.0);
    }

    let width = i64::from(significand.ilog2()) + 1;
    let excess = (width - format.significand_bits).max(format.lowest_bit - exponent).max(0);
    let (kept, exact) = round_off(significand, excess.min(width + 1) as u32);
    let literal = format.literal(times_power_of_two(kept as f64, exponent + excess))?;
    format.inexact.filter(|_| !exact).map_or(Ok(literal), Err)
}

/// The digits as an integer and the power of two that scales it. The lowest bit stands for all digits left out.
fn hex_significand(digits: &str) -> (u128, i64) {
    let (mut significand, mut scale, mut in_fraction) = (0u128, 0, false);
    for c in digits.chars() {
        match c.to_digit(16) {
            None => in_fraction = true,
            Some(digit) if significand >> 64 == 0 => {
                significand = significand << 4 | u128::from(digit);
                scale -= 4 * i64::from(in_fraction);
            }
            Some(digit) => {
                significand |= u128::from(digit != 0);
                scale += 4 * i64::from(!in_fraction);
            }
        }
    }
    (significand, scale)
}

/// Drops the low `bits`, rounding to even, and says whether they were all zero.
fn round_off(value: u128, bits: u32) -> (u128, bool) {
    let (kept, unit) = (value >> bits, 1 << bits);
    let twice_lost = (value & (unit - 1)) * 2;
    (kept + u128::from(twice_lost > unit || (twice_lost == unit && kept % 2 == 1)), twice_lost == 0)
}

/// Exact whenever the product is representable.
fn times_power_of_two(value: f64, exponent: i64) -> f64 {
    let power = |exponent: i64| f64::from_bits(((exponent.clamp(-1022, 1023) + 1023) as u64) << 52);
    value * power(exponent / 2) * power(exponent - exponent / 2)
}
