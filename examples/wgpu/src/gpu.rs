//! A device, and reading a texture back from it. Nothing here is particular to shc.

use crate::Result;

/// The width and height of every texture. A row of 32-bit texels then needs no padding to be copied.
pub const SIZE: [u32; 2] = [wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4, 16];

/// A Vulkan device and its queue.
pub struct Gpu {
    /// It can pass modules through, and has immediates.
    pub device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the first device, with these further features.
    pub fn open(features: wgpu::Features) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: features | wgpu::Features::PASSTHROUGH_SHADERS | wgpu::Features::IMMEDIATES,
            required_limits: wgpu::Limits { max_immediate_size: 4, ..Default::default() },
            ..Default::default()
        }))?;
        Ok(Self { device, queue })
    }

    /// Has `record` write to a new texture with 32-bit texels, and gives those texels row by row.
    pub fn paint(
        &self,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        record: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::TextureView),
    ) -> Result<Vec<i32>> {
        let [width, height] = SIZE;
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (4 * width * height).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder, &texture.create_view(&Default::default()));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        // If mapping fails, so does asking for the range.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(bytemuck::cast_slice(&buffer.get_mapped_range(..)?).to_vec())
    }
}
