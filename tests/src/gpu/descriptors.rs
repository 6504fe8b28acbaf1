//! A job's resources, its descriptor sets and its pipeline layout.

use ash::vk;

use super::job::{Job, Resource, Sampler, Slot};
use super::memory::Image;
use super::recorder::Recorder;
use crate::Result;

pub(super) struct Bindings {
    pub layout: vk::PipelineLayout,
    pub sets: Vec<vk::DescriptorSet>,
    pub storage_images: Vec<(Slot, Image)>,
}

fn descriptor_type(resource: &Resource) -> vk::DescriptorType {
    match resource {
        Resource::Uniform(_) => vk::DescriptorType::UNIFORM_BUFFER,
        Resource::Storage(_) => vk::DescriptorType::STORAGE_BUFFER,
        Resource::Texture(_) => vk::DescriptorType::SAMPLED_IMAGE,
        Resource::StorageTexture(_) => vk::DescriptorType::STORAGE_IMAGE,
        Resource::Sampler(_) => vk::DescriptorType::SAMPLER,
        Resource::TexelBuffer(..) => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
        Resource::Scene(_) => vk::DescriptorType::ACCELERATION_STRUCTURE_KHR,
    }
}

impl Recorder<'_> {
    pub fn create_bindings(&mut self, job: &Job) -> Result<Bindings> {
        let device = self.device;
        let last_group = job.bindings.keys().next_back().map_or(0, |&(group, _)| group);
        let set_layouts =
            (0..=last_group).map(|group| self.create_set_layout(job, group)).collect::<Result<Vec<_>>>()?;
        let size = job.push_constants.len() as u32;
        let push =
            (size > 0).then_some(vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::ALL, offset: 0, size });
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(push.as_slice());
        let layout =
            self.own(unsafe { device.create_pipeline_layout(&info, None) }?, ash::Device::destroy_pipeline_layout);

        let room_for = |resource| vk::DescriptorPoolSize { ty: descriptor_type(resource), descriptor_count: 1 };
        let sizes: Vec<_> = job.bindings.values().flatten().map(room_for).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(last_group + 1).pool_sizes(&sizes);
        let pool =
            self.own(unsafe { device.create_descriptor_pool(&info, None) }?, ash::Device::destroy_descriptor_pool);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
        let sets = unsafe { device.allocate_descriptor_sets(&info) }?;

        let mut storage_images = Vec::new();
        for (&(group, binding), resources) in &job.bindings {
            for (element, resource) in resources.iter().enumerate() {
                let write = vk::WriteDescriptorSet::default().dst_set(sets[group as usize]).dst_binding(binding);
                let write = write.dst_array_element(element as u32).descriptor_type(descriptor_type(resource));
                let slot = Slot::Binding { group, binding, element };
                storage_images.extend(self.write_descriptor(write, slot, resource)?.map(|image| (slot, image)));
            }
        }
        Ok(Bindings { layout, sets, storage_images })
    }

    fn create_set_layout(&mut self, job: &Job, group: u32) -> Result<vk::DescriptorSetLayout> {
        let describe = |(&(_, binding), resources): (_, &Vec<Resource>)| {
            let entry =
                vk::DescriptorSetLayoutBinding::default().binding(binding).stage_flags(vk::ShaderStageFlags::ALL);
            entry.descriptor_type(descriptor_type(&resources[0])).descriptor_count(resources.len() as u32)
        };
        let entries: Vec<_> = job.bindings.range((group, 0)..=(group, u32::MAX)).map(describe).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
        let layout = unsafe { self.device.create_descriptor_set_layout(&info, None) }?;
        Ok(self.own(layout, ash::Device::destroy_descriptor_set_layout))
    }

    /// Creates a resource and points a descriptor at it. Returns the image if the shader can write to it.
    fn write_descriptor(
        &mut self,
        write: vk::WriteDescriptorSet,
        slot: Slot,
        resource: &Resource,
    ) -> Result<Option<Image>> {
        let mut info = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
        let mut writable = None;
        match resource {
            Resource::Uniform(bytes) | Resource::Storage(bytes) => {
                let buffer = self.create_buffer(bytes)?;
                unsafe { self.device.update_descriptor_sets(&[write.buffer_info(&[buffer.range])], &[]) };
                self.outputs.push((slot, buffer));
                return Ok(None);
            }
            &Resource::TexelBuffer(format, ref bytes) => {
                let buffer = self.create_buffer(bytes)?;
                let vk::DescriptorBufferInfo { buffer: handle, offset, range } = buffer.range;
                let info =
                    vk::BufferViewCreateInfo::default().buffer(handle).format(format).offset(offset).range(range);
                let view =
                    self.own(unsafe { self.device.create_buffer_view(&info, None) }?, ash::Device::destroy_buffer_view);
                unsafe { self.device.update_descriptor_sets(&[write.texel_buffer_view(&[view])], &[]) };
                self.outputs.push((slot, buffer));
                return Ok(None);
            }
            Resource::Scene(instances) => {
                let scenes = [self.create_scene(instances)?];
                let mut info =
                    vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&scenes);
                unsafe { self.device.update_descriptor_sets(&[write.descriptor_count(1).push_next(&mut info)], &[]) };
                return Ok(None);
            }
            Resource::Texture(texture) => {
                info.image_view = self.create_texture(texture, vk::ImageUsageFlags::SAMPLED)?.view
            }
            Resource::StorageTexture(texture) => {
                info.image_view = writable.insert(self.create_texture(texture, vk::ImageUsageFlags::STORAGE)?).view;
            }
            Resource::Sampler(sampler) => info.sampler = self.create_sampler(sampler)?,
        }
        unsafe { self.device.update_descriptor_sets(&[write.image_info(&[info])], &[]) };
        Ok(writable)
    }

    fn create_sampler(&mut self, sampler: &Sampler) -> Result<vk::Sampler> {
        let between_levels = match sampler.filter {
            vk::Filter::LINEAR => vk::SamplerMipmapMode::LINEAR,
            _ => vk::SamplerMipmapMode::NEAREST,
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(sampler.filter)
            .min_filter(sampler.filter)
            .mipmap_mode(between_levels)
            .address_mode_u(sampler.address)
            .address_mode_v(sampler.address)
            .address_mode_w(sampler.address)
            .compare_enable(sampler.compare.is_some())
            .compare_op(sampler.compare.unwrap_or_default())
            .max_lod(vk::LOD_CLAMP_NONE);
        Ok(self.own(unsafe { self.device.create_sampler(&info, None) }?, ash::Device::destroy_sampler))
    }
}
