//! Buffers and images, and moving bytes into and out of them. Images stay in the general layout.

use ash::khr::buffer_device_address;
use ash::vk;

use super::job::{Contents, Slot, Texture};
use super::recorder::Recorder;
use crate::{Result, ensure};

/// The bytes on each side of a buffer's contents. It is also the largest offset alignment that Vulkan allows.
const MARGIN: [u8; 256] = [0xa7; 256];

/// A host-visible buffer with a margin at each end.
pub(super) struct Buffer {
    /// The part between the margins.
    pub range: vk::DescriptorBufferInfo,
    mapped: *const u8,
}

impl Buffer {
    /// The contents, unless a margin has changed. The device must have finished with the buffer.
    pub fn contents(&self) -> Option<Vec<u8>> {
        let all = unsafe { std::slice::from_raw_parts(self.mapped, self.range.range as usize + 2 * MARGIN.len()) };
        Some(all.strip_prefix(&MARGIN)?.strip_suffix(&MARGIN)?.to_vec())
    }
}

pub(super) struct Image {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    pub format: vk::Format,
    /// Where each mip level lies in a [`Buffer`] of packed texels.
    pub levels: Vec<vk::BufferImageCopy>,
    packed_size: usize,
}

impl Recorder<'_> {
    fn allocate(
        &mut self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
        has_address: bool,
    ) -> Result<vk::DeviceMemory> {
        let mut types = (0..).zip(&self.gpu.memory_types);
        let suitable =
            types.find(|(index, offered)| needs.memory_type_bits >> index & 1 == 1 && offered.contains(flags));
        let mut info = vk::MemoryAllocateInfo::default().memory_type_index(suitable.ok_or("no suitable memory")?.0);
        let mut with_address = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        if has_address {
            info = info.push_next(&mut with_address);
        }
        let memory = unsafe { self.device.allocate_memory(&info.allocation_size(needs.size), None) }?;
        Ok(self.own(memory, ash::Device::free_memory))
    }

    /// A buffer for any use that needs no extension.
    pub fn create_buffer(&mut self, contents: &[u8]) -> Result<Buffer> {
        use vk::BufferUsageFlags as Usage;
        let in_shaders = Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | Usage::STORAGE_TEXEL_BUFFER;
        self.create_buffer_for(contents, in_shaders | Usage::VERTEX_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST)
    }

    /// A buffer, and the address of its contents.
    pub fn create_addressed(
        &mut self,
        contents: &[u8],
        usage: vk::BufferUsageFlags,
    ) -> Result<(vk::DescriptorBufferInfo, vk::DeviceAddress)> {
        let range = self.create_buffer_for(contents, usage | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS)?.range;
        let info = vk::BufferDeviceAddressInfo::default().buffer(range.buffer);
        let start = if self.gpu.has_extension(buffer_device_address::NAME) {
            let api = buffer_device_address::Device::new(&self.gpu.adapter.instance, self.device);
            unsafe { api.get_buffer_device_address(&info) }
        } else {
            unsafe { self.device.get_buffer_device_address(&info) }
        };
        Ok((range, start + range.offset))
    }

    fn create_buffer_for(&mut self, contents: &[u8], usage: vk::BufferUsageFlags) -> Result<Buffer> {
        let (device, bytes) = (self.device, [&MARGIN, contents, &MARGIN].concat());
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        let buffer = self.own(unsafe { device.create_buffer(&info, None) }?, ash::Device::destroy_buffer);
        let for_host = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let has_address = usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS);
        let memory = self.allocate(unsafe { device.get_buffer_memory_requirements(buffer) }, for_host, has_address)?;
        unsafe { device.bind_buffer_memory(buffer, memory, 0) }?;
        let mapped = unsafe { device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()) }?.cast::<u8>();
        unsafe { mapped.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        let range = vk::DescriptorBufferInfo { buffer, offset: MARGIN.len() as u64, range: contents.len() as u64 };
        Ok(Buffer { range, mapped })
    }

    /// An image with the texture's shape and contents.
    pub fn create_texture(&mut self, texture: &Texture, usage: vk::ImageUsageFlags) -> Result<Image> {
        let mut texels = match &texture.contents {
            Contents::Texels(texels) => texels.clone(),
            Contents::Drawn(job) => {
                // Only the outermost job's resources are read back.
                let outer_outputs = self.outputs.len();
                let attachments = self.record(job)?;
                self.outputs.truncate(outer_outputs);
                return Ok(attachments.into_iter().next().ok_or("the job draws nothing")?);
            }
        };
        ensure!(texture.samples == 1, "a multisampled texture must be drawn");
        let image = self.create_image(texture, usage)?;
        ensure!(texels.len() <= image.packed_size, "the texture has room for only {} bytes", image.packed_size);
        texels.resize(image.packed_size, 0);
        let source = self.create_buffer(&texels)?.range.buffer;
        unsafe {
            self.device.cmd_copy_buffer_to_image(
                self.commands,
                source,
                image.handle,
                vk::ImageLayout::GENERAL,
                &image.levels,
            )
        };
        Ok(image)
    }

    /// An image with the texture's shape, and no contents yet.
    pub fn create_image(&mut self, texture: &Texture, usage: vk::ImageUsageFlags) -> Result<Image> {
        use vk::ImageViewType as View;
        let (device, format) = (self.device, texture.format);
        let (ty, flags) = match texture.view {
            View::TYPE_1D | View::TYPE_1D_ARRAY => (vk::ImageType::TYPE_1D, Default::default()),
            View::TYPE_3D => (vk::ImageType::TYPE_3D, Default::default()),
            View::CUBE | View::CUBE_ARRAY => (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::CUBE_COMPATIBLE),
            _ => (vk::ImageType::TYPE_2D, Default::default()),
        };
        let (levels, packed_size) = packed_levels(texture);
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(ty)
            .format(format)
            .extent(levels[0].image_extent)
            .mip_levels(texture.levels)
            .array_layers(texture.layers)
            .samples(vk::SampleCountFlags::from_raw(texture.samples))
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let handle = self.own(unsafe { device.create_image(&info, None) }?, ash::Device::destroy_image);
        let memory =
            self.allocate(unsafe { device.get_image_memory_requirements(handle) }, Default::default(), false)?;
        unsafe { device.bind_image_memory(handle, memory, 0) }?;

        let all = vk::ImageSubresourceRange::default().aspect_mask(aspect(format));
        let all = all.level_count(texture.levels).layer_count(texture.layers);
        let to_general = vk::ImageMemoryBarrier::default().image(handle).subresource_range(all);
        self.barrier_with(&[to_general.new_layout(vk::ImageLayout::GENERAL)]);
        let info = vk::ImageViewCreateInfo::default().image(handle).view_type(texture.view).format(format);
        let view = unsafe { device.create_image_view(&info.subresource_range(all), None) }?;
        Ok(Image { handle, view: self.own(view, ash::Device::destroy_image_view), format, levels, packed_size })
    }

    /// Copies an image's texels to the results.
    pub fn read_back(&mut self, slot: Slot, image: &Image) -> Result {
        let buffer = self.create_buffer(&vec![0; image.packed_size])?;
        let (general, target) = (vk::ImageLayout::GENERAL, buffer.range.buffer);
        self.barrier();
        unsafe { self.device.cmd_copy_image_to_buffer(self.commands, image.handle, general, target, &image.levels) };
        self.outputs.push((slot, buffer));
        Ok(())
    }
}

fn packed_levels(texture: &Texture) -> (Vec<vk::BufferImageCopy>, usize) {
    let (mut levels, mut size) = (Vec::new(), 0);
    for level in 0..texture.levels {
        let [width, height, depth] = texture.size_of_level(level);
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(aspect(texture.format));
        let copy = vk::BufferImageCopy::default().buffer_offset((MARGIN.len() + size) as u64);
        let copy = copy.image_subresource(layers.mip_level(level).layer_count(texture.layers));
        levels.push(copy.image_extent(vk::Extent3D { width, height, depth }));
        size += (width * height * depth * texture.layers * texel_size(texture.format)) as usize;
    }
    (levels, size)
}

fn aspect(format: vk::Format) -> vk::ImageAspectFlags {
    if format == vk::Format::D32_SFLOAT { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
}

/// The bytes in one texel. A format's name lists its channels' bits, as in `A2B10G10R10_UNORM_PACK32`.
pub(super) fn texel_size(format: vk::Format) -> u32 {
    let name = format!("{format:?}");
    let channels = name.split('_').next().unwrap_or_default();
    channels.split(char::is_alphabetic).filter_map(|bits| bits.parse::<u32>().ok()).sum::<u32>() / 8
}
