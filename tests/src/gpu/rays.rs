//! Acceleration structures and ray tracing pipelines.

use ash::khr::{acceleration_structure, ray_tracing_pipeline};
use ash::vk;

use super::job::Shader;
use super::recorder::Recorder;
use crate::{Result, to_bytes};

/// A point or a direction.
pub type Point = [f32; 3];

/// One placement of a bottom-level acceleration structure. A scene is a list of them.
#[derive(Clone)]
pub struct Instance {
    /// All triangles, or all boxes.
    pub geometries: Vec<Geometry>,
    /// The three rows of the matrix from object space to world space.
    pub transform: [[f32; 4]; 3],
    /// What shaders see as `instance_custom_data`.
    pub custom_data: u32,
    /// A ray sees the instance if its cull mask shares a bit with this.
    pub mask: u8,
}

/// Primitives of one kind.
#[derive(Clone)]
pub enum Geometry {
    /// Triangles that are hit without a shader's consent.
    Opaque(Vec<[Point; 3]>),
    /// Triangles that are candidates first.
    Translucent(Vec<[Point; 3]>),
    /// Boxes, each from its least corner to its greatest.
    Boxes(Vec<[Point; 2]>),
}

/// The shaders of a ray tracing pipeline with one miss shader and one hit group.
#[derive(Clone)]
pub struct RayShaders {
    pub generation: Shader,
    pub miss: Shader,
    pub closest_hit: Shader,
    pub any_hit: Shader,
}

impl RayShaders {
    pub(super) fn stages(&self) -> Vec<(vk::ShaderStageFlags, &Shader)> {
        use vk::ShaderStageFlags as Stage;
        let kinds = [Stage::RAYGEN_KHR, Stage::MISS_KHR, Stage::CLOSEST_HIT_KHR, Stage::ANY_HIT_KHR];
        kinds.into_iter().zip([&self.generation, &self.miss, &self.closest_hit, &self.any_hit]).collect()
    }
}

