//! Draws `shaders/rings.wesl`. Only the call to [`load`] depends on the route.

use wgpu::util::DeviceExt;
use wgpu::{BindGroupLayoutEntry, BufferBindingType, BufferUsages};

use crate::gpu::Gpu;
use crate::{Loaded, Result, Route, load};

/// The pixel that the rings surround.
pub const CENTRE: [i32; 2] = [20, 7];
/// Pixels nearer than this are discarded, and stay zero.
pub const HOLE: i32 = 3;
/// What is added to each distance.
pub const SHIFT: i32 = -17;
/// The value of the shader's override.
pub const RING_WIDTH: i32 = 4;
/// The shades of the five bands.
pub const PALETTE: [i32; 5] = [1, 2, 3, 4, 5];

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Sint;
const STORAGE: BufferBindingType = BufferBindingType::Storage { read_only: true };

/// The buffers of each group: binding, type and contents.
const GROUPS: [&[(u32, BufferBindingType, &[i32])]; 3] = [
    &[(7, STORAGE, &[HOLE]), (1, BufferBindingType::Uniform, &CENTRE), (4, STORAGE, &[1000])],
    &[],
    &[(5, STORAGE, &PALETTE)],
];

/// The picture, row by row.
pub fn draw(gpu: &Gpu, route: Route) -> Result<Vec<i32>> {
    let device = &gpu.device;
    let entries =
        GROUPS.map(|buffers| Vec::from_iter(buffers.iter().map(|&(binding, ty, _)| buffer_entry(binding, ty))));
    let shader = shc::check_file(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/rings.wesl"), &shc::Options::default())?;
    let overrides = [("RING_WIDTH", RING_WIDTH.into())];
    let loaded = load(device, &shader, route, &entries.each_ref().map(Vec::as_slice), &overrides)?;

    let layouts = entries.map(|entries| {
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    });
    let pipeline = pipeline(device, &loaded, &layouts);
    gpu.paint(FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT, |encoder, view| {
        let attachment =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_immediates(0, &SHIFT.to_le_bytes());
        for ((layout, buffers), group) in layouts.iter().zip(GROUPS).zip(0..) {
            pass.set_bind_group(group, &bind_group(device, layout, buffers), &[]);
        }
        pass.draw(0..3, 0..1);
    })
}

fn buffer_entry(binding: u32, ty: BufferBindingType) -> BindGroupLayoutEntry {
    let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::FRAGMENT, ty, count: None }
}

fn bind_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    buffers: &[(u32, BufferBindingType, &[i32])],
) -> wgpu::BindGroup {
    let filled = Vec::from_iter(buffers.iter().map(|&(binding, _, numbers)| {
        let (contents, usage) = (bytemuck::cast_slice(numbers), BufferUsages::UNIFORM | BufferUsages::STORAGE);
        (binding, device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage }))
    }));
    let entries = filled
        .iter()
        .map(|(binding, buffer)| wgpu::BindGroupEntry { binding: *binding, resource: buffer.as_entire_binding() });
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &Vec::from_iter(entries) })
}

fn pipeline(device: &wgpu::Device, loaded: &Loaded<'_>, layouts: &[wgpu::BindGroupLayout; 3]) -> wgpu::RenderPipeline {
    let Loaded { module, constants } = loaded;
    let bind_group_layouts = &layouts.each_ref().map(Some);
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts,
        immediate_size: 4,
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("cover"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("rings"),
            compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
            targets: &[Some(FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
