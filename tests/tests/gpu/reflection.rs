//! Pipelines whose layouts, buffers and specialization come from reflection alone.

use shc::Options;
use shc::reflection::{Binding, DescriptorType, Reflection, Type};
use shc_tests::gpu::{Gpu, Job, Resource, Sampler, Shader, Texture, vk};
use shc_tests::to_bytes;

const SOURCE: &str = "
struct Cell { @size(12) flag: f32, turn: mat2x2f, @align(32) weights: array<f32, 3> }
struct Grid { origin: vec3f, scale: f32, cells: array<Cell, 2>, basis: mat3x3f }
struct Step { time: f32, push: vec2f }
struct Totals { tag: vec3u, sums: array<vec3f> }

override WIDTH = 1u;
override BIAS: f32;

@group(2) @binding(5) var<uniform> grid: Grid;
@group(0) @binding(3) var<storage> copy: Grid;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(3) @binding(0) var nearest: sampler;
@group(3) @binding(9) var written: texture_storage_2d<r32float, write>;
@group(1) @binding(0) var<storage, read_write> totals: Totals;
var<immediate> step: Step;

@compute @workgroup_size(WIDTH)
fn main(@builtin(local_invocation_index) i: u32) {
    let from_uniform = vec3f(grid.cells[1].turn[1].y, grid.cells[1].weights[2], grid.basis[2].x);
    let from_storage = vec3f(copy.cells[1].turn[1].y, copy.cells[1].weights[2], copy.basis[2].x);
    if i == WIDTH - 1 {
        totals.sums[0] = from_uniform + from_storage * 100;
        textureStore(written, vec2(0), vec4f(textureSampleLevel(image, nearest, vec2f(), 0).x + step.push.y + BIAS + f32(i)));
    }
}";

/// The offset of a scalar, by a path of member names and indices.
fn offset(reflection: &Reflection, ty: &Type, path: &[&str]) -> usize {
    let [first, rest @ ..] = path else { return 0 };
    let index = || first.parse::<usize>().unwrap();
    match ty {
        &Type::Struct { index, .. } => {
            let member = reflection.structs[index].members.iter().find(|member| member.name == *first).unwrap();
            member.offset as usize + offset(reflection, &member.ty, rest)
        }
        Type::Array { element, stride, .. } => index() * *stride as usize + offset(reflection, element, rest),
        Type::Matrix { stride, .. } => index() * *stride as usize + 4 * rest[0].parse::<usize>().unwrap(),
        _ => 4 * index(),
    }
}

/// `size` bytes that are zero but for the floats given.
fn fill(reflection: &Reflection, ty: &Type, size: u64, values: &[(&str, f32)]) -> Vec<u8> {
    let mut floats = vec![0.0; size as usize / 4];
    for &(path, value) in values {
        floats[offset(reflection, ty, &Vec::from_iter(path.split('.'))) / 4] = value;
    }
    to_bytes(&floats)
}

fn resource(reflection: &Reflection, binding: &Binding) -> Resource {
    let grid = [("cells.1.turn.1.1", 2.0), ("cells.1.weights.2", 3.0), ("basis.2.0", 5.0)];
    let bytes =
        || fill(reflection, &binding.ty, binding.min_size.unwrap(), if binding.name == "totals" { &[] } else { &grid });
    let texel = || Texture::new(vk::Format::R32_SFLOAT, [1, 1], &[7000f32]);
    match vk::DescriptorType::from_raw(binding.descriptor_type.to_vulkan()) {
        vk::DescriptorType::UNIFORM_BUFFER => Resource::Uniform(bytes()),
        vk::DescriptorType::STORAGE_BUFFER => Resource::Storage(bytes()),
        vk::DescriptorType::SAMPLED_IMAGE => Resource::Texture(texel()),
        vk::DescriptorType::STORAGE_IMAGE => Resource::StorageTexture(texel()),
        vk::DescriptorType::SAMPLER => Resource::Sampler(Sampler::default()),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_pipeline_is_built_from_reflection_alone() {
    let Some(gpu) = Gpu::find() else { return };
    let plain = Options::default().spec_constants(true).reflect(true);
    let remapped = plain.clone().remap_binding((2, 5), (1, 0)).remap_binding((1, 0), (0, 7));
    let standard = plain.clone().target(shc::Target::Vulkan1_3).feature(shc::Feature::UniformBufferStandardLayout);
    for options in [plain, remapped, standard] {
        let output = shc::compile(SOURCE, &options).unwrap();
        let reflection = output.reflection().unwrap();
        let entry_point = &reflection.entry_points[0];
        let range = entry_point.push_constants.as_ref().unwrap();
        let spec_id = |name: &str| reflection.overrides.iter().find(|o| o.name == name).unwrap().spec_id.unwrap();
        assert_eq!(entry_point.workgroup.as_ref().unwrap().size_spec_ids[0], Some(spec_id("WIDTH")));

        let mut job = Job::compute(Shader::new(output.words(), &entry_point.name), [1, 1, 1])
            .push_constants(&fill(reflection, &range.ty, range.size.into(), &[("push.1", 600.0)]))
            .specialize(spec_id("WIDTH"), 5u32)
            .specialize(spec_id("BIAS"), 50f32);
        for binding in &entry_point.bindings {
            job = job.bind(binding.set, binding.binding, resource(reflection, binding));
        }
        let results = gpu.run(&job).unwrap();

        let read = |binding: &Binding| results.read::<f32>(binding.set, binding.binding);
        let totals = entry_point.bindings.iter().find(|binding| binding.name == "totals").unwrap();
        assert_eq!(read(totals)[offset(reflection, &totals.ty, &["sums", "0"]) / 4..][..3], [202.0, 303.0, 505.0]);
        let written =
            entry_point.bindings.iter().find(|binding| binding.descriptor_type == DescriptorType::StorageImage);
        assert_eq!(read(written.unwrap()), [7654.0]);
    }
}
