//! Shader stages, and compute and graphics pipelines.

use std::ffi::CString;

use ash::vk;

use super::job::{Draw, Job, Shader, Work};
use super::memory::texel_size;
use super::recorder::Recorder;
use crate::Result;

/// What a `PipelineShaderStageCreateInfo` points to.
struct Stage {
    kind: vk::ShaderStageFlags,
    module: vk::ShaderModule,
    entry: CString,
    flags: vk::PipelineShaderStageCreateFlags,
    subgroup_size: Option<vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo<'static>>,
}

impl Stage {
    fn info<'a>(&'a mut self, constants: &'a vk::SpecializationInfo) -> vk::PipelineShaderStageCreateInfo<'a> {
        let info = vk::PipelineShaderStageCreateInfo::default().stage(self.kind).module(self.module).name(&self.entry);
        self.subgroup_size
            .iter_mut()
            .fold(info.flags(self.flags).specialization_info(constants), |info, size| info.push_next(size))
    }
}

impl Recorder<'_> {
    pub fn create_pipeline(
        &mut self,
        job: &Job,
        layout: vk::PipelineLayout,
    ) -> Result<(vk::Pipeline, vk::PipelineBindPoint)> {
        let (mut entries, mut data) = (Vec::new(), Vec::new());
        for &(constant_id, ref bytes) in &job.specialization {
            entries.push(vk::SpecializationMapEntry { constant_id, offset: data.len() as u32, size: bytes.len() });
            data.extend_from_slice(bytes);
        }
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let stages = job.work.stages().into_iter().map(|(kind, shader)| self.create_stage(shader, kind));
        let mut stages = stages.collect::<Result<Vec<_>>>()?;
        let stages = Vec::from_iter(stages.iter_mut().map(|stage| stage.info(&constants)));
        let (pipeline, bind_point) = match &job.work {
            Work::Compute { .. } => {
                let info = vk::ComputePipelineCreateInfo::default().layout(layout).stage(stages[0]);
                let created = unsafe { self.device.create_compute_pipelines(Default::default(), &[info], None) };
                (created.map_err(|(_, error)| error)?[0], vk::PipelineBindPoint::COMPUTE)
            }
            Work::Render { draw, .. } | Work::Mesh { draw, .. } => {
                (self.create_graphics_pipeline(&stages, layout, draw)?, vk::PipelineBindPoint::GRAPHICS)
            }
            Work::Trace { .. } => (self.create_ray_pipeline(&stages, layout)?, vk::PipelineBindPoint::RAY_TRACING_KHR),
        };
        Ok((self.own(pipeline, ash::Device::destroy_pipeline), bind_point))
    }

    pub fn create_module(&mut self, words: &[u32]) -> Result<vk::ShaderModule> {
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        Ok(self.own(unsafe { self.device.create_shader_module(&info, None) }?, ash::Device::destroy_shader_module))
    }

    fn create_stage(&mut self, shader: &Shader, kind: vk::ShaderStageFlags) -> Result<Stage> {
        let module = self.create_module(&shader.words)?;
        let require =
            |size| vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default().required_subgroup_size(size);
        Ok(Stage {
            kind,
            module,
            flags: shader.flags,
            entry: CString::new(&*shader.entry)?,
            subgroup_size: shader.subgroup_size.map(require),
        })
    }

    fn create_graphics_pipeline(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
        draw: &Draw,
    ) -> Result<vk::Pipeline> {
        let (buffers, attributes) = vertex_inputs(draw);
        let inputs = vk::PipelineVertexInputStateCreateInfo::default();
        let inputs = inputs.vertex_binding_descriptions(&buffers).vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(draw.topology);
        let (viewports, scissors) = ([viewport(draw)], [draw.area()]);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::SampleCountFlags::from_raw(draw.samples);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
        let blends = vec![blend(draw); draw.colors.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let mut formats = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&draw.colors);
        formats.view_mask = draw.view_mask();
        let mut depth = vk::PipelineDepthStencilStateCreateInfo::default();
        if let Some((_, compare)) = draw.depth {
            formats.depth_attachment_format = vk::Format::D32_SFLOAT;
            depth = depth.depth_test_enable(true).depth_write_enable(true).depth_compare_op(compare);
        }
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .layout(layout)
            .vertex_input_state(&inputs)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .push_next(&mut formats);
        let created = unsafe { self.device.create_graphics_pipelines(Default::default(), &[info], None) };
        Ok(created.map_err(|(_, error)| error)?[0])
    }
}

fn vertex_inputs(draw: &Draw) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let described = (0..).zip(&draw.attributes).map(|(binding, input)| {
        let buffer = vk::VertexInputBindingDescription::default().binding(binding).stride(texel_size(input.format));
        (
            buffer,
            vk::VertexInputAttributeDescription { location: input.location, binding, format: input.format, offset: 0 },
        )
    });
    described.unzip()
}

fn viewport(draw: &Draw) -> vk::Viewport {
    let ([width, height], [min_depth, max_depth]) = (draw.size.map(|extent| extent as f32), draw.depth_range);
    let (y, height) = if draw.y_up { (height, -height) } else { (0.0, height) };
    vk::Viewport { x: 0.0, y, width, height, min_depth, max_depth }
}

fn blend(draw: &Draw) -> vk::PipelineColorBlendAttachmentState {
    let state = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
    let Some([source, destination]) = draw.blend else { return state };
    let state = state.blend_enable(true).src_color_blend_factor(source).dst_color_blend_factor(destination);
    state.src_alpha_blend_factor(source).dst_alpha_blend_factor(destination)
}
