//! What an engine needs to know to use a module: its resources, interfaces, overrides and requirements.
//!
//! ```
//! use shc::reflection::DescriptorType;
//!
//! let source = "
//!     struct Light { position: vec3f, range: f32 }
//!     @group(0) @binding(2) var<storage, read_write> lights: array<Light>;
//!     @compute @workgroup_size(64) fn dim(@builtin(local_invocation_index) i: u32) { lights[i].range /= 2; }";
//! let output = shc::compile(source, &shc::Options::default().reflect(true))?;
//! let reflection = output.reflection().unwrap();
//! let lights = &reflection.entry_points[0].bindings[0];
//! assert_eq!((lights.set, lights.binding, lights.min_size), (0, 2, Some(16)));
//! assert_eq!(lights.descriptor_type, DescriptorType::StorageBuffer);
//! assert_eq!(reflection.structs[0].members[1].offset, 12);
//! # Ok::<(), shc::Error>(())
//! ```

/// Gives each type of this module its common attributes.
macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
        #[non_exhaustive]
        $item
    )*};
}

mod describe;
mod formats;
mod layout;
mod overrides;
mod requirements;
mod sampling;
mod types;

pub(crate) use describe::{describe, stage};
pub use layout::{Dimension, Member, Scalar, Struct, Type, ViewFormat};
pub(crate) use overrides::Overrides;

