//! WGSL's types. Scalars, vectors and matrices have ids fixed at build time; [`crate::TypeTable`] interns the rest.

use crate::{CooperativeMatrix, Scalar, StructId, Texture, spelled};

spelled! {
    pub enum AddressSpace {
        Function = "function",
        Private = "private",
        Workgroup = "workgroup",
        Uniform = "uniform",
        Storage = "storage",
        Immediate = "immediate",
        /// Textures, samplers and acceleration structures. Never written in source.
        Handle = "handle",
        /// What a task shader hands to its mesh shaders.
        TaskPayload = "task_payload",
        /// What a shader hands to those that its ray runs.
        RayPayload = "ray_payload",
        IncomingRayPayload = "incoming_ray_payload",
    }
}

impl AddressSpace {
    /// The access mode where source gives none. Only `storage` may be given another.
    pub const fn default_access(self) -> Access {
        match self {
            Self::Function
            | Self::Private
            | Self::Workgroup
            | Self::TaskPayload
            | Self::RayPayload
            | Self::IncomingRayPayload => Access::ReadWrite,
            Self::Uniform | Self::Storage | Self::Immediate | Self::Handle => Access::Read,
        }
    }
}

spelled! {
    pub enum Access {
        Read = "read",
        Write = "write",
        ReadWrite = "read_write",
        /// Reads, writes and atomic operations. Only a storage texture has it.
        Atomic = "atomic",
    }
}

/// Names an override-expression that sizes a type. The checked program holds the expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SizeId(pub u32);

impl shc_base::arena::Key for SizeId {
    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The elements of an array, or the bytes of a `buffer`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    Fixed(u32),
    Override(SizeId),
    Runtime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The result of what returns nothing.
    Void,
    Scalar(Scalar),
    Vector {
        size: u8,
        scalar: Scalar,
    },
    Matrix {
        columns: u8,
        rows: u8,
        scalar: Scalar,
    },
    Atomic(Scalar),
    /// `atomic<vec2u>`: in memory a u64, whose low half is `x`.
    AtomicVec2u,
    Array {
        element: TypeId,
        count: Count,
    },
    Struct(StructId),
    Pointer {
        space: AddressSpace,
        access: Access,
        pointee: TypeId,
    },
    Texture(Texture),
    Sampler {
        comparison: bool,
    },
    Buffer(Count),
    /// An array of descriptors: handles or buffer structures.
    BindingArray {
        element: TypeId,
        count: Count,
    },
    /// With `vertex_return`, a query can fetch the vertices of the triangle that it hit.
    AccelerationStructure {
        vertex_return: bool,
    },
    RayQuery {
        vertex_return: bool,
    },
    HitObject,
    CooperativeMatrix(CooperativeMatrix),
}

impl Type {
    /// Whether a value of this type names a descriptor.
    #[inline]
    pub const fn is_handle(self) -> bool {
        matches!(self, Self::Texture(_) | Self::Sampler { .. } | Self::AccelerationStructure { .. })
    }
}

/// An interned type: equal ids mean equal types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub(crate) u32);

/// A fixed id is `shape * SHAPE + scalar`. Shape 0 is the scalar, 1 to 3 the vectors and 4 to 12 the matrices.
const SHAPE: u32 = 16;
const FIRST_MATRIX: u32 = 4 * SHAPE;
const NUMERIC_IDS: u32 = 13 * SHAPE;
const _: () = assert!(Scalar::ALL.len() <= SHAPE as usize, "each shape needs an id for every scalar");

