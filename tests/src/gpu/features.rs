//! Device features by the names that Vulkan and reflection give them.

use std::mem::offset_of;

use ash::vk::{self, TaggedStructure};

use crate::Result;

/// Where a feature's `VkBool32` lies.
struct Feature {
    /// ash's name for the field: Vulkan's, in snake case.
    field: &'static str,
    structure: vk::StructureType,
    structure_size: usize,
    offset: usize,
}

macro_rules! features {
    (core { $($core:ident)+ } $($structure:ident { $($field:ident)+ })+) => {
        &[
            $(features!(@row PhysicalDeviceFeatures2, $core, features.$core),)+
            $($(features!(@row $structure, $field, $field),)+)+
        ]
    };
    (@row $structure:ident, $name:ident, $($path:ident).+) => {
        Feature {
            field: stringify!($name),
            structure: vk::$structure::STRUCTURE_TYPE,
            structure_size: size_of::<vk::$structure>(),
            offset: offset_of!(vk::$structure, $($path).+),
        }
    };
}

/// Each is in the structure of its own extension, which serves before and after its promotion to the core.
const FEATURES: &[Feature] = features! {
    core {
        robust_buffer_access image_cube_array geometry_shader sample_rate_shading dual_src_blend
        vertex_pipeline_stores_and_atomics fragment_stores_and_atomics shader_image_gather_extended
        shader_storage_image_extended_formats shader_storage_image_read_without_format
        shader_storage_image_write_without_format shader_uniform_buffer_array_dynamic_indexing
        shader_sampled_image_array_dynamic_indexing shader_storage_buffer_array_dynamic_indexing
        shader_storage_image_array_dynamic_indexing shader_clip_distance shader_float64 shader_int64 shader_int16
    }
    PhysicalDevice8BitStorageFeatures {
        storage_buffer8_bit_access uniform_and_storage_buffer8_bit_access storage_push_constant8
    }
    PhysicalDevice16BitStorageFeatures {
        storage_buffer16_bit_access uniform_and_storage_buffer16_bit_access storage_push_constant16
        storage_input_output16
    }
    PhysicalDeviceAccelerationStructureFeaturesKHR { acceleration_structure }
    PhysicalDeviceBufferDeviceAddressFeatures { buffer_device_address }
    PhysicalDeviceCooperativeMatrixFeaturesKHR { cooperative_matrix }
    PhysicalDeviceDescriptorIndexingFeatures {
        runtime_descriptor_array shader_uniform_buffer_array_non_uniform_indexing
        shader_sampled_image_array_non_uniform_indexing shader_storage_buffer_array_non_uniform_indexing
        shader_storage_image_array_non_uniform_indexing shader_storage_texel_buffer_array_dynamic_indexing
        shader_storage_texel_buffer_array_non_uniform_indexing shader_uniform_texel_buffer_array_dynamic_indexing
        shader_uniform_texel_buffer_array_non_uniform_indexing
    }
    PhysicalDeviceDynamicRenderingFeatures { dynamic_rendering }
    PhysicalDeviceFragmentShaderBarycentricFeaturesKHR { fragment_shader_barycentric }
    PhysicalDeviceMaintenance4Features { maintenance4 }
    PhysicalDeviceMeshShaderFeaturesEXT { task_shader mesh_shader multiview_mesh_shader }
    PhysicalDeviceMultiviewFeatures { multiview }
    PhysicalDeviceRayQueryFeaturesKHR { ray_query }
    PhysicalDeviceRayTracingPipelineFeaturesKHR { ray_tracing_pipeline ray_traversal_primitive_culling }
    PhysicalDeviceRayTracingPositionFetchFeaturesKHR { ray_tracing_position_fetch }
    PhysicalDeviceRobustness2FeaturesEXT { robust_buffer_access2 robust_image_access2 }
    PhysicalDeviceShaderAtomicFloatFeaturesEXT { shader_buffer_float32_atomics shader_buffer_float32_atomic_add }
    PhysicalDeviceShaderAtomicInt64Features { shader_buffer_int64_atomics shader_shared_int64_atomics }
    PhysicalDeviceShaderDemoteToHelperInvocationFeatures { shader_demote_to_helper_invocation }
    PhysicalDeviceShaderDrawParametersFeatures { shader_draw_parameters }
    PhysicalDeviceShaderFloat16Int8Features { shader_float16 shader_int8 }
    PhysicalDeviceShaderImageAtomicInt64FeaturesEXT { shader_image_int64_atomics }
    PhysicalDeviceShaderIntegerDotProductFeatures { shader_integer_dot_product }
    PhysicalDeviceShaderIntegerFunctions2FeaturesINTEL { shader_integer_functions2 }
    PhysicalDeviceShaderSubgroupExtendedTypesFeatures { shader_subgroup_extended_types }
    PhysicalDeviceSubgroupSizeControlFeatures { subgroup_size_control compute_full_subgroups }
    PhysicalDeviceUniformBufferStandardLayoutFeatures { uniform_buffer_standard_layout }
    PhysicalDeviceVulkanMemoryModelFeatures { vulkan_memory_model vulkan_memory_model_device_scope }
    PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures { shader_zero_initialize_workgroup_memory }
};

fn feature(name: &str) -> Result<&'static Feature> {
    let found = FEATURES.iter().find(|feature| feature.field.replace('_', "").eq_ignore_ascii_case(name));
    Ok(found.ok_or_else(|| format!("`{name}` is not in the harness's table of Vulkan features"))?)
}

/// Room for the largest feature structure.
#[repr(C)]
struct Structure {
    head: vk::BaseOutStructure<'static>,
    flags: [vk::Bool32; 64],
}

/// A `VkPhysicalDeviceFeatures2`, and those other structures that hold some chosen features.
pub(super) struct Chain(Vec<Structure>);

impl Chain {
    /// A chain with just these features on.
    pub fn new(names: &[&str]) -> Result<Self> {
        let empty = |s_type| Structure { head: vk::BaseOutStructure { s_type, ..Default::default() }, flags: [0; 64] };
        let mut chain = Self(vec![empty(vk::PhysicalDeviceFeatures2::STRUCTURE_TYPE)]);
        for name in names {
            let feature = feature(name)?;
            assert!(feature.structure_size <= size_of::<Structure>());
            if chain.flag(feature).is_none() {
                chain.0.push(empty(feature.structure));
            }
            *chain.flag(feature).expect("its structure is in the chain") = vk::TRUE;
        }
        Ok(chain)
    }

    fn flag(&mut self, feature: &Feature) -> Option<&mut vk::Bool32> {
        let structure = self.0.iter_mut().find(|structure| structure.head.s_type == feature.structure)?;
        Some(&mut structure.flags[(feature.offset - offset_of!(Structure, flags)) / size_of::<vk::Bool32>()])
    }

    /// Whether a feature is on.
    pub fn has(&mut self, name: &str) -> bool {
        feature(name).is_ok_and(|feature| self.flag(feature).is_some_and(|flag| *flag == vk::TRUE))
    }

    /// Links the structures, and gives the first.
    pub fn head(&mut self) -> &mut vk::PhysicalDeviceFeatures2<'_> {
        let first = self.0.as_mut_ptr();
        for index in 1..self.0.len() {
            unsafe { (*first.add(index - 1)).head.p_next = first.add(index).cast() };
        }
        unsafe { &mut *first.cast() }
    }
}
