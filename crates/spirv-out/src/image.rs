//! Image types and instructions.

use rspirv::spirv::{Capability, Dim, ImageFormat, ImageOperands, Op};
use shc_ir::{Kind, Level, Value};
use shc_types::{Dimension, TexelFormat, Texture, TextureClass, Type, TypeId};

use crate::Writer;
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
            Rgba32Uint Rgba32ui, Rgba32Sint Rgba32i, Rgba32Float Rgba32f,;
        extended: Rgba16Unorm Rgba16, Rgba16Snorm Rgba16Snorm, Rg8Unorm Rg8, Rg8Snorm Rg8Snorm, Rg8Uint Rg8ui,
            Rg8Sint Rg8i, Rg16Unorm Rg16, Rg16Snorm Rg16Snorm, Rg16Uint Rg16ui, Rg16Sint Rg16i, Rg16Float Rg16f,
            Rg32Uint Rg32ui, Rg32Sint Rg32i, Rg32Float Rg32f, R8Unorm R8, R8Snorm R8Snorm, R8Uint R8ui, R8Sint R8i,
            R16Unorm R16, R16Snorm R16Snorm, R16Uint R16ui, R16Sint R16i, R16Float R16f, Rgb10a2Unorm Rgb10A2,
            Rgb10a2Uint Rgb10a2ui, Rg11b10Ufloat R11fG11fB10f,
    }
}

impl Writer<'_> {
    /// An external texture is one plane: a plain 2D texture.
    pub(crate) fn image_type(&mut self, texture: Texture) -> Id {
        let storage =
            if let TextureClass::Storage(format, _) = texture.class { Some(image_format(format)) } else { None };
        let (dimension, capability) = match texture.dimension {
            Dimension::D1 if storage.is_some() => (Dim::Dim1D, Some(Capability::Image1D)),
            Dimension::D1 => (Dim::Dim1D, Some(Capability::Sampled1D)),
            Dimension::D2 => (Dim::Dim2D, None),
            Dimension::D3 => (Dim::Dim3D, None),
            Dimension::Cube => (Dim::DimCube, texture.arrayed.then_some(Capability::SampledCubeArray)),
        };
        let (format, is_extended) = storage.unwrap_or((ImageFormat::Unknown, false));
        let extended = is_extended.then_some(Capability::StorageImageExtendedFormats);
        capability.into_iter().chain(extended).for_each(|capability| self.require(capability));
        let channel = self.ty(TypeId::scalar(texture.channel()));
        let [depth, arrayed, multisampled] =
            [texture.class == TextureClass::Depth, texture.arrayed, texture.multisampled].map(u32::from);
        let usage = 1 + u32::from(storage.is_some());
        self.shared_type(
            Op::TypeImage,
            &[channel, dimension as u32, depth, arrayed, multisampled, usage, format as u32],
        )
    }

    /// Writes an instruction whose `required` operands are followed by the `optional` ones that `mask` names.
    fn with_mask(
        &mut self,
        op: Op,
        ty: TypeId,
        image: Id,
        required: &[Value],
        mask: ImageOperands,
        optional: &[Value],
    ) -> Id {
        let (ty, id) = (self.ty(ty), self.id());
        let start = self.f.code.begin(op, [ty, id, image]);
        self.operands(required);
        self.f.code.words.extend((!mask.is_empty()).then_some(mask.bits()));
        self.operands(optional);
        self.f.code.end(start);
        id
    }

    /// A sample or a gather. SPIR-V wants the texture and sampler combined in the block that uses them.
    pub(crate) fn sample(&mut self, kind: Kind, ty: TypeId, args: &[Value]) -> Id {
        let image = self.ty(self.type_of(args[0]));
        let (combined_type, combined) = (self.shared_type(Op::TypeSampledImage, &[image]), self.id());
        let operands = [combined_type, combined, self.operand(args[0]), self.operand(args[1])];
        self.f.code.op(Op::SampledImage, operands);
        self.combine_variation(combined, &args[..2]);

        let (op, level, required) = match kind {
            Kind::Sample { level: level @ (Level::Implicit | Level::Bias), compare } => match compare {
                true => (Op::ImageSampleDrefImplicitLod, level, 2),
                false => (Op::ImageSampleImplicitLod, level, 1),
            },
            Kind::Sample { level, compare: true } => (Op::ImageSampleDrefExplicitLod, level, 2),
            Kind::Sample { level, compare: false } => (Op::ImageSampleExplicitLod, level, 1),
            Kind::Gather { compare: true } => (Op::ImageDrefGather, Level::Implicit, 2),
            _ => (Op::ImageGather, Level::Implicit, 2),
        };
        let (mut mask, level_operands) = match level {
            Level::Implicit => (ImageOperands::NONE, 0),
            Level::Bias => (ImageOperands::BIAS, 1),
            Level::Explicit => (ImageOperands::LOD, 1),
            Level::Gradient => (ImageOperands::GRAD, 2),
        };
        let (required, optional) = args[2..].split_at(required);
        mask.set(ImageOperands::CONST_OFFSET, optional.len() > level_operands);
        self.with_mask(op, ty, combined, required, mask, optional)
    }

    /// An instruction on a texture without a sampler.
    pub(crate) fn image_access(&mut self, kind: Kind, ty: TypeId, args: &[Value]) -> Id {
        let query = match (kind, args.len()) {
            (Kind::TexelStore, _) => {
                let operands = [0, 1, 2].map(|position| self.operand(args[position]));
                return self.effect(Op::ImageWrite, &operands);
            }
            (Kind::TexelLoad, 2) => return self.plain(Op::ImageRead, ty, args),
            (Kind::TexelLoad, _) => {
                let texture = self.module.store.ty(self.type_of(args[0]));
                let is_multisampled = matches!(texture, Type::Texture(Texture { multisampled: true, .. }));
                let mask = if is_multisampled { ImageOperands::SAMPLE } else { ImageOperands::LOD };
                let image = self.operand(args[0]);
                return self.with_mask(Op::ImageFetch, ty, image, &args[1..2], mask, &args[2..]);
            }
            (Kind::TextureSize, 1) => Op::ImageQuerySize,
            (Kind::TextureSize, _) => Op::ImageQuerySizeLod,
            (Kind::TextureLevels, _) => Op::ImageQueryLevels,
            _ => Op::ImageQuerySamples,
        };
        self.require(Capability::ImageQuery);
        self.plain(query, ty, args)
    }
}
