//! Image types and instructions.

use spirv::{Capability, Dim, ImageFormat, Op, StorageClass};

use super::{arithmetic, capabilities, image_operands};
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{BOOL, Class, FLOAT, INT, Module, NUMBER, Scalar, Stages};

/// The operands of an `OpTypeImage`, less its depth, which nothing depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Image {
    pub sampled_type: u32,
    pub dim: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    /// 1 for use with a sampler, 2 for storage, 0 if that is left to run time.
    pub sampled: u32,
    pub format: ImageFormat,
}

impl Image {
    fn read(operands: &[u32]) -> Option<Self> {
        let &[sampled_type, dim, _depth, arrayed, multisampled, sampled, format, ..] = operands else { return None };
        let (dim, format) = (Dim::from_u32(dim)?, ImageFormat::from_u32(format)?);
        Some(Self { sampled_type, dim, arrayed: arrayed == 1, multisampled: multisampled == 1, sampled, format })
    }

    fn of_type(m: &Module, ty: u32) -> Check<Self> {
        let image = if m.def(ty).op == Op::TypeImage { Self::read(m.operands(ty)) } else { None };
        let Some(image) = image else { fail!("the operand must be an image") };
        Ok(image)
    }

    fn of_sampled_type(m: &Module, ty: u32) -> Check<Self> {
        require!(m.def(ty).op == Op::TypeSampledImage, "the operand must be a sampled image");
        Self::of_type(m, m.def(ty).link)
    }

    /// How many coordinates address one layer.
    pub fn plane(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    /// How many coordinates address a texel without sampling: a cube's face shares one with its layer.
    fn texel_coordinates(&self) -> u32 {
        self.plane() + u32::from(self.arrayed && self.dim != Dim::DimCube)
    }

    pub fn has_levels(&self) -> bool {
        self.dim <= Dim::DimCube
    }

    /// The kind and width of the scalars that its format reads as, unless the format is unknown.
    pub fn format_scalar(&self) -> Option<(Scalar, u32)> {
        use ImageFormat::*;
        Some(match self.format {
            Unknown => return None,
            R64i => (Scalar::SINT, 64),
            R64ui => (Scalar::UINT, 64),
            format if format < Rgba32i => (FLOAT, 32),
            format if format < Rgba32ui => (Scalar::SINT, 32),
            _ => (Scalar::UINT, 32),
        })
    }
}

/// How an instruction reaches texels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    ImplicitLod,
    ExplicitLod,
    Gather,
    Fetch,
    Read,
    Write,
}

pub fn declare_type(m: &Module, i: &Inst) -> Check {
    if i.op == Op::TypeSampledImage {
        let image = Image::of_type(m, i.arg(0))?;
        require!(image.sampled != 2, "a storage image cannot be combined with a sampler", "OpTypeSampledImage-06671");
        require!(m.version < 6 || image.dim != Dim::DimBuffer, "from SPIR-V 1.6, a buffer cannot be a sampled image");
    }
    let Some(image) = Image::read(i.args).filter(|_| i.op == Op::TypeImage) else { return Ok(()) };
    require!(image.dim != Dim::DimTileImageDataEXT, Unsupported: "tile images");
    require!(
        i.arg(2) <= 2 && i.arg(3) <= 1 && i.arg(4) <= 1 && image.sampled <= 2,
        "an image's Depth and Sampled are at most 2, and its Arrayed and MS at most 1"
    );
    let scalar = m.num(image.sampled_type);
    require!(
        scalar.is_scalar(NUMBER) || m.def(image.sampled_type).op == Op::TypeVoid,
        "an image's sampled type must be an integer, a float or void"
    );
    if image.dim == Dim::DimSubpassData {
        require!(image.format == ImageFormat::Unknown, "subpass data must have the Unknown format");
        require!(
            image.sampled == 2 && !image.arrayed,
            "subpass data has Sampled 2 and is not arrayed",
            "OpTypeImage-06214"
        );
    } else if image.multisampled && image.sampled == 2 {
        capabilities::enabled(m, &[Capability::StorageImageMultisample], || "a multisampled storage image".into())?;
    }
    if m.vulkan() {
        require!(
            scalar.width() == 32 || scalar.is(INT) && scalar.width() == 64,
            "an image's sampled type must be a 32-bit float or a 32- or 64-bit integer",
            "OpTypeImage-04656"
        );
        require!(image.sampled != 0, "an image's Sampled must be 1 or 2", "OpTypeImage-04657");
        require!(
            image
                .format_scalar()
                .is_none_or(|(kind, width)| (kind == FLOAT) == scalar.is(FLOAT) && width == scalar.width()),
            "an image's format must match the kind and width of its sampled type",
            "Image-04965"
        );
    }
    Ok(())
}

