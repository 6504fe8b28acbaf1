//! One command buffer, and every Vulkan object that it uses.

use std::time::Instant;

use ash::vk;

use super::Gpu;
use super::job::{Draw, Job, Results, Slot, Texture, Work};
use super::memory::{Buffer, Image};
use crate::Result;

type Destructor = Box<dyn FnOnce(&ash::Device)>;

pub(super) struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub device: &'a ash::Device,
    pub commands: vk::CommandBuffer,
    /// Host-visible buffers to read when the commands have run.
    pub outputs: Vec<(Slot, Buffer)>,
    pub results: Results,
    destructors: Vec<Destructor>,
}

impl<'a> Recorder<'a> {
    pub fn new(gpu: &'a Gpu) -> Result<Self> {
        let (device, commands, results) = (&gpu.device, vk::CommandBuffer::null(), Results::default());
        let mut recorder = Self { gpu, device, commands, outputs: Vec::new(), results, destructors: Vec::new() };
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family);
        let pool = recorder.own(unsafe { device.create_command_pool(&info, None) }?, ash::Device::destroy_command_pool);
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        recorder.commands = unsafe { device.allocate_command_buffers(&info) }?[0];
        unsafe { device.begin_command_buffer(recorder.commands, &Default::default()) }?;
        Ok(recorder)
    }

    /// Destroys `handle` with the recorder, before the objects that were made earlier.
    pub fn own<H: Copy + 'static>(
        &mut self,
        handle: H,
        destroy: unsafe fn(&ash::Device, H, Option<&vk::AllocationCallbacks>),
    ) -> H {
        self.on_drop(move |device| unsafe { destroy(device, handle, None) });
        handle
    }

    pub fn on_drop(&mut self, destroy: impl FnOnce(&ash::Device) + 'static) {
        self.destructors.push(Box::new(destroy));
    }

    pub fn run(mut self, job: &Job) -> Result<Results> {
        self.record(job)?;
        self.barrier();
        let (device, commands) = (self.device, [self.commands]);
        unsafe { device.end_command_buffer(self.commands) }?;
        let submission = [vk::SubmitInfo::default().command_buffers(&commands)];
        for _ in 0..job.runs {
            let (queue, start) = (self.gpu.queue.lock().expect("submitting does not panic"), Instant::now());
            unsafe { device.queue_submit(*queue, &submission, vk::Fence::null()) }?;
            // A fence would let this go on while the layer still lists the submission. The layer's next look at that
            // list would then crash on the destroyed command buffer.
            unsafe { device.queue_wait_idle(*queue) }?;
            self.results.run_times.push(start.elapsed());
        }
        for (slot, buffer) in &self.outputs {
            let bytes = buffer.contents().ok_or_else(|| format!("the shader wrote outside {slot:?}"))?;
            self.results.contents.insert(*slot, bytes);
        }
        Ok(std::mem::take(&mut self.results))
    }

    /// Records a job, and returns its attachments: colour, then depth.
    pub fn record(&mut self, job: &Job) -> Result<Vec<Image>> {
        let bound = self.create_bindings(job)?;
        let (pipeline, bind_point) = self.create_pipeline(job, bound.layout)?;
        let (device, commands) = (self.device, self.commands);
        self.barrier();
        unsafe { device.cmd_bind_pipeline(commands, bind_point, pipeline) };
        unsafe { device.cmd_bind_descriptor_sets(commands, bind_point, bound.layout, 0, &bound.sets, &[]) };
        if !job.push_constants.is_empty() {
            unsafe {
                device.cmd_push_constants(commands, bound.layout, vk::ShaderStageFlags::ALL, 0, &job.push_constants)
            };
        }
        let attachments = match &job.work {
            &Work::Compute { workgroups: [x, y, z], .. } => {
                unsafe { device.cmd_dispatch(commands, x, y, z) };
                Vec::new()
            }
            Work::Render { draw, .. } => self.draw(draw, || {
                let Draw { vertices, instances, .. } = &**draw;
                let (vertex_count, instance_count) = (vertices.len() as u32, instances.len() as u32);
                unsafe { device.cmd_draw(commands, vertex_count, instance_count, vertices.start, instances.start) }
            })?,
            &Work::Mesh { workgroups: [x, y, z], ref draw, .. } => {
                let api = ash::ext::mesh_shader::Device::new(&self.gpu.adapter.instance, device);
                self.draw(draw, || unsafe { api.cmd_draw_mesh_tasks(commands, x, y, z) })?
            }
            &Work::Trace { size, .. } => self.trace(pipeline, size).map(|()| Vec::new())?,
        };
        for (slot, image) in &bound.storage_images {
            self.read_back(*slot, image)?;
        }
        Ok(attachments)
    }

    /// Records `command` in a render pass with the attachments of `draw`.
    fn draw(&mut self, draw: &Draw, command: impl FnOnce()) -> Result<Vec<Image>> {
        let (device, commands) = (self.device, self.commands);
        for (binding, attribute) in (0..).zip(&draw.attributes) {
            let range = self.create_buffer(&attribute.data)?.range;
            unsafe { device.cmd_bind_vertex_buffers(commands, binding, &[range.buffer], &[range.offset]) };
        }
        let colors = draw.colors.iter().map(|&format| self.create_attachment(draw, format, draw.samples));
        let colors = colors.collect::<Result<Vec<_>>>()?;
        let depth =
            draw.depth.map(|_| self.create_attachment(draw, vk::Format::D32_SFLOAT, draw.samples)).transpose()?;

        let attach = |image: &Image, clear_value| {
            let info = vk::RenderingAttachmentInfo::default().image_view(image.view).clear_value(clear_value);
            info.image_layout(vk::ImageLayout::GENERAL).load_op(vk::AttachmentLoadOp::CLEAR)
        };
        let clear = vk::ClearValue { color: vk::ClearColorValue { float32: draw.clear } };
        let color_infos: Vec<_> = colors.iter().map(|image| attach(image, clear)).collect();
        let depth_info = depth.as_ref().zip(draw.depth).map_or_else(Default::default, |(image, (depth, _))| {
            attach(image, vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } })
        });
        let info = vk::RenderingInfo::default().render_area(draw.area()).layer_count(1).view_mask(draw.view_mask());
        let rendering = ash::khr::dynamic_rendering::Device::new(&self.gpu.adapter.instance, device);
        unsafe {
            rendering
                .cmd_begin_rendering(commands, &info.color_attachments(&color_infos).depth_attachment(&depth_info));
            command();
            rendering.cmd_end_rendering(commands);
        }

        for (index, image) in colors.iter().enumerate() {
            let resolved = if draw.samples > 1 { &self.resolve(draw, image)? } else { image };
            self.read_back(Slot::Color(index), resolved)?;
        }
        if let Some(image) = depth.as_ref().filter(|_| draw.samples == 1) {
            self.read_back(Slot::Depth, image)?;
        }
        Ok(colors.into_iter().chain(depth).collect())
    }

    fn create_attachment(&mut self, draw: &Draw, format: vk::Format, samples: u32) -> Result<Image> {
        let usage = match format {
            vk::Format::D32_SFLOAT => vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
            _ => vk::ImageUsageFlags::COLOR_ATTACHMENT,
        };
        let view = if draw.views > 1 { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D };
        let texture = Texture { samples, view, layers: draw.views, ..Texture::new::<u8>(format, draw.size, &[]) };
        self.create_image(&texture, usage | vk::ImageUsageFlags::SAMPLED)
    }

    fn resolve(&mut self, draw: &Draw, image: &Image) -> Result<Image> {
        let resolved = self.create_attachment(draw, image.format, 1)?;
        let vk::BufferImageCopy { image_subresource: all, image_extent: extent, .. } = image.levels[0];
        let region = [vk::ImageResolve::default().src_subresource(all).dst_subresource(all).extent(extent)];
        let general = vk::ImageLayout::GENERAL;
        self.barrier();
        unsafe {
            self.device.cmd_resolve_image(self.commands, image.handle, general, resolved.handle, general, &region)
        };
        Ok(resolved)
    }

    /// Orders everything before against everything after, the host's reads included.
    pub fn barrier(&self) {
        self.barrier_with(&[]);
    }

    pub fn barrier_with(&self, images: &[vk::ImageMemoryBarrier]) {
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let memory = [vk::MemoryBarrier::default().src_access_mask(access).dst_access_mask(access)];
        let stages = vk::PipelineStageFlags::ALL_COMMANDS | vk::PipelineStageFlags::HOST;
        unsafe {
            self.device.cmd_pipeline_barrier(self.commands, stages, stages, Default::default(), &memory, &[], images)
        };
    }
}

impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        while let Some(destroy) = self.destructors.pop() {
            destroy(self.device);
        }
    }
}

impl Draw {
    pub(super) fn view_mask(&self) -> u32 {
        if self.views > 1 { (1 << self.views) - 1 } else { 0 }
    }

    pub(super) fn area(&self) -> vk::Rect2D {
        vk::Extent2D { width: self.size[0], height: self.size[1] }.into()
    }
}