impl shc_base::arena::Key for TypeId {
    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl TypeId {
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const ABSTRACT_INT: Self = Self::scalar(Scalar::AbstractInt);
    pub const I32: Self = Self::scalar(Scalar::I32);
    pub const U32: Self = Self::scalar(Scalar::U32);
    pub const F32: Self = Self::scalar(Scalar::F32);
    pub const F16: Self = Self::scalar(Scalar::F16);
    pub const VOID: Self = Self(NUMERIC_IDS);
    /// How many ids are fixed at build time.
    pub(crate) const FIXED: usize = NUMERIC_IDS as usize + 1;

    #[inline]
    pub const fn scalar(scalar: Scalar) -> Self {
        Self(scalar as u32)
    }

    /// A vector of 2 to 4 components, or the scalar itself for a size of 1.
    #[inline]
    pub const fn vector(size: u8, scalar: Scalar) -> Self {
        Self((size as u32 - 1) * SHAPE + scalar as u32)
    }

    #[inline]
    pub const fn matrix(columns: u8, rows: u8, scalar: Scalar) -> Self {
        Self(FIRST_MATRIX + ((columns as u32 - 2) * 3 + rows as u32 - 2) * SHAPE + scalar as u32)
    }

    /// Dense, for side tables of [`crate::TypeTable::type_count`] entries.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The scalar of a scalar, vector or matrix.
    #[inline]
    pub const fn component(self) -> Option<Scalar> {
        if self.0 < NUMERIC_IDS { Some(Scalar::ALL[(self.0 % SHAPE) as usize]) } else { None }
    }

    /// 1 for a scalar, and the size of a vector.
    #[inline]
    pub const fn lanes(self) -> Option<u8> {
        if self.0 < FIRST_MATRIX { Some((self.0 / SHAPE) as u8 + 1) } else { None }
    }

    #[inline]
    pub const fn is_scalar(self) -> bool {
        self.0 < SHAPE
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        self.0 >= SHAPE && self.0 < FIRST_MATRIX
    }

    #[inline]
    pub const fn is_matrix(self) -> bool {
        self.0 >= FIRST_MATRIX && self.0 < NUMERIC_IDS
    }

    /// The same shape over another scalar. `self` must be a scalar, vector or matrix.
    #[inline]
    pub const fn with_component(self, scalar: Scalar) -> Self {
        debug_assert!(self.0 < NUMERIC_IDS);
        Self(self.0 / SHAPE * SHAPE + scalar as u32)
    }
}

bitflags::bitflags! {
    /// The classes of the specification that a type belongs to, and what it holds at any depth.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u16 {
        const CONSTRUCTIBLE = 1;
        const HOST_SHAREABLE = 1 << 1;
        /// A plain type or `buffer` whose size is known when the module is created.
        const CREATION_FIXED = 1 << 2;
        /// A plain type or `buffer` whose size is known when the pipeline is created.
        const FIXED_FOOTPRINT = 1 << 3;
        const ABSTRACT = 1 << 4;
        const HAS_ATOMIC = 1 << 5;
        const HAS_ARRAY = 1 << 6;
        /// An f16, i16 or u16.
        const HAS_16_BITS = 1 << 7;
        const HAS_MATRIX = 1 << 8;
        /// Some of its bytes belong to no scalar.
        const HAS_PADDING = 1 << 9;
        const HAS_COOPERATIVE_MATRIX = 1 << 10;
        /// An `atomic<f32>` or an `atomic<vec2u>`, which only a storage buffer may hold.
        const HAS_STORAGE_ATOMIC = 1 << 11;
    }
}

impl Traits {
    /// What a composite is only if all its parts are. It has any other trait if one part does.
    pub(crate) const OF_ALL_PARTS: Self =
        Self::CONSTRUCTIBLE.union(Self::HOST_SHAREABLE).union(Self::CREATION_FIXED).union(Self::FIXED_FOOTPRINT);
}

/// A type and what follows from it.
#[derive(Clone, Copy, Debug)]
pub struct TypeInfo {
    pub ty: Type,
    pub traits: Traits,
    /// The specification's nesting depth.
    pub depth: u16,
    pub align: u32,
    /// In bytes, saturating. An array without a fixed count is taken to have one element, and an abstract type is
    /// measured as its concretization.
    pub size: u64,
}

impl TypeInfo {
    pub(crate) const fn opaque(ty: Type) -> Self {
        Self { ty, traits: Traits::empty(), depth: 0, align: 1, size: 0 }
    }

    /// The distance between elements of an array of this type.
    #[inline]
    pub const fn stride(&self) -> u64 {
        self.size.div_ceil(self.align as u64).saturating_mul(self.align as u64)
    }

    const fn numeric(columns: u8, rows: u8, scalar: Scalar) -> Self {
        const fn when(condition: bool, traits: Traits) -> Traits {
            if condition { traits } else { Traits::empty() }
        }
        let (ty, depth) = match (columns, rows) {
            (1, 1) => (Type::Scalar(scalar), 0),
            (1, size) => (Type::Vector { size, scalar }, 1),
            _ => (Type::Matrix { columns, rows, scalar }, 2),
        };
        let is_bool = matches!(scalar, Scalar::Bool);
        let bytes = scalar.bytes();
        let align = bytes * rows.next_power_of_two() as u32;
        let size = if columns == 1 { bytes * rows as u32 } else { align * columns as u32 };
        let traits = Traits::OF_ALL_PARTS
            .difference(when(is_bool || scalar.is_abstract(), Traits::HOST_SHAREABLE))
            .union(when(scalar.is_abstract(), Traits::ABSTRACT))
            .union(when(bytes == 2, Traits::HAS_16_BITS))
            .union(when(columns > 1, Traits::HAS_MATRIX))
            .union(when(columns > 1 && rows == 3, Traits::HAS_PADDING));
        Self { ty, traits, depth, align, size: size as u64 }
    }
}

pub(crate) static FIXED_TYPES: [TypeInfo; TypeId::FIXED] = {
    let mut table = [TypeInfo::opaque(Type::Void); TypeId::FIXED];
    let mut id = 0;
    while id < NUMERIC_IDS {
        let (shape, scalar) = ((id / SHAPE) as u8, (id % SHAPE) as usize);
        if scalar < Scalar::ALL.len() {
            let (columns, rows) = if shape < 4 { (1, shape + 1) } else { ((shape - 4) / 3 + 2, (shape - 4) % 3 + 2) };
            table[id as usize] = TypeInfo::numeric(columns, rows, Scalar::ALL[scalar]);
        }
        id += 1;
    }
    table
};
