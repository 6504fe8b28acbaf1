//! Capabilities, extensions and versions: declaring them, and needing them.

use spirv::{AddressingModel, BuiltIn, Capability, Decoration, MemoryModel};

use crate::binary::{self, Inst};
use crate::error::Check;
use crate::grammar::{self, Enumerant, Kind, NEVER, Needs, Shape};
use crate::module::Module;

/// Core capabilities that no version of Vulkan offers.
const NOT_IN_VULKAN: &[Capability] = {
    use Capability::*;
    &[
        Addresses,
        Linkage,
        Kernel,
        Vector16,
        Float16Buffer,
        ImageBasic,
        ImageReadWrite,
        ImageMipmap,
        Pipes,
        DeviceEnqueue,
        LiteralSampler,
        AtomicStorage,
        ImageRect,
        SampledRect,
        GenericPointer,
        SubgroupDispatch,
        NamedBarrier,
        PipeStorage,
        UniformDecoration,
    ]
};

/// Capabilities that change the rules of core instructions, or of the whole module, in ways that the validator does not
/// follow.
const UNSUPPORTED: &[Capability] = {
    use Capability::*;
    &[
        AtomicFloat16VectorNV,
        BindlessTextureNV,
        CooperativeMatrixConversionsNV,
        CooperativeMatrixNV,
        Float16ImageAMD,
        FunctionPointersINTEL,
        GraphARM,
        ImageGatherBiasLodAMD,
        ImageReadWriteLodAMD,
        Int4TypeINTEL,
        LongVectorEXT,
        MaskedGatherScatterINTEL,
        PushConstantBanksNV,
        TileShadingQCOM,
    ]
};

/// Extensions that do the same.
const UNSUPPORTED_EXTENSIONS: &[&str] = &["SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_int16"];

/// The minor version that an extension builds on.
const EXTENSION_VERSIONS: &[(&str, u8)] = &[
    ("SPV_KHR_vulkan_memory_model", 3),
    ("SPV_QCOM_cooperative_matrix_conversion", 3),
    ("SPV_EXT_mesh_shader", 4),
    ("SPV_EXT_shader_invocation_reorder", 4),
    ("SPV_KHR_workgroup_memory_explicit_layout", 4),
    ("SPV_NV_cluster_acceleration_structure", 4),
    ("SPV_NV_linear_swept_spheres", 4),
    ("SPV_NV_shader_invocation_reorder", 4),
    ("SPV_QCOM_image_processing", 4),
    ("SPV_QCOM_image_processing2", 4),
];

pub fn declare<'a>(m: &mut Module<'a>, inst: &Inst<'a>) -> Check {
    let Some(capability) = Capability::from_u32(inst.arg(0)) else { fail!("the operand is not a capability") };
    if m.vulkan() && NOT_IN_VULKAN.contains(&capability) {
        fail_with!(Invalid, "Vulkan does not offer the {capability:?} capability");
    }
    if UNSUPPORTED.contains(&capability) {
        fail_with!(Unsupported, "the {capability:?} capability");
    }
    imply(m, capability);
    // The extension that provides it is declared later.
    m.deferred.push(*inst);
    Ok(())
}

fn imply(m: &mut Module, capability: Capability) {
    m.capabilities.insert(capability);
    if let Some(enumerant) = grammar::enumerant(Kind::Capability, capability as u32) {
        enumerant.needs.capabilities.get().iter().for_each(|&implied| imply(m, implied));
    }
}

/// Checks an `OpCapability` once all extensions are known.
pub fn provided(m: &Module, inst: &Inst) -> Check {
    let Some(enumerant) = grammar::enumerant(Kind::Capability, inst.arg(0)) else { return Ok(()) };
    let groups_in_vulkan = m.vulkan() && inst.arg(0) == Capability::Groups as u32;
    let since = if groups_in_vulkan { NEVER } else { enumerant.needs.since };
    offered(m, &Needs { since, ..enumerant.needs }, || "this capability".into())
}

