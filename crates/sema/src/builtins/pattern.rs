//! The vocabulary in which the table describes parameters and results.

use shc_types::{Access, Dimension, MatrixRole, RayStruct, ResultStruct, Scalar, Texture, TextureClass};

/// A size that all its mentions in an overload share.
#[derive(Clone, Copy, Debug)]
pub enum Size {
    N,
    C,
    R,
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// A scalar for 1, and otherwise a vector.
    Lanes(u8),
    /// A scalar or a vector, of size `N`.
    Either,
    Vector(Size),
    Matrix(Size, Size),
    /// As many lanes as the texture has coordinates.
    Coordinates,
    /// As many lanes as the texture's size has.
    Extents,
    /// A scalar for a depth texture, and otherwise four lanes.
    Texel,
}

#[derive(Clone, Copy, Debug)]
pub enum Component {
    /// The overload's type parameter.
    T,
    Is(Scalar),
    /// i32 or u32, whatever the other arguments are.
    Index,
    /// i32, or abstract-int if and only if `T` is abstract.
    Exponent,
    /// The texture's channel type.
    Channel,
}

#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    Numeric(Shape, Component),
    Texture(Textures),
    Sampler {
        comparison: bool,
    },
    /// An i32 or u32 that is there only if the texture is arrayed.
    Layer,
    /// An optional last argument for 2D and 3D textures: a const-expression with components from -8 to 7.
    Offset,
    /// An i32 or u32 const-expression from 0 to below the bound.
    ConstBelow(u8),
    /// As `Offset`, for a 1D texture.
    LineOffset,
    /// To an `atomic<T>`.
    AtomicPointer {
        writes: bool,
    },
    /// To an `atomic<vec2u>`.
    AtomicPairPointer,
    RuntimeArrayPointer,
    /// To something constructible or to an atomic, in the workgroup.
    WorkgroupPointer,
    BufferPointer,
    AccelerationStructure,
    Ray(RayStruct),
    /// To a `ray_query`, which must have `vertex_return` if this does.
    RayQueryPointer {
        vertex_return: bool,
    },
    HitObjectPointer,
    /// Into `ray_payload` or `incoming_ray_payload`.
    PayloadPointer,
    /// A cooperative matrix in this role. With no role it is `M`, one type for all its mentions, whose components are `T`.
    Matrix(Option<MatrixRole>),
    /// To an array of numeric scalars or vectors, in storage or in the workgroup.
    ArrayPointer {
        writes: bool,
    },
    /// To an element of such an array.
    ElementPointer {
        writes: bool,
    },
    /// Result only: the positions of a triangle's vertices.
    Triangle,
    /// Result only: a cooperative matrix that follows from the template list.
    Unnamed,
    /// Result only: what the pointer argument points to, less any `atomic`.
    Loaded,
    /// Result only: the pointer argument, pointing to the template's type.
    View,
    /// Result only.
    Struct(ResultStruct),
    Void,
}

bitflags::bitflags! {
    /// A set of texture types: those with one of its classes and one of its layouts.
    #[derive(Clone, Copy, Debug)]
    pub struct Textures: u16 {
        const FLOAT = 1;
        const INTEGER = 1 << 1;
        const DEPTH = 1 << 2;
        const READABLE_STORAGE = 1 << 3;
        const WRITABLE_STORAGE = 1 << 4;
        const EXTERNAL = 1 << 5;
        const ATOMIC_STORAGE = 1 << 6;

        const D1 = 1 << 8;
        const D2 = 1 << 9;
        const D2_ARRAY = 1 << 10;
        const D3 = 1 << 11;
        const CUBE = 1 << 12;
        const CUBE_ARRAY = 1 << 13;
        const MULTISAMPLED = 1 << 14;
        const BUFFER = 1 << 15;
    }
}

impl Textures {
    pub const CLASSES: Self = Self::from_bits_truncate(0xFF);
    /// Those of true textures.
    pub const LAYOUTS: Self = Self::CLASSES.complement().difference(Self::BUFFER);

    pub fn accepts(self, texture: Texture) -> bool {
        let class = match texture.class {
            TextureClass::Sampled(Scalar::F32) => Self::FLOAT,
            TextureClass::Sampled(_) => Self::INTEGER,
            TextureClass::Depth => Self::DEPTH,
            TextureClass::Storage(_, Access::Read) => Self::READABLE_STORAGE,
            TextureClass::Storage(_, Access::Write) => Self::WRITABLE_STORAGE,
            TextureClass::Storage(_, Access::ReadWrite) => Self::READABLE_STORAGE | Self::WRITABLE_STORAGE,
            TextureClass::Storage(_, Access::Atomic) => {
                Self::READABLE_STORAGE | Self::WRITABLE_STORAGE | Self::ATOMIC_STORAGE
            }
            TextureClass::External => Self::EXTERNAL,
        };
        let layout = match (texture.dimension, texture.arrayed) {
            _ if texture.multisampled => Self::MULTISAMPLED,
            (Dimension::Buffer, _) => Self::BUFFER,
            (Dimension::D1, _) => Self::D1,
            (Dimension::D2, false) => Self::D2,
            (Dimension::D2, true) => Self::D2_ARRAY,
            (Dimension::D3, _) => Self::D3,
            (Dimension::Cube, false) => Self::CUBE,
            (Dimension::Cube, true) => Self::CUBE_ARRAY,
        };
        self.intersects(class) && self.intersects(layout)
    }
}

impl Pattern {
    /// Whether a call may leave this last argument out.
    #[inline]
    pub fn is_optional(self) -> bool {
        matches!(self, Self::Offset | Self::LineOffset)
    }

    /// Whether a parameter of this pattern exists for the texture that the call uses.
    #[inline]
    pub fn applies_to(self, texture: Option<Texture>) -> bool {
        match self {
            Self::Layer => texture.is_none_or(|texture| texture.arrayed),
            Self::Offset => texture.is_none_or(|texture| matches!(texture.dimension, Dimension::D2 | Dimension::D3)),
            _ => true,
        }
    }
}

impl Shape {
    /// The lanes of a shape that follows from the texture alone.
    pub fn lanes_for(self, texture: Texture) -> Option<u8> {
        match self {
            Self::Coordinates => Some(texture.dimension.coordinates()),
            Self::Extents => Some(texture.dimension.extents()),
            Self::Texel => Some(if texture.class == TextureClass::Depth { 1 } else { 4 }),
            _ => None,
        }
    }
}
