//! The types that programs use, and how their values lie in the generator's memory.
//!
//! Memory holds one number for each scalar. A float is always a whole number of at most [`FLOAT_LIMIT`], so every sum
//! and product is exact, and any order of evaluation that WGSL allows gives one result.

use std::fmt;

use fastrand::Rng;

pub const FLOAT_LIMIT: i128 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Float,
    Integer { signed: bool, bits: u32 },
}

impl Scalar {
    pub const U32: Self = Self::Integer { signed: false, bits: 32 };
    pub const I32: Self = Self::Integer { signed: true, bits: 32 };

    pub fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Float => 32,
            Self::Integer { bits, .. } => bits,
        }
    }

    /// The least and the greatest value.
    pub fn limits(self) -> (i128, i128) {
        match self {
            Self::Bool => (0, 1),
            Self::Float => (-FLOAT_LIMIT, FLOAT_LIMIT),
            Self::Integer { signed: true, bits } => (-1 << (bits - 1), (1 << (bits - 1)) - 1),
            Self::Integer { signed: false, bits } => (0, (1 << bits) - 1),
        }
    }

    pub fn is_signed(self) -> bool {
        self.limits().0 < 0
    }

    /// What an exact result becomes: an integer wraps, and a float is clamped by the program's own text.
    pub fn fit(self, exact: i128) -> i128 {
        let (least, greatest) = self.limits();
        match self {
            Self::Float => exact.clamp(least, greatest),
            Self::Bool | Self::Integer { .. } => (exact.wrapping_sub(least) & (greatest - least)) + least,
        }
    }

    /// A value that is more often than not small, or at a boundary.
    pub fn sample(self, rng: &mut Rng) -> i128 {
        let (bits, top) = (self.bits(), 1 << (self.bits() - 1));
        self.fit(match rng.u8(..10) {
            _ if self == Self::Float => rng.i128(-9..10),
            0..3 => rng.i128(0..5),
            3 => rng.i128(-3..0),
            4 => i128::from(bits) + rng.i128(-3..3),
            5 => 1 << rng.u32(..bits),
            6 => (2 * top - 1) >> rng.u32(..bits),
            7 => top + rng.i128(-2..3),
            _ => rng.i128(..),
        })
    }
}

/// A scalar or a vector, and its number of lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type(pub Scalar, pub usize);

pub const U32: Type = Type(Scalar::U32, 1);
pub const I32: Type = Type(Scalar::I32, 1);
pub const BOOL: Type = Type(Scalar::Bool, 1);
pub const COLUMN: Type = Type(Scalar::Float, 3);

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(scalar, lanes @ 2..) => write!(f, "vec{lanes}<{}>", Self(scalar, 1)),
            Self(Scalar::Bool, _) => f.write_str("bool"),
            Self(Scalar::Float, _) => f.write_str("f32"),
            Self(Scalar::Integer { signed, bits }, _) => write!(f, "{}{bits}", if signed { 'i' } else { 'u' }),
        }
    }
}

/// What a variable holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Value(Type),
    Array(&'static Shape, usize),
    /// A runtime-sized array of words, and the length that is bound.
    Words(usize),
    Matrix,
    Record,
}

pub const QUAD: Shape = Shape::Array(&Shape::Value(U32), 4);
pub const TABLE: Shape = Shape::Array(&Shape::Value(Type(Scalar::U32, 4)), 3);
/// Longer than what the optimiser takes apart.
pub const LONG: Shape = Shape::Array(&Shape::Value(I32), 70);
pub const RECORDS: Shape = Shape::Array(&Shape::Record, 2);

pub const MEMBERS: [(&str, Shape); 5] = [
    ("a", Shape::Value(U32)),
    ("b", Shape::Value(Type(Scalar::I32, 3))),
    ("c", QUAD),
    ("d", Shape::Value(I32)),
    ("e", Shape::Value(Type(Scalar::Float, 2))),
];

impl Shape {
    /// What indexing gives, and how many of those there are.
    pub fn elements(self) -> Option<(Self, usize)> {
        match self {
            Self::Value(Type(_, 1)) | Self::Record => None,
            Self::Value(Type(scalar, lanes)) => Some((Self::Value(Type(scalar, 1)), lanes)),
            Self::Array(element, count) => Some((*element, count)),
            Self::Words(count) => Some((Self::Value(U32), count)),
            Self::Matrix => Some((Self::Value(COLUMN), 3)),
        }
    }

    /// The name, shape and offset of each member.
    pub fn members(self) -> impl Iterator<Item = (&'static str, Self, usize)> {
        MEMBERS.into_iter().filter(move |_| self == Self::Record).scan(0, |end, (name, shape)| {
            *end += shape.size();
            Some((name, shape, *end - shape.size()))
        })
    }

    /// In scalars.
    pub fn size(self) -> usize {
        match self.elements() {
            Some((element, count)) => element.size() * count,
            None => self.members().map(|(_, shape, _)| shape.size()).sum::<usize>().max(1),
        }
    }

    /// Whether it is or holds a `wanted`. The `components` of vectors may be left out.
    pub fn holds(self, wanted: Self, components: bool) -> bool {
        let element = self.elements().filter(|_| components || !matches!(self, Self::Value(_)));
        self == wanted
            || element.is_some_and(|(element, _)| element.holds(wanted, components))
            || self.members().any(|(_, member, _)| member.holds(wanted, components))
    }

    /// The text that leads to the scalar at `offset`, and that scalar's type.
    pub fn path(self, offset: usize) -> (String, Scalar) {
        let (step, part, rest) = match (self, self.elements()) {
            (Self::Value(Type(scalar, 1)), _) => return (String::new(), scalar),
            (_, Some((element, _))) => (format!("[{}]", offset / element.size()), element, offset % element.size()),
            (_, None) => {
                let (name, member, start) = self.members().filter(|member| member.2 <= offset).last().unwrap();
                (format!(".{name}"), member, offset - start)
            }
        };
        let (path, scalar) = part.path(rest);
        (step + &path, scalar)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(ty) => ty.fmt(f),
            Self::Array(element, count) => write!(f, "array<{element}, {count}>"),
            Self::Words(_) => f.write_str("array<u32>"),
            Self::Matrix => f.write_str("mat3x3f"),
            Self::Record => f.write_str("Record"),
        }
    }
}