pub fn extension(m: &mut Module, inst: &Inst) -> Check {
    let name = binary::string(inst.args);
    if UNSUPPORTED_EXTENSIONS.contains(&name.as_str()) {
        fail_with!(Unsupported, "the {name} extension");
    }
    if let Some(&(_, since)) = EXTENSION_VERSIONS.iter().find(|(known, _)| *known == name) {
        available(m, since, &[], || "this extension".into())?;
    }
    m.extensions.insert(name);
    Ok(())
}

pub fn memory_model(m: &mut Module, inst: &Inst) -> Check {
    require!(m.memory_model.is_none(), "a module has exactly one OpMemoryModel");
    m.addressing = AddressingModel::from_u32(inst.arg(0)).unwrap_or(AddressingModel::Logical);
    m.memory_model = MemoryModel::from_u32(inst.arg(1));
    require!(
        m.has(Capability::VulkanMemoryModel) == (m.memory_model == Some(MemoryModel::Vulkan)),
        "the VulkanMemoryModel capability and the Vulkan memory model go together"
    );
    require!(
        m.has(Capability::VulkanMemoryModel) || !(m.has(Capability::CooperativeMatrixKHR) && m.has(Capability::Shader)),
        "a shader with cooperative matrices needs the Vulkan memory model"
    );
    Ok(())
}

pub fn opcode(m: &Module, shape: &Shape) -> Check {
    let name = || format!("Op{}", shape.name.get());
    enabled(m, shape.needs.capabilities.get(), name)?;
    offered(m, &shape.needs, name)
}

#[inline(always)]
pub fn enumerant(m: &Module, kind: Kind, value: u32, enumerant: &Enumerant) -> Check {
    let Needs { capabilities, since, .. } = enumerant.needs;
    if m.version >= since && capabilities.get().first().is_none_or(|&first| m.has(first)) {
        return Ok(());
    }
    gated_enumerant(m, kind, value, enumerant)
}

#[inline(never)]
fn gated_enumerant(m: &Module, kind: Kind, value: u32, enumerant: &Enumerant) -> Check {
    // glslang declares these in every gl_PerVertex block, used or not, so merely naming them needs nothing.
    let per_vertex = [BuiltIn::PointSize, BuiltIn::ClipDistance, BuiltIn::CullDistance].map(|built_in| built_in as u32);
    if kind == Kind::Capability || kind == Kind::BuiltIn && per_vertex.contains(&value) {
        return Ok(());
    }
    let name = || format!("{kind:?} {}", enumerant.name.get());
    if kind != Kind::Decoration || value != Decoration::FPRoundingMode as u32 {
        enabled(m, enumerant.needs.capabilities.get(), name)?;
    }
    offered(m, &enumerant.needs, name)
}

/// Requires the version or one of the extensions that something needs.
fn offered(m: &Module, needs: &Needs, name: impl Fn() -> String) -> Check {
    if m.version >= needs.since {
        return Ok(());
    }
    available(m, needs.since, &Vec::from_iter(needs.extensions.get().iter().map(|extension| extension.get())), name)
}

/// Requires one of `capabilities`, if there are any.
pub fn enabled(m: &Module, capabilities: &[Capability], name: impl Fn() -> String) -> Check {
    if !capabilities.is_empty() && !m.has_any(capabilities) {
        let needed: Vec<_> = capabilities.iter().map(|capability| format!("{capability:?}")).collect();
        fail_with!(Invalid, "{} needs the capability {}", name(), needed.join(" or "));
    }
    Ok(())
}

/// Requires minor version `since` or one of `extensions`.
pub fn available(m: &Module, since: u8, extensions: &[&str], name: impl Fn() -> String) -> Check {
    if m.version < since && !extensions.iter().any(|&extension| m.extensions.contains(extension)) {
        let version = (since != NEVER).then(|| format!("SPIR-V 1.{since}"));
        let needed: Vec<_> = version.into_iter().chain(extensions.iter().map(|&name| name.into())).collect();
        fail_with!(Invalid, "{} needs {}", name(), needed.join(" or "));
    }
    Ok(())
}