pub fn sampled_image(m: &mut Module, i: &Inst) -> Check {
    require!(m.def(i.ty).op == Op::TypeSampledImage, "the result type must be a sampled image");
    require!(
        Image::of_type(m, m.type_of(i.arg(0)))? == Image::of_sampled_type(m, i.ty)?,
        "the image must have the result's image type, apart from its Depth"
    );
    require!(m.def(m.type_of(i.arg(1))).op == Op::TypeSampler, "the second operand must be a sampler");
    m.def_mut(i.id).class = Class::SAMPLED_IMAGE;
    Ok(())
}

pub fn image(m: &Module, i: &Inst) -> Check {
    let operand = m.def(m.type_of(i.arg(0)));
    require!(operand.op == Op::TypeSampledImage, "the operand must be a sampled image");
    require!(operand.link == i.ty, "the result type must be the operand's image type");
    Ok(())
}

pub fn texel_pointer(m: &Module, i: &Inst) -> Check {
    use ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
    let Some(result) = m.pointer(i.ty).filter(|pointer| pointer.class == StorageClass::Image) else {
        fail!("the result type must be a pointer into the Image storage class")
    };
    let Some(pointer) = m.pointer(m.type_of(i.arg(0))) else { fail!("the first operand must point to an image") };
    let image = Image::of_type(m, pointer.pointee)?;
    require!(result.pointee == image.sampled_type, "the result must point to the image's sampled type");
    require!(image.dim != Dim::DimSubpassData, "subpass data has no texel pointers");
    require!(
        m.num(i.arg(1)).is_32(INT, image.texel_coordinates()),
        "the coordinate must be one 32-bit integer for each of the image's dimensions"
    );
    require!(m.num(i.arg(2)).is_scalar(INT), "the sample must be an integer scalar");
    require!(
        image.multisampled || m.constant(i.arg(2)) == Some(0),
        "the sample must be 0 unless the image is multisampled"
    );
    require!(
        !m.vulkan() || matches!(image.format, R32f | R32i | R32ui | R64i | R64ui),
        "atomics need an image format of one 32- or 64-bit channel",
        "OpImageTexelPointer-04658"
    );
    Ok(())
}

/// An opcode's access, whether it compares with a depth reference, and whether it is projective.
fn classify(op: Op) -> (Access, bool, bool) {
    use Op::*;
    match op {
        ImageSampleImplicitLod | ImageSparseSampleImplicitLod => (Access::ImplicitLod, false, false),
        ImageSampleExplicitLod | ImageSparseSampleExplicitLod => (Access::ExplicitLod, false, false),
        ImageSampleDrefImplicitLod | ImageSparseSampleDrefImplicitLod => (Access::ImplicitLod, true, false),
        ImageSampleDrefExplicitLod | ImageSparseSampleDrefExplicitLod => (Access::ExplicitLod, true, false),
        ImageSampleProjImplicitLod => (Access::ImplicitLod, false, true),
        ImageSampleProjExplicitLod => (Access::ExplicitLod, false, true),
        ImageSampleProjDrefImplicitLod => (Access::ImplicitLod, true, true),
        ImageSampleProjDrefExplicitLod => (Access::ExplicitLod, true, true),
        ImageGather | ImageSparseGather => (Access::Gather, false, false),
        ImageDrefGather | ImageSparseDrefGather => (Access::Gather, true, false),
        ImageFetch | ImageSparseFetch => (Access::Fetch, false, false),
        ImageRead | ImageSparseRead => (Access::Read, false, false),
        _ => (Access::Write, false, false),
    }
}

