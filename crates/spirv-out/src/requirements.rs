//! What a module requires of a device: one table from each requirement to SPIR-V's and Vulkan's names for it.
//!
//! The rows follow the appendix "Vulkan Environment for SPIR-V" of the Vulkan specification.

use shc_base::Sort;
use shc_ir::Target;
use spirv::Capability;

macro_rules! cell {
    (- $($rest:tt)*) => {
        None
    };
    ($text:literal) => {
        Some($text)
    };
    ($variant:ident of $owner:ident) => {
        Some($owner::$variant)
    };
}

struct ExtensionRow {
    vulkan: &'static str,
    spirv: Option<&'static str>,
    /// The first target that has it without the extension.
    core: Option<Target>,
    /// The extensions that must be enabled with it.
    dependencies: &'static [Extension],
}

macro_rules! extensions {
    ($($name:ident $vulkan:literal $spirv:tt $core:tt [$($dependency:ident)*];)*) => {
        /// In the order in which a module declares them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        enum Extension { $($name,)* }

        const EXTENSIONS: &[ExtensionRow] = &[$(ExtensionRow {
            vulkan: $vulkan,
            spirv: cell!($spirv),
            core: cell!($core of Target),
            dependencies: &[$(Extension::$dependency),*],
        }),*];
    };
}

extensions! {
    DescriptorIndexing "VK_EXT_descriptor_indexing" "SPV_EXT_descriptor_indexing" Vulkan1_2 [];
    Demote "VK_EXT_shader_demote_to_helper_invocation" "SPV_EXT_demote_to_helper_invocation" Vulkan1_3 [];
    IntegerFunctions2 "VK_INTEL_shader_integer_functions2" "SPV_INTEL_shader_integer_functions2" - [];
    DotProduct "VK_KHR_shader_integer_dot_product" "SPV_KHR_integer_dot_product" Vulkan1_3 [];
    NonSemanticInfo "VK_KHR_shader_non_semantic_info" "SPV_KHR_non_semantic_info" Vulkan1_3 [];
    Float16Int8 "VK_KHR_shader_float16_int8" - Vulkan1_2 [];
    StandardLayout "VK_KHR_uniform_buffer_standard_layout" - Vulkan1_2 [];
    SubgroupTypes "VK_KHR_shader_subgroup_extended_types" - Vulkan1_2 [];
    SubgroupSize "VK_EXT_subgroup_size_control" - Vulkan1_3 [];
    Maintenance4 "VK_KHR_maintenance4" - Vulkan1_3 [];
    ZeroInitialize "VK_KHR_zero_initialize_workgroup_memory" - Vulkan1_3 [];
    Robustness2 "VK_EXT_robustness2" - - [];
    AtomicInt64 "VK_KHR_shader_atomic_int64" - Vulkan1_2 [];
    AtomicFloat "VK_EXT_shader_atomic_float" - - [];
    AtomicFloatAdd "VK_EXT_shader_atomic_float" "SPV_EXT_shader_atomic_float_add" - [];
    ImageInt64 "VK_EXT_shader_image_atomic_int64" "SPV_EXT_shader_image_int64" - [];
    Barycentric "VK_KHR_fragment_shader_barycentric" "SPV_KHR_fragment_shader_barycentric" - [];
    MemoryModel "VK_KHR_vulkan_memory_model" "SPV_KHR_vulkan_memory_model" Vulkan1_2 [];
    CooperativeMatrix "VK_KHR_cooperative_matrix" "SPV_KHR_cooperative_matrix" - [];
    Mesh "VK_EXT_mesh_shader" "SPV_EXT_mesh_shader" - [Spirv14];
    RayQuery "VK_KHR_ray_query" "SPV_KHR_ray_query" - [Spirv14 Acceleration];
    RayPipeline "VK_KHR_ray_tracing_pipeline" "SPV_KHR_ray_tracing" - [Spirv14 Acceleration];
    PositionFetch "VK_KHR_ray_tracing_position_fetch" "SPV_KHR_ray_tracing_position_fetch" - [Acceleration];
    Reorder "VK_EXT_ray_tracing_invocation_reorder" "SPV_EXT_shader_invocation_reorder" - [RayPipeline];
    Acceleration "VK_KHR_acceleration_structure" - - [DescriptorIndexing DeviceAddress DeferredOperations];
    DeviceAddress "VK_KHR_buffer_device_address" - Vulkan1_2 [];
    DeferredOperations "VK_KHR_deferred_host_operations" - - [];
    Spirv14 "VK_KHR_spirv_1_4" - Vulkan1_2 [FloatControls];
    FloatControls "VK_KHR_shader_float_controls" - Vulkan1_2 [];
}

struct Row {
    capability: Option<Capability>,
    extension: Option<Extension>,
    features: &'static [&'static str],
    /// The middle of the name of a bit of `VkSubgroupFeatureFlags`.
    subgroup_operation: Option<&'static str>,
}

