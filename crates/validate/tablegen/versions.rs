//! The minor version in which each opcode and enumerant became core, which rspirv's grammar leaves out.

use rspirv::grammar::OperandKind as Kind;
use rspirv::spirv::{BuiltIn, Capability, Op};

/// Stands for the version of something that always needs its extension.
pub const NEVER: u8 = u8::MAX;

const PROMOTED_EXTENSIONS: &[(&str, u8)] = &[
    ("SPV_KHR_16bit_storage", 3),
    ("SPV_KHR_device_group", 3),
    ("SPV_KHR_multiview", 3),
    ("SPV_KHR_shader_draw_parameters", 3),
    ("SPV_KHR_storage_buffer_storage_class", 3),
    ("SPV_KHR_variable_pointers", 3),
    ("SPV_GOOGLE_hlsl_functionality1", 4),
    ("SPV_KHR_float_controls", 4),
    ("SPV_KHR_no_integer_wrap_decoration", 4),
    ("SPV_EXT_descriptor_indexing", 5),
    ("SPV_KHR_8bit_storage", 5),
    ("SPV_KHR_physical_storage_buffer", 5),
    ("SPV_KHR_vulkan_memory_model", 5),
    ("SPV_EXT_demote_to_helper_invocation", 6),
    ("SPV_KHR_integer_dot_product", 6),
    ("SPV_KHR_terminate_invocation", 6),
];

const fn span(first: u32, last: u32) -> std::ops::RangeInclusive<u32> {
    first..=last
}

/// Runs of enumerants whose version does not follow from an extension.
const ENUMERANTS: &[(Kind, std::ops::RangeInclusive<u32>, u8)] = {
    use rspirv::spirv::{Decoration as D, ExecutionMode as M, ImageOperands as I, LoopControl as L};
    use {BuiltIn as B, Capability as C};
    &[
        (Kind::Capability, span(C::Groups as u32, C::Groups as u32), 0),
        (Kind::Capability, span(C::SubgroupDispatch as u32, C::PipeStorage as u32), 1),
        (Kind::Capability, span(C::GroupNonUniform as u32, C::GroupNonUniformQuad as u32), 3),
        (Kind::Capability, span(C::ShaderLayer as u32, C::ShaderViewportIndex as u32), 5),
        (Kind::Capability, span(C::UniformDecoration as u32, C::UniformDecoration as u32), 6),
        (Kind::ExecutionMode, span(M::Initializer as u32, M::SubgroupsPerWorkgroup as u32), 1),
        (Kind::ExecutionMode, span(M::SubgroupsPerWorkgroupId as u32, M::LocalSizeHintId as u32), 2),
        (Kind::Decoration, span(D::UniformId as u32, D::UniformId as u32), 4),
        (Kind::Decoration, span(D::MaxByteOffset as u32, D::MaxByteOffset as u32), 1),
        (Kind::Decoration, span(D::AlignmentId as u32, D::MaxByteOffsetId as u32), 2),
        (Kind::BuiltIn, span(B::SubgroupEqMask as u32, B::SubgroupLtMask as u32), 3),
        (Kind::ImageOperands, span(I::SIGN_EXTEND.bits(), I::ZERO_EXTEND.bits()), 4),
        (Kind::ImageOperands, span(I::NONTEMPORAL.bits(), I::NONTEMPORAL.bits()), 6),
        (Kind::LoopControl, span(L::DEPENDENCY_INFINITE.bits(), L::DEPENDENCY_LENGTH.bits()), 1),
        (Kind::LoopControl, span(L::MIN_ITERATIONS.bits(), L::PARTIAL_COUNT.bits()), 4),
    ]
};

fn of_extensions(extensions: &[&str]) -> u8 {
    if extensions.is_empty() {
        return 0;
    }
    PROMOTED_EXTENSIONS.iter().find(|(name, _)| extensions.contains(name)).map_or(NEVER, |&(_, version)| version)
}

pub fn of_enumerant(kind: Kind, value: u32, extensions: &[&str]) -> u8 {
    let listed = ENUMERANTS.iter().find(|(listed, values, _)| *listed == kind && values.contains(&value));
    listed.map_or_else(|| of_extensions(extensions), |&(_, _, version)| version)
}

pub fn of_opcode(op: Op, extensions: &[&str]) -> u8 {
    match op {
        Op::ModuleProcessed => 1,
        Op::ExecutionModeId | Op::DecorateId => 2,
        Op::CopyLogical | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => 4,
        _ => of_extensions(extensions),
    }
}