/// An instruction that samples, gathers, fetches, reads or writes.
pub fn access(m: &mut Module, i: &Inst) -> Check {
    let (access, compares, projects) = classify(i.op);
    let samples = matches!(access, Access::ImplicitLod | Access::ExplicitLod | Access::Gather);
    let ty = m.type_of(i.arg(0));
    let image = if samples { Image::of_sampled_type(m, ty)? } else { Image::of_type(m, ty)? };
    let texel = texel_type(m, i, &image, access, compares)?;
    coordinate(m, i.arg(1), &image, access, projects)?;
    require!(!samples || !image.multisampled, "a multisampled image cannot be sampled");
    require!(
        !projects || !image.arrayed && matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimRect),
        "projective sampling needs a 1D, 2D, 3D or Rect image that is not arrayed"
    );
    if compares {
        require!(m.num(i.arg(2)).is_32(FLOAT, 1), "the depth reference must be a 32-bit float");
        require!(!m.vulkan() || image.dim != Dim::Dim3D, "a 3D image has no depth comparison", "OpImage-04777");
    }
    match access {
        Access::ImplicitLod => arithmetic::needs_derivatives(m, i),
        Access::ExplicitLod => {}
        Access::Gather => {
            require!(
                matches!(image.dim, Dim::Dim2D | Dim::DimCube | Dim::DimRect),
                "only a 2D, Cube or Rect image can be gathered"
            );
            if !compares {
                require!(m.num(i.arg(2)).is_32(INT, 1), "the component must be a 32-bit integer");
                require!(
                    !m.vulkan() || m.def(i.arg(2)).is_constant(),
                    "the component must be a constant",
                    "OpImageGather-04664"
                );
            }
        }
        Access::Fetch => {
            require!(image.sampled == 1 && image.dim != Dim::DimCube, "a fetch needs a sampled image other than a cube")
        }
        Access::Read | Access::Write => storage(m, i, &image, access)?,
    }
    let has_third = compares || matches!(access, Access::Gather | Access::Write);
    image_operands::check(m, i, &image, access, texel, i.args_from(2 + usize::from(has_third)))
}

fn texel_type(m: &Module, i: &Inst, image: &Image, access: Access, compares: bool) -> Check<u32> {
    let ty = if access == Access::Write {
        m.type_of(i.arg(2))
    } else if i.op >= Op::ImageSparseSampleImplicitLod {
        match *m.members(i.ty) {
            [code, texel] if m.num(code).is_scalar(INT) => texel,
            _ => fail!("a sparse result must be a structure of an integer and a texel"),
        }
    } else {
        i.ty
    };
    let texel = m.num(ty);
    require!(
        texel.is(NUMBER) && (m.component(ty) == image.sampled_type || m.def(image.sampled_type).op == Op::TypeVoid),
        "the texel's components must be of the image's sampled type"
    );
    match access {
        Access::Write => {}
        Access::Read => {
            require!(!m.vulkan() || texel.count() == 4, "the texel read must have four components", "Result-04780")
        }
        Access::ImplicitLod | Access::ExplicitLod if compares => {
            require!(texel.count() == 1, "a comparison yields a scalar")
        }
        _ => require!(texel.count() == 4, "the texel must have four components"),
    }
    Ok(ty)
}

fn coordinate(m: &Module, id: u32, image: &Image, access: Access, projects: bool) -> Check {
    let num = m.num(id);
    let kinds = match access {
        Access::Fetch => INT,
        Access::Read | Access::Write if m.has(Capability::Shader) => INT,
        Access::ImplicitLod | Access::Gather => FLOAT,
        _ if m.has(Capability::Shader) => FLOAT,
        _ => NUMBER,
    };
    if !num.is(kinds) {
        return arithmetic::wrong_kind("the coordinate", kinds);
    }
    require!(num.width() == 32, "the coordinate's components must be 32 bits wide");
    let needed = match access {
        Access::Read | Access::Write => image.texel_coordinates(),
        _ => image.plane() + u32::from(image.arrayed) + u32::from(projects),
    };
    require!(num.count() >= needed, "the coordinate has too few components for the image");
    if image.dim == Dim::DimSubpassData {
        let op = m.def(id).op;
        require!(
            op == Op::ConstantNull
                || op == Op::ConstantComposite && m.operands(id).iter().all(|&x| m.constant(x) == Some(0)),
            "subpass data must be read at the constant (0, 0)",
            "SubpassData-04660"
        );
    }
    Ok(())
}

