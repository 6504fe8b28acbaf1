//! The Vulkan features and extensions that an emitted module needs.

use std::collections::BTreeSet;

use rspirv::spirv::{Capability, Op, StorageClass};

use super::{Access, EntryPoint, Requirements, Stage};
use crate::Target::{self, Vulkan1_2, Vulkan1_3};
use crate::{Options, spirv};

/// A feature, the extension that brings it, and the version that has it without that extension.
type Need = (&'static str, Option<&'static str>, Option<Target>);

const fn core(feature: &'static str) -> Need {
    (feature, None, None)
}

const fn promoted(feature: &'static str, extension: &'static str, version: Target) -> Need {
    (feature, Some(extension), Some(version))
}

const fn indexing(feature: &'static str) -> Need {
    promoted(feature, "VK_EXT_descriptor_indexing", Vulkan1_2)
}

/// Any other capability that shc declares is part of Vulkan 1.1.
#[rustfmt::skip]
const FEATURES: &[(Capability, Need)] = &[
    (Capability::ClipDistance, core("shaderClipDistance")),
    (Capability::Geometry, core("geometryShader")),
    (Capability::SampleRateShading, core("sampleRateShading")),
    (Capability::SampledCubeArray, core("imageCubeArray")),
    (Capability::ImageCubeArray, core("imageCubeArray")),
    (Capability::ImageGatherExtended, core("shaderImageGatherExtended")),
    (Capability::StorageImageExtendedFormats, core("shaderStorageImageExtendedFormats")),
    (Capability::StorageImageReadWithoutFormat, core("shaderStorageImageReadWithoutFormat")),
    (Capability::StorageImageWriteWithoutFormat, core("shaderStorageImageWriteWithoutFormat")),
    (Capability::DrawParameters, core("shaderDrawParameters")),
    (Capability::Int16, core("shaderInt16")),
    (Capability::Int64, core("shaderInt64")),
    (Capability::StorageBuffer16BitAccess, core("storageBuffer16BitAccess")),
    (Capability::UniformAndStorageBuffer16BitAccess, core("uniformAndStorageBuffer16BitAccess")),
    (Capability::StoragePushConstant16, core("storagePushConstant16")),
    (Capability::StorageInputOutput16, core("storageInputOutput16")),
    (Capability::UniformBufferArrayDynamicIndexing, core("shaderUniformBufferArrayDynamicIndexing")),
    (Capability::SampledImageArrayDynamicIndexing, core("shaderSampledImageArrayDynamicIndexing")),
    (Capability::StorageBufferArrayDynamicIndexing, core("shaderStorageBufferArrayDynamicIndexing")),
    (Capability::StorageImageArrayDynamicIndexing, core("shaderStorageImageArrayDynamicIndexing")),
    (Capability::RuntimeDescriptorArray, indexing("runtimeDescriptorArray")),
    (Capability::UniformBufferArrayNonUniformIndexing, indexing("shaderUniformBufferArrayNonUniformIndexing")),
    (Capability::SampledImageArrayNonUniformIndexing, indexing("shaderSampledImageArrayNonUniformIndexing")),
    (Capability::StorageBufferArrayNonUniformIndexing, indexing("shaderStorageBufferArrayNonUniformIndexing")),
    (Capability::StorageImageArrayNonUniformIndexing, indexing("shaderStorageImageArrayNonUniformIndexing")),
    (Capability::Float16, promoted("shaderFloat16", "VK_KHR_shader_float16_int8", Vulkan1_2)),
    (Capability::Int8, promoted("shaderInt8", "VK_KHR_shader_float16_int8", Vulkan1_2)),
    (Capability::DemoteToHelperInvocation,
        promoted("shaderDemoteToHelperInvocation", "VK_EXT_shader_demote_to_helper_invocation", Vulkan1_3)),
    (Capability::DotProduct, promoted("shaderIntegerDotProduct", "VK_KHR_shader_integer_dot_product", Vulkan1_3)),
    (Capability::IntegerFunctions2INTEL, ("shaderIntegerFunctions2", Some("VK_INTEL_shader_integer_functions2"), None)),
];

/// SPIR-V extensions that a module can use without any feature, with Vulkan's name and the version that has each.
const EXTENSIONS: &[(&str, &str, Target)] = &[
    ("SPV_EXT_descriptor_indexing", "VK_EXT_descriptor_indexing", Vulkan1_2),
    ("SPV_KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info", Vulkan1_3),
];

const SUBGROUP_OPERATIONS: &[(Capability, &str)] = &[
    (Capability::GroupNonUniform, "BASIC"),
    (Capability::GroupNonUniformVote, "VOTE"),
    (Capability::GroupNonUniformArithmetic, "ARITHMETIC"),
    (Capability::GroupNonUniformBallot, "BALLOT"),
    (Capability::GroupNonUniformShuffle, "SHUFFLE"),
    (Capability::GroupNonUniformShuffleRelative, "SHUFFLE_RELATIVE"),
    (Capability::GroupNonUniformQuad, "QUAD"),
];

