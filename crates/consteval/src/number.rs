//! One scalar outside the store, and the rounding and conversion rules of WGSL's number types.

use std::ops::{Add, Div, Mul, Neg, Sub};

use half::f16;
use shc_types::Scalar;

use crate::error::Fault;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
    pub scalar: Scalar,
    /// The type's own representation, zero-extended.
    pub bits: u64,
}

impl Number {
    pub const FALSE: Self = Self::bool(false);

    #[inline]
    pub const fn bool(value: bool) -> Self {
        Self { scalar: Scalar::Bool, bits: value as u64 }
    }

    /// The low bits of `value`.
    #[inline]
    pub fn wrapping(scalar: Scalar, value: i128) -> Self {
        Self { scalar, bits: value as u64 & (u64::MAX >> (64 - scalar.bits())) }
    }

    /// `value` in an integer type, if it is in range.
    #[inline]
    pub fn exact(scalar: Scalar, value: i128) -> Option<Self> {
        Some(Self::wrapping(scalar, value)).filter(|number| number.int() == value)
    }

    pub fn saturating(scalar: Scalar, value: i128) -> Self {
        Self::wrapping(scalar, value.clamp(min_int(scalar), max_int(scalar)))
    }

    /// The nearest value of a floating-point type, ties to even, if that is finite.
    #[inline]
    pub fn rounded(scalar: Scalar, value: f64) -> Option<Self> {
        let (bits, finite) = match Format::of(scalar)? {
            Format::Single => ((value as f32).to_bits().into(), (value as f32).is_finite()),
            Format::Half => {
                let half = to_f16(value);
                (half.to_bits().into(), half.is_finite())
            }
            Format::Double => (value.to_bits(), value.is_finite()),
        };
        finite.then_some(Self { scalar, bits })
    }

    /// The value of an integer or a bool.
    #[inline]
    pub fn int(self) -> i128 {
        let unused = 64 - self.scalar.bits();
        if self.scalar.is_signed_int() { (((self.bits << unused) as i64) >> unused).into() } else { self.bits.into() }
    }

    /// Exact for a floating-point number, and the nearest double for an integer.
    #[inline]
    pub fn float(self) -> f64 {
        match Format::of(self.scalar) {
            Some(Format::Double) => f64::from_bits(self.bits),
            Some(Format::Single) => f32::from_bits(self.bits as u32).into(),
            Some(Format::Half) => f16::from_bits(self.bits as u16).to_f32().into(),
            None if self.scalar.is_signed_int() => self.int() as i64 as f64,
            None => self.bits as f64,
        }
    }

    pub fn real(self) -> Real {
        Real::new(self.scalar, self.float())
    }

    pub fn is_finite(self) -> bool {
        !self.scalar.is_float() || self.float().is_finite()
    }

    /// What the value constructor of `target` makes of this number.
    #[inline]
    pub fn convert(self, target: Scalar) -> Result<Self, Fault> {
        let converted = match (self.scalar, target) {
            (_, Scalar::Bool) => Some(Self::bool(self.float() != 0.0)),
            // Going through a double would round twice.
            (Scalar::AbstractInt | Scalar::I64, Scalar::F32) => {
                Self::rounded(target, (self.int() as i64 as f32).into())
            }
            (Scalar::U64, Scalar::F32) => Self::rounded(target, (self.bits as f32).into()),
            // Unlike arithmetic, a conversion may not round down to the largest finite value.
            _ if target.is_float() => {
                Some(self.float()).filter(|x| x.abs() <= max_float(target)).and_then(|x| Self::rounded(target, x))
            }
            (Scalar::AbstractInt, _) => Self::exact(target, self.int()),
            (source, _) if source.is_float() => self.is_finite().then(|| self.truncate(target)),
            _ => Some(Self::wrapping(target, self.int())),
        };
        converted.ok_or(Fault::Unrepresentable(target))
    }

    /// Rounds toward zero, saturating at the last value that both types hold.
    fn truncate(self, target: Scalar) -> Self {
        let precision = Format::of(self.scalar).map_or(0, Format::precision);
        let lost = max_int(target).count_ones().saturating_sub(precision);
        Self::wrapping(target, (self.float() as i128).clamp(min_int(target), max_int(target) >> lost << lost))
    }
}

pub(crate) fn min_int(scalar: Scalar) -> i128 {
    if scalar.is_signed_int() { -1 << (scalar.bits() - 1) } else { 0 }
}

pub(crate) fn max_int(scalar: Scalar) -> i128 {
    (1 << (scalar.bits() - u32::from(scalar.is_signed_int()))) - 1
}

#[inline]
pub(crate) fn max_float(scalar: Scalar) -> f64 {
    Format::of(scalar).map_or(0.0, Format::largest)
}

/// The IEEE 754 binary format of a floating-point type.
#[derive(Clone, Copy)]
pub(crate) enum Format {
    Half,
    Single,
    Double,
}

impl Format {
    #[inline]
    pub fn of(scalar: Scalar) -> Option<Self> {
        match scalar {
            Scalar::F16 => Some(Self::Half),
            Scalar::F32 => Some(Self::Single),
            Scalar::F64 | Scalar::AbstractFloat => Some(Self::Double),
            Scalar::Bool | Scalar::AbstractInt => None,
            Scalar::I8
            | Scalar::I16
            | Scalar::I32
            | Scalar::I64
            | Scalar::U8
            | Scalar::U16
            | Scalar::U32
            | Scalar::U64 => None,
        }
    }

    /// The significant bits.
    fn precision(self) -> u32 {
        [f16::MANTISSA_DIGITS, f32::MANTISSA_DIGITS, f64::MANTISSA_DIGITS][self as usize]
    }

    #[inline]
    fn largest(self) -> f64 {
        [const { f16::MAX.to_f64_const() }, f32::MAX.into(), f64::MAX][self as usize]
    }

    /// The exponent bias plus one.
    pub fn exponent_limit(self) -> u16 {
        [f16::MAX_EXP, f32::MAX_EXP, f64::MAX_EXP][self as usize] as u16
    }
}

/// `f16::from_f64` rounds twice on some processors. Rounding to odd in f32 first makes the second rounding exact.
fn to_f16(value: f64) -> f16 {
    let nearest = value as f32;
    if f64::from(nearest) == value || !nearest.is_finite() {
        return f16::from_f32(nearest);
    }
    let toward_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
    f16::from_f32(f32::from_bits(toward_zero | 1))
}

/// A step of a floating-point formula. Each operator rounds to the type, and an overflow becomes a NaN, which no later
/// operator can turn back into a number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Real {
    scalar: Scalar,
    value: f64,
}

impl Real {
    #[inline]
    pub fn new(scalar: Scalar, value: f64) -> Self {
        Self { scalar, value: Number::rounded(scalar, value).map_or(f64::NAN, Number::float) }
    }

    /// Another number of the same type.
    pub fn with(self, value: f64) -> Self {
        Self::new(self.scalar, value)
    }

    pub fn sqrt(self) -> Self {
        self.with(libm::sqrt(self.value))
    }

    pub fn value(self) -> Result<f64, Fault> {
        if self.value.is_nan() { Err(Fault::Overflow(self.scalar)) } else { Ok(self.value) }
    }

    pub fn number(self) -> Result<Number, Fault> {
        Number::rounded(self.scalar, self.value).ok_or(Fault::Overflow(self.scalar))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Real {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.with(self.value.$method(other.value))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Real {
    type Output = Self;

    fn neg(self) -> Self {
        Self { value: -self.value, ..self }
    }
}
