//! Image types.

use shc_types::{Access, Dimension, TexelFormat, Texture, TextureClass, TypeId};
use spirv::{Dim, ImageFormat, Op};

use super::ModuleWriter;
use crate::Requirement;
use crate::words::Id;

/// The format, and whether it needs StorageImageExtendedFormats.
fn image_format(format: TexelFormat) -> (ImageFormat, bool) {
    macro_rules! formats {
        (core: $($core:ident $to:ident,)*; extended: $($extended:ident $into:ident,)*) => {
            match format {
                $(TexelFormat::$core => (ImageFormat::$to, false),)*
                $(TexelFormat::$extended => (ImageFormat::$into, true),)*
            }
        };
    }
    formats! {
        core: Rgba8Unorm Rgba8, Bgra8Unorm Rgba8, Rgba8Snorm Rgba8Snorm, Rgba8Uint Rgba8ui, Rgba8Sint Rgba8i,
            Rgba16Uint Rgba16ui, Rgba16Sint Rgba16i, Rgba16Float Rgba16f, R32Uint R32ui, R32Sint R32i, R32Float R32f,
            Rgba32Uint Rgba32ui, Rgba32Sint Rgba32i, Rgba32Float Rgba32f, R64Uint R64ui,;
        extended: Rgba16Unorm Rgba16, Rgba16Snorm Rgba16Snorm, Rg8Unorm Rg8, Rg8Snorm Rg8Snorm, Rg8Uint Rg8ui,
            Rg8Sint Rg8i, Rg16Unorm Rg16, Rg16Snorm Rg16Snorm, Rg16Uint Rg16ui, Rg16Sint Rg16i, Rg16Float Rg16f,
            Rg32Uint Rg32ui, Rg32Sint Rg32i, Rg32Float Rg32f, R8Unorm R8, R8Snorm R8Snorm, R8Uint R8ui, R8Sint R8i,
            R16Unorm R16, R16Snorm R16Snorm, R16Uint R16ui, R16Sint R16i, R16Float R16f, Rgb10a2Unorm Rgb10A2,
            Rgb10a2Uint Rgb10a2ui, Rg11b10Ufloat R11fG11fB10f,
    }
}

impl ModuleWriter<'_> {
    /// An external texture is one plane: a plain 2D texture.
    pub(super) fn image_type(&mut self, texture: Texture) -> Id {
        let storage = match texture.class {
            TextureClass::Storage(TexelFormat::Bgra8Unorm, access) if self.ir.options.bgra_views => {
                self.requirements
                    .extend((access != Access::Read).then_some(Requirement::StorageImageWriteWithoutFormat));
                self.requirements
                    .extend((access != Access::Write).then_some(Requirement::StorageImageReadWithoutFormat));
                Some((ImageFormat::Unknown, false))
            }
            TextureClass::Storage(format, _) => Some(image_format(format)),
            TextureClass::Sampled(_) | TextureClass::Depth | TextureClass::External => None,
        };
        let (dimension, requirement) = match texture.dimension {
            Dimension::D1 if storage.is_some() => (Dim::Dim1D, Some(Requirement::Image1D)),
            Dimension::D1 => (Dim::Dim1D, Some(Requirement::Sampled1D)),
            Dimension::Buffer => (Dim::DimBuffer, Some(Requirement::ImageBuffer)),
            Dimension::D2 => (Dim::Dim2D, None),
            Dimension::D3 => (Dim::Dim3D, None),
            Dimension::Cube => (Dim::DimCube, texture.arrayed.then_some(Requirement::SampledCubeArray)),
        };
        let (format, is_extended) = storage.unwrap_or((ImageFormat::Unknown, false));
        self.requirements.extend(requirement);
        self.requirements.extend(is_extended.then_some(Requirement::StorageImageExtendedFormats));
        self.requirements.extend((format == ImageFormat::R64ui).then_some(Requirement::Int64ImageEXT));
        let channel = self.ty(TypeId::scalar(texture.channel()));
        let [depth, arrayed, multisampled] =
            [texture.class == TextureClass::Depth, texture.arrayed, texture.multisampled].map(u32::from);
        // 1 means used with a sampler, and 2 used as storage.
        let usage = 1 + u32::from(storage.is_some());
        let operands = [channel, dimension as u32, depth, arrayed, multisampled, usage, format as u32];
        self.declare_once(Op::TypeImage, None, &operands)
    }
}