/// A geometry, and how many primitives it has.
type Part = (vk::AccelerationStructureGeometryKHR<'static>, u32);

const INPUT: vk::BufferUsageFlags = vk::BufferUsageFlags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;

impl Recorder<'_> {
    /// Records the building of a top-level acceleration structure.
    pub fn create_scene(&mut self, instances: &[Instance]) -> Result<vk::AccelerationStructureKHR> {
        let mut records = Vec::new();
        for instance in instances {
            let parts = instance.geometries.iter().map(|geometry| self.upload(geometry)).collect::<Result<Vec<_>>>()?;
            let (_, address) = self.build(vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL, &parts)?;
            // A `VkAccelerationStructureInstanceKHR`, with no flags and the first hit group.
            records.extend(to_bytes(instance.transform.as_flattened()));
            records.extend(to_bytes(&[instance.custom_data | u32::from(instance.mask) << 24, 0]));
            records.extend(to_bytes(&[address]));
        }
        let data = vk::DeviceOrHostAddressConstKHR { device_address: self.create_addressed(&records, INPUT)?.1 };
        let data = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(data);
        let geometry = vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(vk::GeometryTypeKHR::INSTANCES)
            .geometry(vk::AccelerationStructureGeometryDataKHR { instances: data });
        Ok(self.build(vk::AccelerationStructureTypeKHR::TOP_LEVEL, &[(geometry, instances.len() as u32)])?.0)
    }

    fn upload(&mut self, geometry: &Geometry) -> Result<Part> {
        let (points, count) = match geometry {
            Geometry::Opaque(triangles) | Geometry::Translucent(triangles) => {
                (triangles.as_flattened(), triangles.len())
            }
            Geometry::Boxes(boxes) => (boxes.as_flattened(), boxes.len()),
        };
        let (_, device_address) = self.create_addressed(&to_bytes(points.as_flattened()), INPUT)?;
        let (data, stride) = (vk::DeviceOrHostAddressConstKHR { device_address }, size_of::<Point>() as u64);
        let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
            .vertex_format(vk::Format::R32G32B32_SFLOAT)
            .vertex_data(data)
            .vertex_stride(stride)
            .max_vertex(points.len() as u32 - 1)
            .index_type(vk::IndexType::NONE_KHR);
        let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default().data(data).stride(2 * stride);
        let info = vk::AccelerationStructureGeometryKHR::default();
        let of_triangles = info
            .geometry_type(vk::GeometryTypeKHR::TRIANGLES)
            .geometry(vk::AccelerationStructureGeometryDataKHR { triangles });
        let info = match geometry {
            Geometry::Opaque(_) => of_triangles.flags(vk::GeometryFlagsKHR::OPAQUE),
            Geometry::Translucent(_) => of_triangles.flags(vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION),
            Geometry::Boxes(_) => info
                .geometry_type(vk::GeometryTypeKHR::AABBS)
                .geometry(vk::AccelerationStructureGeometryDataKHR { aabbs }),
        };
        Ok((info, count as u32))
    }

    fn build(
        &mut self,
        level: vk::AccelerationStructureTypeKHR,
        parts: &[Part],
    ) -> Result<(vk::AccelerationStructureKHR, vk::DeviceAddress)> {
        let api = acceleration_structure::Device::new(&self.gpu.adapter.instance, self.device);
        let (geometries, counts): (Vec<_>, Vec<_>) = parts.iter().copied().unzip();
        let mut info = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
        if self.gpu.has_extension(ash::khr::ray_tracing_position_fetch::NAME) {
            info.flags = vk::BuildAccelerationStructureFlagsKHR::ALLOW_DATA_ACCESS;
        }
        let (on_device, mut sizes) = (vk::AccelerationStructureBuildTypeKHR::DEVICE, Default::default());
        unsafe { api.get_acceleration_structure_build_sizes(on_device, &info, &counts, &mut sizes) };

        let room = vec![0; sizes.acceleration_structure_size as usize];
        let (storage, _) = self.create_addressed(&room, vk::BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR)?;
        let place = vk::AccelerationStructureCreateInfoKHR::default().ty(level).buffer(storage.buffer);
        let handle =
            unsafe { api.create_acceleration_structure(&place.offset(storage.offset).size(storage.range), None) }?;
        let room = vec![0; sizes.build_scratch_size as usize];
        let (_, device_address) = self.create_addressed(&room, vk::BufferUsageFlags::STORAGE_BUFFER)?;
        let info = info.dst_acceleration_structure(handle).scratch_data(vk::DeviceOrHostAddressKHR { device_address });
        let range = |&count: &u32| vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        unsafe {
            api.cmd_build_acceleration_structures(self.commands, &[info], &[&Vec::from_iter(counts.iter().map(range))])
        };
        self.barrier();

        let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(handle);
        let address = unsafe { api.get_acceleration_structure_device_address(&info) };
        self.on_drop(move |_| unsafe { api.destroy_acceleration_structure(handle, None) });
        Ok((handle, address))
    }

    /// `stages` are in the order of [`RayShaders::stages`].
    pub fn create_ray_pipeline(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline> {
        let unused = vk::RayTracingShaderGroupCreateInfoKHR::default()
            .general_shader(vk::SHADER_UNUSED_KHR)
            .closest_hit_shader(vk::SHADER_UNUSED_KHR)
            .any_hit_shader(vk::SHADER_UNUSED_KHR)
            .intersection_shader(vk::SHADER_UNUSED_KHR);
        let hit = unused.ty(vk::RayTracingShaderGroupTypeKHR::TRIANGLES_HIT_GROUP);
        let groups = [unused.general_shader(0), unused.general_shader(1), hit.closest_hit_shader(2).any_hit_shader(3)];
        let info = vk::RayTracingPipelineCreateInfoKHR::default().stages(stages).groups(&groups).layout(layout);
        let api = ray_tracing_pipeline::Device::new(&self.gpu.adapter.instance, self.device);
        let infos = [info.max_pipeline_ray_recursion_depth(1)];
        let created = unsafe { api.create_ray_tracing_pipelines(Default::default(), Default::default(), &infos, None) };
        Ok(created.map_err(|(_, error)| error)?[0])
    }

    pub fn trace(&mut self, pipeline: vk::Pipeline, [width, height, depth]: [u32; 3]) -> Result {
        let adapter = &self.gpu.adapter;
        let mut limits = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
        unsafe { adapter.instance.get_physical_device_properties2(adapter.physical, &mut properties) };
        let (api, size) =
            (ray_tracing_pipeline::Device::new(&adapter.instance, self.device), limits.shader_group_handle_size.into());
        let mut table = |group| -> Result<_> {
            let handle = unsafe { api.get_ray_tracing_shader_group_handles(pipeline, group, 1, size as usize) }?;
            let (_, device_address) = self.create_addressed(&handle, vk::BufferUsageFlags::SHADER_BINDING_TABLE_KHR)?;
            Ok(vk::StridedDeviceAddressRegionKHR { device_address, stride: size, size })
        };
        let (generation, miss, hit) = (table(0)?, table(1)?, table(2)?);
        unsafe {
            api.cmd_trace_rays(self.commands, &generation, &miss, &hit, &Default::default(), width, height, depth)
        };
        Ok(())
    }
}
