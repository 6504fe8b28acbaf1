//! One compute dispatch. The process ends soon after, so nothing is destroyed.

// Every Vulkan call is unsafe. Each object here is used by one thread, and is read only once the queue is idle.
#![allow(unsafe_code)]

use std::ffi::CString;

use ash::{Device, vk};
use shc::reflection::EntryPoint;

use crate::Result;

pub struct Dispatch<'a> {
    pub words: &'a [u32],
    pub entry_point: &'a EntryPoint,
    pub push_constants: &'a [u8],
    /// A SpecId and its value.
    pub specialization: (u32, u32),
    pub workgroups: [u32; 2],
}

/// `buffers` match the entry point's bindings, and come back as the shader left them.
pub fn run(dispatch: &Dispatch<'_>, buffers: &mut [Vec<u8>]) -> Result<()> {
    let loader = unsafe { ash::Entry::load() }.map_err(|error| format!("cannot load Vulkan: {error}"))?;
    let gpu = Gpu::open(&loader)?;
    let device = &gpu.device;
    let (layout, sets) = create_layout(device, dispatch.entry_point)?;
    let pipeline = create_pipeline(device, layout, dispatch)?;

    let mut mappings = Vec::new();
    for (binding, bytes) in dispatch.entry_point.bindings.iter().zip(&*buffers) {
        let (buffer, mapping) = gpu.create_buffer(bytes)?;
        let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        let write = vk::WriteDescriptorSet::default()
            .dst_set(sets[binding.set as usize])
            .dst_binding(binding.binding)
            .descriptor_type(vk::DescriptorType::from_raw(binding.descriptor_type.to_vulkan()))
            .buffer_info(&whole);
        unsafe { device.update_descriptor_sets(&[write], &[]) };
        mappings.push(mapping);
    }
    gpu.submit(|commands| unsafe {
        device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
        device.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::COMPUTE, layout, 0, &sets, &[]);
        device.cmd_push_constants(commands, layout, vk::ShaderStageFlags::COMPUTE, 0, dispatch.push_constants);
        device.cmd_dispatch(commands, dispatch.workgroups[0], dispatch.workgroups[1], 1);
    })?;
    for (bytes, mapping) in buffers.iter_mut().zip(mappings) {
        unsafe { mapping.copy_to(bytes.as_mut_ptr(), bytes.len()) };
    }
    Ok(())
}

/// The pipeline layout and its descriptor sets, from reflection alone.
fn create_layout(device: &Device, entry_point: &EntryPoint) -> Result<(vk::PipelineLayout, Vec<vk::DescriptorSet>)> {
    let stage = vk::ShaderStageFlags::from_raw(entry_point.stage.to_vulkan());
    let (mut set_layouts, mut pool_sizes) = (Vec::new(), Vec::new());
    for set in 0..=entry_point.bindings.last().map_or(0, |last| last.set) {
        let mut entries = Vec::new();
        for binding in entry_point.bindings.iter().filter(|binding| binding.set == set) {
            let ty = vk::DescriptorType::from_raw(binding.descriptor_type.to_vulkan());
            let descriptor_count = binding.count.ok_or("a runtime-sized binding array needs a count")?;
            let entry = vk::DescriptorSetLayoutBinding::default().binding(binding.binding).stage_flags(stage);
            entries.push(entry.descriptor_type(ty).descriptor_count(descriptor_count));
            pool_sizes.push(vk::DescriptorPoolSize { ty, descriptor_count });
        }
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
        set_layouts.push(unsafe { device.create_descriptor_set_layout(&info, None) }?);
    }
    let range = entry_point.push_constants.as_ref();
    let range = range.map(|range| vk::PushConstantRange { stage_flags: stage, offset: range.offset, size: range.size });
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(range.as_slice());
    let layout = unsafe { device.create_pipeline_layout(&info, None) }?;

    let info = vk::DescriptorPoolCreateInfo::default().max_sets(set_layouts.len() as u32).pool_sizes(&pool_sizes);
    let pool = unsafe { device.create_descriptor_pool(&info, None) }?;
    let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
    Ok((layout, unsafe { device.allocate_descriptor_sets(&info) }?))
}

fn create_pipeline(device: &Device, layout: vk::PipelineLayout, dispatch: &Dispatch<'_>) -> Result<vk::Pipeline> {
    let module =
        unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(dispatch.words), None) }?;
    let (constant_id, value) = dispatch.specialization;
    let (entries, data) = ([vk::SpecializationMapEntry { constant_id, offset: 0, size: 4 }], value.to_ne_bytes());
    let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
    let name = CString::new(dispatch.entry_point.name.as_str())?;
    let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE).module(module);
    let info = vk::ComputePipelineCreateInfo::default()
        .layout(layout)
        .stage(stage.name(&name).specialization_info(&specialization));
    Ok(unsafe { device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) }
        .map_err(|(_, error)| error)?[0])
}

struct Gpu {
    device: Device,
    queue_family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
}

impl Gpu {
    fn open(loader: &ash::Entry) -> Result<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
        let instance =
            unsafe { loader.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None) }?;
        let physical = *unsafe { instance.enumerate_physical_devices() }?.first().ok_or("there is no Vulkan device")?;
        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let compute = families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE));
        let queue_family = compute.ok_or("the device has no compute queue")? as u32;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let device = unsafe {
            instance.create_device(physical, &vk::DeviceCreateInfo::default().queue_create_infos(&queues), None)
        }?;
        Ok(Self { device, queue_family, memory: unsafe { instance.get_physical_device_memory_properties(physical) } })
    }

    /// A buffer that holds `bytes`, and where the host sees it.
    fn create_buffer(&self, bytes: &[u8]) -> Result<(vk::Buffer, *mut u8)> {
        let device = &self.device;
        let usage = vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::STORAGE_BUFFER;
        let buffer = unsafe {
            device.create_buffer(&vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage), None)
        }?;
        let needs = unsafe { device.get_buffer_memory_requirements(buffer) };
        let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let mut types = self.memory.memory_types_as_slice().iter().zip(0..);
        let found =
            types.find(|(ty, index)| needs.memory_type_bits >> index & 1 == 1 && ty.property_flags.contains(shared));
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
        unsafe {
            let memory =
                device.allocate_memory(&info.memory_type_index(found.ok_or("no host-visible memory")?.1), None)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapping = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u8>();
            mapping.copy_from(bytes.as_ptr(), bytes.len());
            Ok((buffer, mapping))
        }
    }

    /// Runs what `record` records, and waits until the host can see its writes.
    fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<()> {
        let device = &self.device;
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
        unsafe {
            let pool = device.create_command_pool(
                &vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family),
                None,
            )?;
            let commands = device.allocate_command_buffers(
                &vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1),
            )?;
            device.begin_command_buffer(commands[0], &vk::CommandBufferBeginInfo::default())?;
            record(commands[0]);
            device.cmd_pipeline_barrier(commands[0], from, to, vk::DependencyFlags::empty(), &[to_host], &[], &[]);
            device.end_command_buffer(commands[0])?;
            let queue = device.get_device_queue(self.queue_family, 0);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&commands)], vk::Fence::null())?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }
}
