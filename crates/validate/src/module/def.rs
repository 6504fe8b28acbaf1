//! What is known about one id.

use bitflags::bitflags;
use spirv::{Op, StorageClass};

bitflags! {
    /// The role in which an id may be an operand. An id has exactly one; an opcode accepts a set.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Class: u16 {
        const UNDEFINED = 1;
        const VALUE = 1 << 1;
        /// A logical pointer: one that has no address.
        const POINTER = 1 << 2;
        /// A value with an 8- or 16-bit type that the module may store but not compute with.
        const NARROW = 1 << 3;
        const TYPE = 1 << 4;
        const FUNCTION_TYPE = 1 << 5;
        const FUNCTION = 1 << 6;
        const LABEL = 1 << 7;
        const STRING = 1 << 8;
        const IMPORT = 1 << 9;
        const NON_SEMANTIC = 1 << 10;
        // Each use of one of the following has more to check or record.
        const GLOBAL_VARIABLE = 1 << 11;
        const SAMPLED_IMAGE = 1 << 12;
        const WORKGROUP_SIZE = 1 << 13;
        const FORWARD_POINTER = 1 << 14;
    }

    /// What a type is, or holds at any depth short of going through a pointer.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Traits: u16 {
        const BOOL = 1;
        const RUNTIME_ARRAY = 1 << 1;
        /// An image, sampler, sampled image, acceleration structure or buffer descriptor.
        const OPAQUE = 1 << 2;
        const LOGICAL_POINTER = 1 << 3;
        const PHYSICAL_POINTER = 1 << 4;
        /// An 8-bit type, without the capability to compute with it.
        const NARROW_8 = 1 << 5;
        const NARROW_16 = 1 << 6;
        /// A structure decorated `Block` or `BufferBlock`.
        const BLOCK = 1 << 7;
        const EXPLICIT_LAYOUT = 1 << 8;
        const NO_NULL = 1 << 9;
        const MATRIX = 1 << 10;
        /// On a pointer value rather than a type: it points into a uniform buffer.
        const READ_ONLY = 1 << 11;
        /// A ray query or a hit object.
        const RAY_STATE = 1 << 12;
        /// Likewise on a pointer value: which descriptor heap it points into.
        const SAMPLER_HEAP = 1 << 13;
        const RESOURCE_HEAP = 1 << 14;
        const COOPERATIVE_MATRIX = 1 << 15;

        const NARROW = Self::NARROW_8.bits() | Self::NARROW_16.bits();
    }

    /// A set of scalar kinds.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Scalar: u16 {
        const BOOL = 1;
        const UINT = 2;
        const SINT = 4;
        const FLOAT = 8;
    }
}

pub const BOOL: Scalar = Scalar::BOOL;
pub const UINT: Scalar = Scalar::UINT;
pub const FLOAT: Scalar = Scalar::FLOAT;
pub const INT: Scalar = Scalar::UINT.union(Scalar::SINT);
pub const NUMBER: Scalar = INT.union(FLOAT);
pub const ANY_SCALAR: Scalar = Scalar::all();

/// A scalar or vector type in one integer: 4 bits of kind, 5 of component count and 7 of width.
/// Every other type has no kind, no components and no width.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Num(u16);

impl Num {
    pub const NONE: Self = Self(0);

    pub fn new(kind: Scalar, count: u32, width: u32) -> Self {
        Self(kind.bits() | (count << 4 | width << 9) as u16)
    }

    pub fn kind(self) -> Scalar {
        Scalar::from_bits_truncate(self.0)
    }

    pub fn count(self) -> u32 {
        u32::from(self.0 >> 4 & 31)
    }

    pub fn width(self) -> u32 {
        u32::from(self.0 >> 9)
    }

    pub fn component(self) -> Self {
        Self::new(self.kind(), 1, self.width())
    }

    /// Whether it is a scalar or vector of one of `kinds`.
    pub fn is(self, kinds: Scalar) -> bool {
        self.0 & kinds.bits() != 0
    }

    pub fn is_scalar(self, kinds: Scalar) -> bool {
        self.is(kinds) && self.count() == 1
    }

    pub fn is_vector(self, kinds: Scalar) -> bool {
        self.is(kinds) && self.count() > 1
    }

    /// Whether it has `count` components of 32 bits.
    pub fn is_32(self, kinds: Scalar, count: u32) -> bool {
        self.is(kinds) && self.count() == count && self.width() == 32
    }

    /// Whether it is of one of `kinds`, with the component count and width of `other`.
    pub fn is_sized_like(self, kinds: Scalar, other: Self) -> bool {
        self.is(kinds) && self.0 >> 4 == other.0 >> 4
    }
}

#[derive(Clone, Copy)]
pub struct Def {
    pub op: Op,
    /// The index of the defining instruction's first word.
    pub at: u32,
    /// A value's type, or 0.
    pub ty: u32,
    /// The number of the block that defines a value, or 0 outside functions.
    pub block: u32,
    /// The component, column, element, pointee or image type of a type that has one. For a structure, function, label,
    /// global variable, import or `DebugSource`, the index of its record.
    pub link: u32,
    /// A pointer type's storage class.
    pub storage: Option<StorageClass>,
    pub class: Class,
    /// Describes a type itself, and a value's type.
    pub num: Num,
    pub traits: Traits,
    /// How many arrays and structures deep a type is.
    pub nesting: u16,
}

impl Def {
    pub const UNDEFINED: Self = Self {
        op: Op::Nop,
        at: 0,
        ty: 0,
        block: 0,
        link: 0,
        storage: None,
        class: Class::UNDEFINED,
        num: Num::NONE,
        traits: Traits::empty(),
        nesting: 0,
    };

    pub fn is_array(&self) -> bool {
        matches!(self.op, Op::TypeArray | Op::TypeRuntimeArray)
    }

    pub fn is_specialisable(&self) -> bool {
        (Op::SpecConstantTrue..=Op::SpecConstantOp).contains(&self.op)
    }

    pub fn is_constant(&self) -> bool {
        (Op::ConstantTrue..=Op::SpecConstantOp).contains(&self.op) || self.op == Op::ConstantSizeOfEXT
    }
}
