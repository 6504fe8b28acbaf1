//! Component-wise operations on floating-point numbers.
//!
//! A single step is computed in double precision and rounded once. An operation that the specification defines by a
//! formula is computed step by step in its own type, so that it overflows where the formula does.

use shc_types::{Op, Scalar};

use super::integer::compare;
use crate::error::Fault;
use crate::number::{Format, Number};

pub(super) const EQUAL_EDGES: Fault = Fault::Domain("the two edges must differ");

/// `scalar` is the type of the first argument.
pub(super) fn apply(op: Op, scalar: Scalar, args: &[Number]) -> Result<Number, Fault> {
    if !args.iter().all(|arg| arg.is_finite()) {
        return Err(Fault::NotFinite);
    }
    let value = match (op, args) {
        (Op::QuantizeToF16, [x]) => x.convert(Scalar::F16)?.float(),
        (_, [x]) => unary(op, x.float())?,
        (Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge, [a, b]) => return compare(op, a.float(), b.float()),
        (Op::Ldexp, &[x, exponent]) => {
            check_exponent(scalar, exponent)?;
            libm::scalbn(x.float(), exponent.int().max(i32::MIN.into()) as i32)
        }
        (Op::Rem, [_, b]) if b.float() == 0.0 => return Err(Fault::DivisionByZero),
        (Op::Rem, [a, b]) => {
            let (a, b) = (a.real(), b.real());
            (a - b * a.with(libm::trunc((a / b).value()?))).value()?
        }
        (_, [a, b]) => binary(op, a.float(), b.float())?,
        (_, &[a, b, c]) => ternary(op, a, b, c)?,
        _ => return Err(Fault::Unsupported),
    };
    Number::rounded(scalar, value).ok_or(Fault::Overflow(scalar))
}

fn unary(op: Op, x: f64) -> Result<f64, Fault> {
    let domain = |rule| Err(Fault::Domain(rule));
    Ok(match op {
        Op::Acos | Op::Asin if x.abs() > 1.0 => return domain("the argument must be from -1 to 1"),
        Op::Acosh if x < 1.0 => return domain("the argument must be at least 1"),
        Op::Atanh if x.abs() >= 1.0 => return domain("the argument must be above -1 and below 1"),
        Op::InverseSqrt | Op::Log | Op::Log2 if x <= 0.0 => return domain("the argument must be above 0"),
        Op::Sqrt if x < 0.0 => return domain("the argument must not be negative"),
        Op::Negate => -x,
        Op::Abs => x.abs(),
        Op::Acos => libm::acos(x),
        Op::Acosh => libm::acosh(x),
        Op::Asin => libm::asin(x),
        Op::Asinh => libm::asinh(x),
        Op::Atan => libm::atan(x),
        Op::Atanh => libm::atanh(x),
        Op::Ceil => libm::ceil(x),
        Op::Cos => libm::cos(x),
        Op::Cosh => libm::cosh(x),
        Op::Degrees => x.to_degrees(),
        Op::Exp => libm::exp(x),
        Op::Exp2 => libm::exp2(x),
        Op::Floor => libm::floor(x),
        Op::Fract => x - libm::floor(x),
        Op::InverseSqrt => 1.0 / libm::sqrt(x),
        Op::Log => libm::log(x),
        Op::Log2 => libm::log2(x),
        Op::Radians => x.to_radians(),
        Op::Round => libm::roundeven(x),
        Op::Saturate => min(max(x, 0.0), 1.0),
        Op::Sign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Op::Sin => libm::sin(x),
        Op::Sinh => libm::sinh(x),
        Op::Sqrt => libm::sqrt(x),
        Op::Tan => libm::tan(x),
        Op::Tanh => libm::tanh(x),
        Op::Trunc => libm::trunc(x),
        _ => return Err(Fault::Unsupported),
    })
}

fn binary(op: Op, a: f64, b: f64) -> Result<f64, Fault> {
    Ok(match op {
        Op::Div if b == 0.0 => return Err(Fault::DivisionByZero),
        // `pow` inherits these from `exp2(b * log2(a))`.
        Op::Pow if a < 0.0 => return Err(Fault::Domain("the base must not be negative")),
        Op::Pow if a == 0.0 && b <= 0.0 => return Err(Fault::Domain("a base of 0 needs an exponent above 0")),
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::Div => a / b,
        Op::Atan2 => libm::atan2(a, b),
        Op::Max => max(a, b),
        Op::Min => min(a, b),
        Op::Pow => libm::pow(a, b),
        Op::Step => f64::from(a <= b),
        _ => return Err(Fault::Unsupported),
    })
}

fn ternary(op: Op, first: Number, second: Number, third: Number) -> Result<f64, Fault> {
    let (a, b, c) = (first.real(), second.real(), third.real());
    match op {
        Op::Clamp => Ok(min(max(first.float(), second.float()), third.float())),
        Op::Fma => (a * b + c).value(),
        Op::Mix => (a * (a.with(1.0) - c) + b * c).value(),
        Op::Smoothstep if first.float() == second.float() => Err(EQUAL_EDGES),
        Op::Smoothstep => {
            let t = a.with(unary(Op::Saturate, ((c - a) / (b - a)).value()?)?);
            (t * t * (a.with(3.0) - a.with(2.0) * t)).value()
        }
        _ => Err(Fault::Unsupported),
    }
}

// The standard library's `max` and `min` leave the sign of a zero to the host.
fn max(a: f64, b: f64) -> f64 {
    if a < b { b } else { a }
}

fn min(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

/// `ldexp` takes no exponent above the format's bias plus one.
pub(super) fn check_exponent(scalar: Scalar, exponent: Number) -> Result<(), Fault> {
    let most = Format::of(scalar).ok_or(Fault::Unsupported)?.exponent_limit();
    if exponent.int() > most.into() { Err(Fault::Above("the exponent", most)) } else { Ok(()) }
}

/// The two members of the result of `frexp` or `modf`.
pub(super) fn split(op: Op, number: Number) -> Result<(Number, Number), Fault> {
    let x = number.real();
    if op == Op::Modf {
        let whole = x.with(libm::trunc(x.value()?));
        return Ok(((x - whole).number()?, whole.number()?));
    }
    let (fraction, exponent) = libm::frexp(x.value()?);
    let integer = if number.scalar.is_abstract() { Scalar::AbstractInt } else { Scalar::I32 };
    Ok((x.with(fraction).number()?, Number::wrapping(integer, exponent.into())))
}
