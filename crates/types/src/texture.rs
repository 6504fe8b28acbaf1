//! Texture types and texel formats.

use crate::{Access, Scalar, spelled};

spelled! {
    pub enum Dimension {
        D1 = "1d",
        D2 = "2d",
        D3 = "3d",
        Cube = "cube",
        /// A `texel_buffer`, whose class is always storage.
        Buffer = "buffer",
    }
}

impl Dimension {
    /// The components of a coordinate, without the array layer.
    pub const fn coordinates(self) -> u8 {
        match self {
            Self::D1 | Self::Buffer => 1,
            Self::D2 => 2,
            Self::D3 | Self::Cube => 3,
        }
    }

    /// The components of a size, without the layer count.
    pub const fn extents(self) -> u8 {
        if matches!(self, Self::Cube) { 2 } else { self.coordinates() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureClass {
    Sampled(Scalar),
    Depth,
    Storage(TexelFormat, Access),
    External,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub class: TextureClass,
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
}

impl Texture {
    /// The type of a texel's channels in the shader.
    pub fn channel(self) -> Scalar {
        match self.class {
            TextureClass::Sampled(scalar) => scalar,
            TextureClass::Storage(format, _) => format.channel(),
            TextureClass::Depth | TextureClass::External => Scalar::F32,
        }
    }
}

macro_rules! texel_formats {
    ($($variant:ident $name:literal $channel:ident;)*) => {
        spelled! {
            pub enum TexelFormat { $($variant = $name,)* }
        }

        impl TexelFormat {
            /// The type of a channel in the shader.
            pub const fn channel(self) -> Scalar {
                match self { $(Self::$variant => Scalar::$channel,)* }
            }
        }
    };
}

texel_formats! {
    Rgba8Unorm    "rgba8unorm"    F32;
    Rgba8Snorm    "rgba8snorm"    F32;
    Rgba8Uint     "rgba8uint"     U32;
    Rgba8Sint     "rgba8sint"     I32;
    Rgba16Unorm   "rgba16unorm"   F32;
    Rgba16Snorm   "rgba16snorm"   F32;
    Rgba16Uint    "rgba16uint"    U32;
    Rgba16Sint    "rgba16sint"    I32;
    Rgba16Float   "rgba16float"   F32;
    Rg8Unorm      "rg8unorm"      F32;
    Rg8Snorm      "rg8snorm"      F32;
    Rg8Uint       "rg8uint"       U32;
    Rg8Sint       "rg8sint"       I32;
    Rg16Unorm     "rg16unorm"     F32;
    Rg16Snorm     "rg16snorm"     F32;
    Rg16Uint      "rg16uint"      U32;
    Rg16Sint      "rg16sint"      I32;
    Rg16Float     "rg16float"     F32;
    R32Uint       "r32uint"       U32;
    R32Sint       "r32sint"       I32;
    R32Float      "r32float"      F32;
    Rg32Uint      "rg32uint"      U32;
    Rg32Sint      "rg32sint"      I32;
    Rg32Float     "rg32float"     F32;
    Rgba32Uint    "rgba32uint"    U32;
    Rgba32Sint    "rgba32sint"    I32;
    Rgba32Float   "rgba32float"   F32;
    Bgra8Unorm    "bgra8unorm"    F32;
    R8Unorm       "r8unorm"       F32;
    R8Snorm       "r8snorm"       F32;
    R8Uint        "r8uint"        U32;
    R8Sint        "r8sint"        I32;
    R16Unorm      "r16unorm"      F32;
    R16Snorm      "r16snorm"      F32;
    R16Uint       "r16uint"       U32;
    R16Sint       "r16sint"       I32;
    R16Float      "r16float"      F32;
    Rgb10a2Unorm  "rgb10a2unorm"  F32;
    Rgb10a2Uint   "rgb10a2uint"   U32;
    Rg11b10Ufloat "rg11b10ufloat" F32;
    R64Uint       "r64uint"       U64;
}
