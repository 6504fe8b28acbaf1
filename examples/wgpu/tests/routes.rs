//! Each route against values from the CPU.

use shc_example_wgpu::gpu::{Gpu, SIZE};
use shc_example_wgpu::scene::{self, CENTRE, HOLE, PALETTE, RING_WIDTH, SHIFT};
use shc_example_wgpu::{Route, load};

fn open(features: wgpu::Features) -> Option<Gpu> {
    shc_tests::gpu::Gpu::find().map(|_| Gpu::open(features).unwrap())
}

#[test]
fn every_route_draws_the_same_picture() {
    let Some(gpu) = open(wgpu::Features::empty()) else { return };
    let [width, height] = SIZE.map(|extent| extent as i32);
    let expected = Vec::from_iter((0..width * height).map(|pixel| {
        let distance = (pixel % width - CENTRE[0]).abs() + (pixel / width - CENTRE[1]).abs();
        if distance < HOLE { 0 } else { PALETTE[((distance + SHIFT) / RING_WIDTH % 3 + 2) as usize] }
    }));
    for route in Route::ALL {
        assert_eq!(scene::draw(&gpu, route).unwrap(), expected, "{route:?}");
    }
}

/// naga's reader has no way to learn this format from SPIR-V, so that route is left out.
#[test]
fn a_bgra_storage_texture_gets_its_channels_in_order() {
    let Some(gpu) = open(wgpu::Features::BGRA8UNORM_STORAGE) else { return };
    let source = "@group(0) @binding(3) var image: texture_storage_2d<bgra8unorm, write>;
        @compute @workgroup_size(1) fn main() { textureStore(image, vec2(0), vec4f(10, 20, 30, 40) / 255); }";
    let (shader, device) = (shc::check(source, &shc::Options::default()).unwrap(), &gpu.device);
    let (format, access) = (wgpu::TextureFormat::Bgra8Unorm, wgpu::StorageTextureAccess::WriteOnly);
    let ty = wgpu::BindingType::StorageTexture { access, format, view_dimension: wgpu::TextureViewDimension::D2 };
    let entries =
        &[wgpu::BindGroupLayoutEntry { binding: 3, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }];
    let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let layouts = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(layout)], ..Default::default() };
    for route in [Route::Wgsl, Route::Passthrough] {
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&device.create_pipeline_layout(&layouts)),
            module: &load(device, &shader, route, &[entries], &[]).unwrap().module,
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        });
        let texels = gpu.paint(format, wgpu::TextureUsages::STORAGE_BINDING, |encoder, view| {
            let entries = &[wgpu::BindGroupEntry { binding: 3, resource: wgpu::BindingResource::TextureView(view) }];
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(
                0,
                &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
                &[],
            );
            pass.dispatch_workgroups(1, 1, 1);
        });
        assert_eq!(texels.unwrap()[0].to_le_bytes(), [30, 20, 10, 40], "{route:?}");
    }
}
