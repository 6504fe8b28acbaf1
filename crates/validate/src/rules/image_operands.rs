//! The optional operands of image instructions.

use spirv::{Dim, ImageOperands as Mask};

use super::images::{Access, Image};
use super::scopes;
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{FLOAT, INT, Module, Scalar, UINT};

const OFFSETS: Mask = Mask::CONST_OFFSET.union(Mask::OFFSET).union(Mask::CONST_OFFSETS).union(Mask::OFFSETS);

/// `words` are the mask and its operands, or none.
pub fn check(m: &mut Module, i: &Inst, image: &Image, access: Access, texel: u32, mut words: &[u32]) -> Check {
    let mut next = || words.split_off_first().copied().unwrap_or(0);
    let mask = Mask::from_bits_truncate(next());
    require!(image.multisampled == mask.contains(Mask::SAMPLE), "Sample is for all multisampled images, and no others");
    require!(
        access != Access::ExplicitLod || mask.contains(Mask::LOD) != mask.contains(Mask::GRAD),
        "an explicit level of detail needs either Lod or Grad"
    );
    require!((mask & OFFSETS).bits().count_ones() <= 1, "an image instruction takes at most one kind of offset");
    require!(!mask.intersects(OFFSETS) || image.dim != Dim::DimCube, "a cube image takes no offset");
    require!(
        !mask.intersects(OFFSETS) || !m.vulkan() || image.sampled == 1,
        "a storage image takes no offset",
        "Offset-04865"
    );
    require!(
        !mask.intersects(Mask::BIAS | Mask::LOD | Mask::MIN_LOD) || image.has_levels() && !image.multisampled,
        "this image has no levels of detail"
    );
    signedness(m, image, access, texel, mask)?;

    if mask.contains(Mask::BIAS) {
        require!(access == Access::ImplicitLod, "Bias is only for sampling with an implicit level of detail");
        require!(m.num(next()).is_32(FLOAT, 1), "Bias must be a 32-bit float");
    }
    if mask.contains(Mask::LOD) {
        match access {
            Access::ExplicitLod => require!(m.num(next()).is_32(FLOAT, 1), "when sampling, Lod must be a 32-bit float"),
            Access::Fetch => require!(m.num(next()).is_32(INT, 1), "when fetching, Lod must be a 32-bit integer"),
            _ => fail!("Lod is only for fetching, and for sampling with an explicit level of detail"),
        }
    }
    if mask.contains(Mask::GRAD) {
        require!(access == Access::ExplicitLod, "Grad is only for sampling with an explicit level of detail");
        require!(
            [next(), next()].iter().all(|&gradient| m.num(gradient).is_32(FLOAT, image.plane())),
            "each gradient must be one 32-bit float for each of the image's dimensions"
        );
    }
    if mask.intersects(OFFSETS.difference(Mask::OFFSETS)) {
        offset(m, image, access, mask, next())?;
    }
    if mask.contains(Mask::SAMPLE) {
        require!(m.num(next()).is_32(INT, 1), "Sample must be a 32-bit integer");
    }
    if mask.contains(Mask::MIN_LOD) {
        require!(access == Access::ImplicitLod || mask.contains(Mask::GRAD), "MinLod needs an implicit level or Grad");
        require!(m.num(next()).is_32(FLOAT, 1), "MinLod must be a 32-bit float");
    }
    for (bit, only_for) in [(Mask::MAKE_TEXEL_AVAILABLE, Access::Write), (Mask::MAKE_TEXEL_VISIBLE, Access::Read)] {
        if mask.contains(bit) {
            require!(access == only_for, "only a write makes a texel available, and only a read makes one visible");
            require!(
                mask.contains(Mask::NON_PRIVATE_TEXEL),
                "making a texel available or visible needs NonPrivateTexel"
            );
            scopes::memory(m, i.site(), next())?;
        }
    }
    if mask.contains(Mask::OFFSETS) {
        offset(m, image, access, mask, next())?;
    }
    Ok(())
}

fn offset(m: &Module, image: &Image, access: Access, mask: Mask, id: u32) -> Check {
    let def = m.def(id);
    require!(
        def.is_constant() || !mask.intersects(Mask::CONST_OFFSET | Mask::CONST_OFFSETS),
        "ConstOffset and ConstOffsets must be constants"
    );
    if mask.intersects(Mask::CONST_OFFSETS | Mask::OFFSETS) {
        require!(access == Access::Gather, "an array of offsets is only for gathering");
        require!(
            m.array_length(def.ty) == Some(4) && m.num(m.element(def.ty)).is_32(INT, 2),
            "the offsets must be an array of four pairs of 32-bit integers"
        );
        return Ok(());
    }
    require!(
        def.num.is_32(INT, image.plane()),
        "the offset must be one 32-bit integer for each of the image's dimensions"
    );
    require!(
        !m.vulkan() || access == Access::Gather || !mask.contains(Mask::OFFSET),
        "Offset is only for gathering",
        in "RuntimeSpirv",
        "Offset-10213"
    );
    Ok(())
}

fn signedness(m: &Module, image: &Image, access: Access, texel: u32, mask: Mask) -> Check {
    let texel = m.num(texel);
    let kind = match (mask.contains(Mask::SIGN_EXTEND), mask.contains(Mask::ZERO_EXTEND)) {
        (false, false) => texel.kind(),
        (true, false) if texel.is(INT) => Scalar::SINT,
        (false, true) if texel.is(if access == Access::Write { INT } else { UINT }) => UINT,
        _ => fail!("SignExtend needs an integer texel and ZeroExtend an unsigned one, and they exclude each other"),
    };
    require!(
        !m.vulkan() || image.format_scalar().is_none_or(|(format, _)| format == kind),
        "the access must have the signedness of the image's format",
        "Image-04965"
    );
    Ok(())
}
