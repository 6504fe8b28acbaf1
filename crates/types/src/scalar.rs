//! The one table of scalar types.

use crate::{Extension, Extensions, set_of, spelled};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarKind {
    Bool,
    Signed,
    Unsigned,
    Float,
}

/// What a SPIR-V module must declare to compute with a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarCapability {
    Int8,
    Int16,
    Int64,
    Float16,
    Float64,
}

/// A row of the table.
#[derive(Clone, Copy, Debug)]
pub struct ScalarInfo {
    pub kind: ScalarKind,
    /// The width of the value's representation.
    pub bits: u8,
    /// What ends a literal of this type.
    pub suffix: Option<&'static str>,
    /// What source needs in order to name it. It names `i8` and `u8` only as the components of a cooperative matrix.
    pub extension: Option<Extension>,
    pub capability: Option<ScalarCapability>,
}

macro_rules! scalars {
    ($($variant:ident $name:literal $kind:ident $bits:literal $suffix:tt $extension:tt $capability:tt;)*) => {
        spelled! {
            /// Where an abstract number could become several of these, overload resolution takes the first.
            pub enum Scalar { $($variant = $name,)* }
        }

        const TABLE: &[ScalarInfo] = &[$(ScalarInfo {
            kind: ScalarKind::$kind,
            bits: $bits,
            suffix: scalars!(@cell $suffix),
            extension: scalars!(@cell $extension of Extension),
            capability: scalars!(@cell $capability of ScalarCapability),
        }),*];
    };
    (@cell - $(of $owner:ident)?) => { None };
    (@cell $text:literal) => { Some($text) };
    (@cell $variant:ident of $owner:ident) => { Some($owner::$variant) };
}

scalars! {
    //            name              kind      bits  suffix  extension  capability
    Bool          "bool"            Bool      1     -       -          -;
    AbstractInt   "abstract-int"    Signed    64    -       -          -;
    AbstractFloat "abstract-float"  Float     64    -       -          -;
    I32           "i32"             Signed    32    "i"     -          -;
    U32           "u32"             Unsigned  32    "u"     -          -;
    F32           "f32"             Float     32    "f"     -          -;
    F16           "f16"             Float     16    "h"     F16        Float16;
    I8            "i8"              Signed    8     -       -          Int8;
    U8            "u8"              Unsigned  8     -       -          Int8;
    I16           "i16"             Signed    16    -       Int16      Int16;
    U16           "u16"             Unsigned  16    -       Int16      Int16;
    I64           "i64"             Signed    64    "li"    Wgpu       Int64;
    U64           "u64"             Unsigned  64    "lu"    Wgpu       Int64;
    F64           "f64"             Float     64    "lf"    F64        Float64;
}

set_of!(pub struct Scalars(u16) of Scalar);

impl Scalar {
    #[inline]
    pub const fn info(self) -> &'static ScalarInfo {
        &TABLE[self as usize]
    }

    /// The concrete scalar of this kind and width, if there is one.
    pub fn of(kind: ScalarKind, bits: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|scalar| !scalar.is_abstract() && (scalar.kind(), scalar.bits()) == (kind, bits))
    }

    #[inline]
    pub const fn kind(self) -> ScalarKind {
        self.info().kind
    }

    /// The width of the value's representation.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.info().bits as u32
    }

    /// Its size and alignment in memory. An abstract number is measured as its concretization.
    #[inline]
    pub const fn bytes(self) -> u32 {
        if matches!(self, Self::Bool) { 4 } else { self.concrete().bits() / 8 }
    }

    #[inline]
    pub const fn is_abstract(self) -> bool {
        matches!(self, Self::AbstractInt | Self::AbstractFloat)
    }

    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self.kind(), ScalarKind::Float)
    }

    #[inline]
    pub const fn is_signed_int(self) -> bool {
        matches!(self.kind(), ScalarKind::Signed)
    }

    #[inline]
    pub const fn is_unsigned_int(self) -> bool {
        matches!(self.kind(), ScalarKind::Unsigned)
    }

    #[inline]
    pub const fn is_int(self) -> bool {
        matches!(self.kind(), ScalarKind::Signed | ScalarKind::Unsigned)
    }

    /// The type that an abstract number takes when nothing asks for another.
    #[inline]
    pub const fn concrete(self) -> Self {
        match self {
            Self::AbstractInt => Self::I32,
            Self::AbstractFloat => Self::F32,
            other => other,
        }
    }

    /// Whether WGSL converts `self` to `target` without being asked.
    #[inline]
    pub const fn converts_to(self, target: Self) -> bool {
        match self {
            Self::AbstractInt => !matches!(target, Self::Bool),
            Self::AbstractFloat => target.is_float(),
            _ => self as u8 == target as u8,
        }
    }
}

impl Scalars {
    /// The types that `scalar` converts to without being asked.
    #[inline]
    pub fn reachable_from(scalar: Scalar) -> Self {
        const fn targets(source: Scalar, candidates: &[Scalar]) -> Scalars {
            match candidates {
                [] => Scalars::NONE,
                [first, rest @ ..] if source.converts_to(*first) => targets(source, rest).with(*first),
                [_, rest @ ..] => targets(source, rest),
            }
        }
        match scalar {
            Scalar::AbstractInt => const { targets(Scalar::AbstractInt, Scalar::ALL) },
            Scalar::AbstractFloat => const { targets(Scalar::AbstractFloat, Scalar::ALL) },
            concrete => Self::NONE.with(concrete),
        }
    }

    /// Those that need no extension but these.
    pub fn available(extensions: Extensions) -> Self {
        Self::ALL.iter().filter(|scalar| extensions.allow(scalar.info().extension)).fold(Self::NONE, Self::with)
    }

    #[inline]
    #[must_use]
    pub fn concrete(self) -> Self {
        self.difference(const { Self::of(&[Scalar::AbstractInt, Scalar::AbstractFloat]) })
    }
}