macro_rules! requirements {
    (
        capabilities { $($capability:ident $extension:tt [$($feature:literal)*];)* }
        subgroup_capabilities { $($subgroup:ident $operation:literal;)* }
        without_capability { $($(#[$doc:meta])* $other:ident $other_extension:tt [$($other_feature:literal)*];)* }
    ) => {
        /// One that is named after a capability of SPIR-V is declared as that capability.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Requirement { $($capability,)* $($subgroup,)* $($(#[$doc])* $other,)* }

        const ROWS: &[Row] = &[
            $(Row {
                capability: Some(Capability::$capability),
                extension: cell!($extension of Extension),
                features: &[$($feature),*],
                subgroup_operation: None,
            },)*
            $(Row {
                capability: Some(Capability::$subgroup),
                extension: None,
                features: &[],
                subgroup_operation: Some($operation),
            },)*
            $(Row {
                capability: None,
                extension: cell!($other_extension of Extension),
                features: &[$($other_feature),*],
                subgroup_operation: None,
            },)*
        ];
    };
}

requirements! {
    // The name, its extension, and the members of Vulkan's feature structures.
    capabilities {
        Shader - [];
        ImageQuery - [];
        DerivativeControl - [];
        Sampled1D - [];
        Image1D - [];
        ImageBuffer - [];
        DrawParameters - ["shaderDrawParameters"];
        MultiView - ["multiview"];
        FragmentBarycentricKHR Barycentric ["fragmentShaderBarycentric"];
        Geometry - ["geometryShader"];
        ClipDistance - ["shaderClipDistance"];
        SampleRateShading - ["sampleRateShading"];
        SampledCubeArray - ["imageCubeArray"];
        StorageImageExtendedFormats - ["shaderStorageImageExtendedFormats"];
        StorageImageReadWithoutFormat - ["shaderStorageImageReadWithoutFormat"];
        StorageImageWriteWithoutFormat - ["shaderStorageImageWriteWithoutFormat"];

        Int8 Float16Int8 ["shaderInt8"];
        Int16 - ["shaderInt16"];
        Int64 - ["shaderInt64"];
        Float16 Float16Int8 ["shaderFloat16"];
        Float64 - ["shaderFloat64"];
        StorageBuffer16BitAccess - ["storageBuffer16BitAccess"];
        UniformAndStorageBuffer16BitAccess - ["uniformAndStorageBuffer16BitAccess"];
        StoragePushConstant16 - ["storagePushConstant16"];
        Int64Atomics - [];
        Int64ImageEXT ImageInt64 ["shaderImageInt64Atomics"];
        AtomicFloat32AddEXT AtomicFloatAdd ["shaderBufferFloat32AtomicAdd"];

        UniformBufferArrayDynamicIndexing - ["shaderUniformBufferArrayDynamicIndexing"];
        SampledImageArrayDynamicIndexing - ["shaderSampledImageArrayDynamicIndexing"];
        StorageBufferArrayDynamicIndexing - ["shaderStorageBufferArrayDynamicIndexing"];
        StorageImageArrayDynamicIndexing - ["shaderStorageImageArrayDynamicIndexing"];
        ShaderNonUniform DescriptorIndexing [];
        RuntimeDescriptorArray DescriptorIndexing ["runtimeDescriptorArray"];
        UniformBufferArrayNonUniformIndexing DescriptorIndexing ["shaderUniformBufferArrayNonUniformIndexing"];
        SampledImageArrayNonUniformIndexing DescriptorIndexing ["shaderSampledImageArrayNonUniformIndexing"];
        StorageBufferArrayNonUniformIndexing DescriptorIndexing ["shaderStorageBufferArrayNonUniformIndexing"];
        StorageImageArrayNonUniformIndexing DescriptorIndexing ["shaderStorageImageArrayNonUniformIndexing"];
        StorageTexelBufferArrayDynamicIndexing DescriptorIndexing ["shaderStorageTexelBufferArrayDynamicIndexing"];
        StorageTexelBufferArrayNonUniformIndexing DescriptorIndexing ["shaderStorageTexelBufferArrayNonUniformIndexing"];

        DemoteToHelperInvocation Demote ["shaderDemoteToHelperInvocation"];
        DotProduct DotProduct ["shaderIntegerDotProduct"];
        DotProductInput4x8BitPacked DotProduct ["shaderIntegerDotProduct"];
        IntegerFunctions2INTEL IntegerFunctions2 ["shaderIntegerFunctions2"];

        VulkanMemoryModel MemoryModel ["vulkanMemoryModel"];
        CooperativeMatrixKHR CooperativeMatrix ["cooperativeMatrix"];
        MeshShadingEXT Mesh ["meshShader"];
        RayQueryKHR RayQuery ["rayQuery"];
        RayQueryPositionFetchKHR PositionFetch ["rayTracingPositionFetch"];
        RayTracingKHR RayPipeline ["rayTracingPipeline"];
        RayTraversalPrimitiveCullingKHR - [];
        ShaderInvocationReorderEXT Reorder ["rayTracingInvocationReorder"];
    }
    subgroup_capabilities {
        GroupNonUniform "BASIC";
        GroupNonUniformVote "VOTE";
        GroupNonUniformArithmetic "ARITHMETIC";
        GroupNonUniformBallot "BALLOT";
        GroupNonUniformShuffle "SHUFFLE";
        GroupNonUniformShuffleRelative "SHUFFLE_RELATIVE";
        GroupNonUniformQuad "QUAD";
    }
    without_capability {
        NonSemanticInfo NonSemanticInfo [];
        /// A uniform buffer with arrays, matrices or structures that are not aligned to 16 bytes.
        StandardLayout StandardLayout ["uniformBufferStandardLayout"];
        /// A subgroup operation on `f16`, or on integers that are not of 32 bits.
        SubgroupExtendedTypes SubgroupTypes ["shaderSubgroupExtendedTypes"];
        LocalSizeId Maintenance4 ["maintenance4"];
        WorkgroupInitializer ZeroInitialize ["shaderZeroInitializeWorkgroupMemory"];
        RobustBufferAccess2 Robustness2 ["robustBufferAccess" "robustBufferAccess2"];
        RobustImageAccess2 Robustness2 ["robustImageAccess2"];
        BufferInt64Atomics AtomicInt64 ["shaderBufferInt64Atomics"];
        SharedInt64Atomics AtomicInt64 ["shaderSharedInt64Atomics"];
        /// An atomic load, store or exchange of an `f32`.
        BufferFloat32Atomics AtomicFloat ["shaderBufferFloat32Atomics"];
        TaskShader Mesh ["taskShader"];
        MultiviewMesh Mesh ["multiviewMeshShader"];
        AccelerationStructure Acceleration ["accelerationStructure"];
        /// A ray of a pipeline may skip all triangles or all boxes. For a ray query, `rayQuery` allows that.
        PrimitiveCulling RayPipeline ["rayTraversalPrimitiveCulling"];

        // These follow from how a pipeline is created, which the caller knows.
        FragmentStores - ["fragmentStoresAndAtomics"];
        VertexStores - ["vertexPipelineStoresAndAtomics"];
        DualSourceBlending - ["dualSrcBlend"];
        SubgroupSizeControl SubgroupSize ["subgroupSizeControl"];
        FullSubgroups SubgroupSize ["computeFullSubgroups"];
    }
}

/// A set of [`Requirement`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Requirements(u128);

const _: () = assert!(ROWS.len() <= u128::BITS as usize);

impl Requirements {
    #[inline]
    pub fn insert(&mut self, requirement: Requirement) {
        self.0 |= 1 << requirement as u32;
    }

    #[inline]
    pub fn contains(self, requirement: Requirement) -> bool {
        self.0 & 1 << requirement as u32 != 0
    }

    fn rows(self) -> impl Iterator<Item = &'static Row> {
        let rest = |&bits: &u128| Some(bits & (bits - 1)).filter(|&bits| bits != 0);
        std::iter::successors((self.0 != 0).then_some(self.0), rest).map(|bits| &ROWS[bits.trailing_zeros() as usize])
    }

    pub(crate) fn capabilities(self) -> Vec<Capability> {
        sorted(self.rows().filter_map(|row| row.capability))
    }

    pub(crate) fn spirv_extensions(self, target: Target) -> impl Iterator<Item = &'static str> {
        not_in_core(self.rows().filter_map(|row| row.extension), target).filter_map(|row| row.spirv)
    }

    /// The members of Vulkan's feature structures that must be enabled, sorted.
    pub fn features(self) -> Vec<&'static str> {
        sorted(self.rows().flat_map(|row| row.features).copied())
    }

    /// The device extensions that must be enabled, with those that they depend on, sorted.
    pub fn device_extensions(self, target: Target) -> Vec<&'static str> {
        let (mut needed, mut next) = (Vec::from_iter(self.rows().filter_map(|row| row.extension)), 0);
        while let Some(&extension) = needed.get(next) {
            needed.extend(EXTENSIONS[extension as usize].dependencies);
            next += 1;
        }
        sorted(not_in_core(needed.into_iter(), target).map(|row| row.vulkan))
    }

    /// The bits of `subgroupSupportedOperations` that the device must have, sorted.
    pub fn subgroup_operations(self) -> Vec<String> {
        // Each subgroup capability implies the basic one.
        let operations =
            self.rows().filter_map(|row| row.subgroup_operation).flat_map(|operation| [operation, "BASIC"]);
        sorted(operations.map(|operation| format!("VK_SUBGROUP_FEATURE_{operation}_BIT")))
    }
}

impl Extend<Requirement> for Requirements {
    #[inline]
    fn extend<I: IntoIterator<Item = Requirement>>(&mut self, requirements: I) {
        requirements.into_iter().for_each(|requirement| self.insert(requirement));
    }
}

fn not_in_core(
    extensions: impl Iterator<Item = Extension>,
    target: Target,
) -> impl Iterator<Item = &'static ExtensionRow> {
    let rows = sorted(extensions).into_iter().map(|extension| &EXTENSIONS[extension as usize]);
    rows.filter(move |row| row.core.is_none_or(|core| target < core))
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.order();
    items.dedup();
    items
}
