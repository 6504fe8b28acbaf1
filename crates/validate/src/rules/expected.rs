//! The fixed types that tables of built-ins and of instructions ask for.

use std::fmt;

use spirv::Op;

use crate::binary::Inst;
use crate::error::Check;
use crate::module::{BOOL, FLOAT, INT, Module, Scalar, UINT};

#[derive(Clone, Copy)]
pub enum Expected {
    Bool,
    /// So many 32-bit components.
    Numbers(Scalar, u32),
    /// Of such numbers, and of any length if none is given.
    Array(Scalar, u32, Option<i64>),
    /// Four columns of three 32-bit floats.
    Transform,
    AccelerationStructure,
    RayQueryPointer,
    HitObjectPointer,
}

/// The types of an instruction's result, if it has one, and of its first operands.
pub type Signature = (Option<Expected>, &'static [Expected]);

impl Expected {
    pub const INTEGER: Self = Self::Numbers(INT, 1);
    pub const UNSIGNED: Self = Self::Numbers(UINT, 1);
    pub const REAL: Self = Self::Numbers(FLOAT, 1);
    pub const POINT: Self = Self::Numbers(FLOAT, 3);
    pub const TRIANGLE: Self = Self::Array(FLOAT, 3, Some(3));

    pub fn fits(self, m: &Module, ty: u32) -> bool {
        match self {
            Self::Bool => m.num(ty).is_scalar(BOOL),
            Self::Numbers(kinds, count) => m.num(ty).is_32(kinds, count),
            Self::Array(kinds, count, length) => {
                m.def(ty).op == Op::TypeArray
                    && m.num(m.element(ty)).is_32(kinds, count)
                    && length.is_none_or(|length| m.array_length(ty) == Some(length))
            }
            Self::Transform => {
                m.matrix(ty).is_some_and(|matrix| matrix.columns == 4) && Self::POINT.fits(m, m.def(ty).link)
            }
            Self::AccelerationStructure => m.def(ty).op == Op::TypeAccelerationStructureKHR,
            Self::RayQueryPointer => m.pointer(ty).is_some_and(|to| m.def(to.pointee).op == Op::TypeRayQueryKHR),
            Self::HitObjectPointer => m.pointer(ty).is_some_and(|to| m.def(to.pointee).op == Op::TypeHitObjectEXT),
        }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = |kinds| match kinds {
            FLOAT => "float",
            UINT => "unsigned integer",
            _ => "integer",
        };
        match *self {
            Self::Bool => f.write_str("a bool"),
            Self::Numbers(kinds, 1) => write!(f, "a 32-bit {}", noun(kinds)),
            Self::Numbers(kinds, count) => write!(f, "a vector of {count} 32-bit {}s", noun(kinds)),
            Self::Array(kinds, count, length) => {
                let length = length.map_or_else(String::new, |length| format!(" of length {length}"));
                write!(f, "an array{length} in which each element is {}", Self::Numbers(kinds, count))
            }
            Self::Transform => f.write_str("a matrix with 4 columns of 3 32-bit floats"),
            Self::AccelerationStructure => f.write_str("an acceleration structure"),
            Self::RayQueryPointer => f.write_str("a pointer to a ray query"),
            Self::HitObjectPointer => f.write_str("a pointer to a hit object"),
        }
    }
}

pub fn instruction(m: &Module, i: &Inst, (result, types): Signature) -> Check {
    if let Some(expected) = result.filter(|expected| !expected.fits(m, i.ty)) {
        fail_with!(Invalid, "the result must be {expected}");
    }
    operands(m, i.args, types)
}

/// Checks the types of the first operands.
pub fn operands(m: &Module, operands: &[u32], types: &[Expected]) -> Check {
    for (position, (&operand, expected)) in (1..).zip(operands.iter().zip(types)) {
        if !expected.fits(m, m.type_of(operand)) {
            fail_with!(Invalid, "operand {position} must be {expected}");
        }
    }
    Ok(())
}