data! {
    /// The facts about one compiled module.
    pub struct Reflection {
        /// The entry points in the module, in source order.
        pub entry_points: Vec<EntryPoint>,
        /// The overrides that those entry points use, in source order.
        pub overrides: Vec<Override>,
        /// The structures that [`Type::Struct`] refers to. Each comes after those that it contains.
        pub structs: Vec<Struct>,
        /// What the device must have enabled for the module to be loaded.
        pub requirements: Requirements,
    }

    /// One entry point, and all that it statically uses.
    pub struct EntryPoint {
        /// Its name in the source and in the module.
        pub name: String,
        /// Its pipeline stage.
        pub stage: Stage,
        /// Its descriptors, ordered by set and binding.
        pub bindings: Vec<Binding>,
        /// Each texture with each sampler that it is used with, ordered by their names.
        #[cfg_attr(feature = "json", serde(default))]
        pub texture_samplers: Vec<TextureSampler>,
        /// Its `var<immediate>`.
        pub push_constants: Option<PushConstants>,
        /// In the order of its parameters and their members.
        pub inputs: Vec<Varying>,
        /// In the order of its result's members. A mesh shader has those of a vertex, and then those of a primitive.
        pub outputs: Vec<Varying>,
        /// Present for a compute, task or mesh shader.
        pub workgroup: Option<Workgroup>,
        /// Present for a mesh shader.
        pub mesh: Option<Mesh>,
        /// Its variables in the address spaces of task and ray payloads.
        #[cfg_attr(feature = "json", serde(default))]
        pub payloads: Vec<Payload>,
        /// The argument of its `@early_depth_test`, as WGSL spells it.
        pub early_depth_test: Option<String>,
        /// The `@subgroup_size`, to be passed in `VkPipelineShaderStageRequiredSubgroupSizeCreateInfo`.
        pub required_subgroup_size: Option<u32>,
        /// The `VkPipelineShaderStageCreateFlags` that it must be created with, by Vulkan's names.
        #[cfg_attr(feature = "json", serde(default))]
        pub stage_flags: Vec<String>,
        /// The names of the [`Reflection::overrides`] that it uses.
        pub overrides: Vec<String>,
    }

    /// A pipeline stage.
    #[derive(Copy, Eq, Hash)]
    pub enum Stage {
        /// `@vertex`.
        Vertex,
        /// `@fragment`.
        Fragment,
        /// `@compute`.
        Compute,
        /// `@task`.
        Task,
        /// `@mesh`.
        Mesh,
        /// `@ray_generation`.
        RayGeneration,
        /// `@any_hit`.
        AnyHit,
        /// `@closest_hit`.
        ClosestHit,
        /// `@miss`.
        Miss,
    }

    /// A resource, with what a `VkDescriptorSetLayoutBinding` needs.
    pub struct Binding {
        /// The variable's name.
        pub name: String,
        /// The descriptor set, after any remap.
        pub set: u32,
        /// The binding number, after any remap.
        pub binding: u32,
        /// The kind of descriptor.
        pub descriptor_type: DescriptorType,
        /// 1, or the length of a `binding_array`. Absent for a runtime-sized one whose count is unchecked.
        pub count: Option<u32>,
        /// What the declaration allows the shader to do.
        pub access: Access,
        /// The least size of a buffer in bytes, counting one element for a runtime-sized array. Absent for a texture,
        /// a sampler and an unsized `buffer`.
        pub min_size: Option<u64>,
        /// The type behind one descriptor.
        #[cfg_attr(feature = "json", serde(rename = "type"))]
        pub ty: Type,
    }

    /// A texture and a sampler that one builtin takes together. Either may be a `binding_array`.
    #[derive(Eq, Hash, PartialOrd, Ord)]
    pub struct TextureSampler {
        /// The name of the texture's [`Binding`].
        pub texture: String,
        /// The name of the sampler's [`Binding`].
        pub sampler: String,
    }

    /// A `VkDescriptorType`.
    #[derive(Copy, Eq, Hash)]
    pub enum DescriptorType {
        /// `VK_DESCRIPTOR_TYPE_SAMPLER`.
        Sampler,
        /// `VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE`.
        SampledImage,
        /// `VK_DESCRIPTOR_TYPE_STORAGE_IMAGE`.
        StorageImage,
        /// `VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER`, or its dynamic form.
        UniformBuffer,
        /// `VK_DESCRIPTOR_TYPE_STORAGE_BUFFER`, or its dynamic form.
        StorageBuffer,
        /// `VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER`.
        StorageTexelBuffer,
        /// `VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR`.
        AccelerationStructure,
    }

    /// How a resource may be accessed.
    #[derive(Copy, Eq, Hash)]
    pub enum Access {
        /// Only read.
        Read,
        /// Only written.
        Write,
        /// Read and written.
        ReadWrite,
        /// Read and written, with atomic operations on its texels.
        Atomic,
    }

    /// A `VkPushConstantRange` and its contents.
    pub struct PushConstants {
        /// The variable's name.
        pub name: String,
        /// Where the range starts, in bytes.
        pub offset: u32,
        /// Its size in bytes, a multiple of 4.
        pub size: u32,
        /// The variable's type.
        #[cfg_attr(feature = "json", serde(rename = "type"))]
        pub ty: Type,
    }

    /// An input or output of a stage. It has either a `location` or a `builtin`.
    pub struct Varying {
        /// The parameter's or member's name. Absent for a result that is not a structure.
        pub name: Option<String>,
        /// Its `@location`.
        pub location: Option<u32>,
        /// Its `@builtin`, as WGSL spells it.
        pub builtin: Option<String>,
        /// Its `@blend_src`.
        pub blend_src: Option<u32>,
        /// `perspective`, `linear`, `flat` or `per_vertex`, for a location that leads into the fragment stage.
        pub interpolation: Option<String>,
        /// `center`, `centroid`, `sample`, `first` or `either`, wherever there is an `interpolation`.
        pub sampling: Option<String>,
        /// Whether it belongs to a mesh shader's primitives, and not to its vertices.
        #[cfg_attr(feature = "json", serde(default))]
        pub per_primitive: bool,
        /// Its type.
        #[cfg_attr(feature = "json", serde(rename = "type"))]
        pub ty: Type,
    }

    /// What one workgroup of a mesh shader can produce.
    pub struct Mesh {
        /// `points`, `lines` or `triangles`.
        pub topology: String,
        /// The most vertices.
        pub max_vertices: u32,
        /// The most primitives.
        pub max_primitives: u32,
    }

    /// Data that passes from a task shader to mesh shaders, or travels with a ray.
    pub struct Payload {
        /// The variable's name.
        pub name: String,
        /// `task_payload`, `ray_payload` or `incoming_ray_payload`.
        pub space: String,
        /// Its size in bytes by WGSL's layout, with 4 for a `bool`.
        pub size: u64,
        /// The variable's type.
        #[cfg_attr(feature = "json", serde(rename = "type"))]
        pub ty: Type,
    }

    /// The shape of a shader's workgroups.
    ///
    /// What depends on specialization constants is given at their defaults, or as 0 if those make no valid pipeline.
    pub struct Workgroup {
        /// Invocations along x, y and z.
        pub size: [u32; 3],
        /// The SpecId of each dimension that is a specialization constant as it stands.
        pub size_spec_ids: [Option<u32>; 3],
        /// Bytes of workgroup memory, each variable rounded up to 16 as WebGPU counts it.
        pub memory: u64,
    }

    /// An `override` declaration.
    pub struct Override {
        /// Its name.
        pub name: String,
        /// Its `@id`.
        pub id: Option<u32>,
        /// Its type.
        #[cfg_attr(feature = "json", serde(rename = "type"))]
        pub ty: Scalar,
        /// The SpecId, if it is a specialization constant. Absent if its value is baked in, or follows from those of
        /// specialization constants.
        pub spec_id: Option<u32>,
        /// The value baked in, or the default of a specialization constant: 0 or 1 for a bool. Absent if it
        /// follows from other specialization constants, or has no initializer, so that the engine must set it.
        pub value: Option<f64>,
        /// The same in decimal digits, if it is a 64-bit integer, which `value` may round.
        pub exact_value: Option<String>,
    }

    /// What a module needs beyond its target's core. Each list is sorted, and uses Vulkan's own names.
    #[derive(Default)]
    pub struct Requirements {
        /// Members of the feature structures, such as `shaderFloat16`.
        pub features: Vec<String>,
        /// Device extensions, such as `VK_KHR_shader_float16_int8`.
        pub extensions: Vec<String>,
        /// Bits of `subgroupSupportedOperations`, such as `VK_SUBGROUP_FEATURE_BALLOT_BIT`.
        pub subgroup_operations: Vec<String>,
    }
}