const SUBGROUP_SIZE: Need = promoted("subgroupSizeControl", "VK_EXT_subgroup_size_control", Vulkan1_3);
const FULL_SUBGROUPS: Need = promoted("computeFullSubgroups", "VK_EXT_subgroup_size_control", Vulkan1_3);
const STANDARD_LAYOUT: Need =
    promoted("uniformBufferStandardLayout", "VK_KHR_uniform_buffer_standard_layout", Vulkan1_2);
const SUBGROUP_F16: Need = promoted("shaderSubgroupExtendedTypes", "VK_KHR_shader_subgroup_extended_types", Vulkan1_2);
const LOCAL_SIZE_ID: Need = promoted("maintenance4", "VK_KHR_maintenance4", Vulkan1_3);
const ZERO_WORKGROUP: Need =
    promoted("shaderZeroInitializeWorkgroupMemory", "VK_KHR_zero_initialize_workgroup_memory", Vulkan1_3);

pub(crate) fn requirements(
    module: &shc_spirv_out::Output,
    entry_points: &[EntryPoint],
    options: &Options,
) -> Requirements {
    let declared = |capability: &Capability| module.capabilities.contains(capability);
    let mut needs: Vec<_> =
        FEATURES.iter().filter(|(capability, _)| declared(capability)).map(|&(_, need)| need).collect();
    needs.extend(entry_points.iter().flat_map(interface_needs));
    needs.extend(instruction_needs(&module.words));
    if options.code.bounds_checks && options.code.robust_buffer_access2 {
        needs.extend([core("robustBufferAccess"), ("robustBufferAccess2", Some("VK_EXT_robustness2"), None)]);
    }
    if options.code.bounds_checks && options.code.robust_image_access2 {
        needs.push(("robustImageAccess2", Some("VK_EXT_robustness2"), None));
    }
    // The feature is needed only if the module is invalid without it.
    if options.code.uniform_buffer_standard_layout && spirv::validate(&module.words, options.target).is_err() {
        needs.push(STANDARD_LAYOUT);
    }
    let mut extensions: BTreeSet<_> = needs
        .iter()
        .filter(|(.., version)| version.is_none_or(|version| options.target < version))
        .filter_map(|&(_, extension, _)| extension)
        .collect();
    let used =
        EXTENSIONS.iter().filter(|(name, _, version)| module.extensions.contains(name) && options.target < *version);
    extensions.extend(used.map(|&(_, extension, _)| extension));
    // Each subgroup capability implies the basic one.
    let any_subgroup = SUBGROUP_OPERATIONS.iter().any(|(capability, _)| declared(capability));
    let operations = SUBGROUP_OPERATIONS
        .iter()
        .filter(|&&(capability, name)| declared(&capability) || (any_subgroup && name == "BASIC"));
    Requirements {
        features: sorted(needs.iter().map(|&(feature, ..)| feature.to_owned())),
        extensions: sorted(extensions.into_iter().map(str::to_owned)),
        subgroup_operations: sorted(operations.map(|(_, name)| format!("VK_SUBGROUP_FEATURE_{name}_BIT"))),
    }
}

fn sorted(names: impl Iterator<Item = String>) -> Vec<String> {
    BTreeSet::from_iter(names).into_iter().collect()
}

fn interface_needs(entry_point: &EntryPoint) -> impl Iterator<Item = Need> {
    let writes = entry_point.bindings.iter().any(|binding| binding.access != Access::Read);
    let needs = [
        (entry_point.stage == Stage::Fragment && writes, core("fragmentStoresAndAtomics")),
        (entry_point.outputs.iter().any(|output| output.blend_src.is_some()), core("dualSrcBlend")),
        (!entry_point.stage_flags.is_empty(), SUBGROUP_SIZE),
        (entry_point.has_flag(super::REQUIRE_FULL_SUBGROUPS), FULL_SUBGROUPS),
    ];
    needs.into_iter().filter_map(|(needed, need)| needed.then_some(need))
}

/// What Vulkan asks a feature for although SPIR-V has no capability for it.
fn instruction_needs(words: &[u32]) -> Vec<Need> {
    const HEADER_WORDS: usize = 5;
    let subgroup_opcodes = Op::GroupNonUniformElect as u32..=Op::GroupNonUniformQuadSwap as u32;
    let (mut needs, mut half_types, mut rest) = (Vec::new(), Vec::new(), &words[HEADER_WORDS..]);
    while let Some((instruction, tail)) =
        rest.first().and_then(|first| rest.split_at_checked((first >> 16).max(1) as usize))
    {
        let opcode = instruction[0] & 0xffff;
        match (Op::from_u32(opcode), &instruction[1..]) {
            (Some(Op::TypeFloat), &[id, 16]) => half_types.push(id),
            (Some(Op::TypeVector), &[id, component, _]) if half_types.contains(&component) => half_types.push(id),
            (Some(Op::ExecutionModeId), _) => needs.push(LOCAL_SIZE_ID),
            (Some(Op::Variable), &[_, _, class, _]) if class == StorageClass::Workgroup as u32 => {
                needs.push(ZERO_WORKGROUP)
            }
            (_, [ty, ..]) if subgroup_opcodes.contains(&opcode) && half_types.contains(ty) => needs.push(SUBGROUP_F16),
            _ => {}
        }
        rest = tail;
    }
    needs
}