fn storage(m: &mut Module, i: &Inst, image: &Image, access: Access) -> Check {
    require!(image.sampled != 1, "an image meant for sampling cannot be read or written");
    if image.dim == Dim::DimSubpassData {
        require!(i.op == Op::ImageRead, "subpass data can only be read, with OpImageRead");
        m.restrict(i.at, Stages::FRAGMENT, rule!("only fragment shaders can read subpass data"));
        return Ok(());
    }
    let unknown_format = m.vulkan() && image.format == ImageFormat::Unknown;
    let is_storage = image.sampled == 2;
    let needs = [
        (is_storage && image.dim == Dim::Dim1D, Capability::Image1D),
        (is_storage && image.dim == Dim::DimRect, Capability::ImageRect),
        (is_storage && image.dim == Dim::DimBuffer, Capability::ImageBuffer),
        (is_storage && image.dim == Dim::DimCube && image.arrayed, Capability::ImageCubeArray),
        (is_storage && image.multisampled && image.arrayed, Capability::ImageMSArray),
        (unknown_format && access == Access::Read, Capability::StorageImageReadWithoutFormat),
        (unknown_format && access == Access::Write, Capability::StorageImageWriteWithoutFormat),
    ];
    let mut needed = needs.iter().filter(|(applies, _)| *applies);
    needed
        .try_for_each(|&(_, capability)| capabilities::enabled(m, &[capability], || "this access to this image".into()))
}

/// A query of an image's size, levels or samples.
pub fn query(m: &Module, i: &Inst) -> Check {
    let (image, result) = (Image::of_type(m, m.type_of(i.arg(0)))?, m.num(i.ty));
    let extents = image.plane() - u32::from(image.dim == Dim::DimCube) + u32::from(image.arrayed);
    let count = if matches!(i.op, Op::ImageQuerySize | Op::ImageQuerySizeLod) { extents } else { 1 };
    if !result.is(INT) || result.count() != count {
        fail_with!(Invalid, "for this image, the result must be {count} integer component(s)");
    }
    match i.op {
        Op::ImageQuerySamples => {
            require!(image.dim == Dim::Dim2D && image.multisampled, "only a multisampled 2D image has a sample count")
        }
        Op::ImageQuerySize => require!(
            image.dim != Dim::DimSubpassData && (!image.has_levels() || image.multisampled || image.sampled != 1),
            "this image has no size without a level"
        ),
        _ => {
            require!(image.has_levels(), "only 1D, 2D, 3D and Cube images have levels");
            require!(!m.vulkan() || image.sampled == 1, "a storage image has no levels", "OpImageQuerySizeLod-04659");
            if i.op == Op::ImageQuerySizeLod {
                require!(!image.multisampled, "a multisampled image has no levels");
                require!(m.num(i.arg(1)).is_32(INT, 1), "the level must be a 32-bit integer");
            }
        }
    }
    Ok(())
}

pub fn query_lod(m: &mut Module, i: &Inst) -> Check {
    let image = Image::of_sampled_type(m, m.type_of(i.arg(0)))?;
    require!(m.num(i.ty).is(FLOAT) && m.num(i.ty).count() == 2, "the result type must be a vector of two floats");
    require!(image.has_levels(), "only 1D, 2D, 3D and Cube images have levels");
    coordinate(m, i.arg(1), &Image { arrayed: false, ..image }, Access::ImplicitLod, false)?;
    arithmetic::needs_derivatives(m, i);
    Ok(())
}

pub fn texels_resident(m: &Module, i: &Inst) -> Check {
    require!(m.num(i.ty).is_scalar(BOOL), "the result type must be bool");
    require!(m.num(i.arg(0)).is_scalar(INT), "the residency code must be an integer scalar");
    Ok(())
}