impl Reflection {
    /// Finds an entry point by its name.
    pub fn entry_point(&self, name: &str) -> Option<&EntryPoint> {
        self.entry_points.iter().find(|entry_point| entry_point.name == name)
    }
}

const ALLOW_VARYING_SUBGROUP_SIZE: &str = "VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT";
const REQUIRE_FULL_SUBGROUPS: &str = "VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT";

impl EntryPoint {
    /// The value of its `VkPipelineShaderStageCreateFlags`.
    pub fn stage_flags_to_vulkan(&self) -> u32 {
        u32::from(self.has_flag(ALLOW_VARYING_SUBGROUP_SIZE)) | u32::from(self.has_flag(REQUIRE_FULL_SUBGROUPS)) << 1
    }

    fn has_flag(&self, name: &str) -> bool {
        self.stage_flags.iter().any(|flag| flag == name)
    }
}

impl Stage {
    /// The value of its `VkShaderStageFlagBits`.
    pub fn to_vulkan(self) -> u32 {
        match self {
            Self::Vertex => 0x1,
            Self::Fragment => 0x10,
            Self::Compute => 0x20,
            Self::Task => 0x40,
            Self::Mesh => 0x80,
            Self::RayGeneration => 0x100,
            Self::AnyHit => 0x200,
            Self::ClosestHit => 0x400,
            Self::Miss => 0x800,
        }
    }
}

impl DescriptorType {
    /// The value of its `VkDescriptorType`.
    pub fn to_vulkan(self) -> i32 {
        match self {
            Self::Sampler => 0,
            Self::SampledImage => 2,
            Self::StorageImage => 3,
            Self::StorageTexelBuffer => 5,
            Self::UniformBuffer => 6,
            Self::StorageBuffer => 7,
            Self::AccelerationStructure => 1_000_150_000,
        }
    }
}

#[cfg(feature = "json")]
mod json;
