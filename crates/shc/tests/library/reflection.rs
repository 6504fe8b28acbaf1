//! Reflection. Expected layouts are worked out by hand from the WGSL specification.

use shc::reflection::{Access, DescriptorType, Reflection, Type};
use shc::{Feature, Options, Target};

fn reflect(source: &str, options: Options) -> Reflection {
    shc::compile(source, &options.reflect(true)).unwrap().reflection().unwrap().clone()
}

fn sample() -> Reflection {
    reflect(include_str!("sample.wgsl"), Options::default().spec_constants(true).override_value("BIAS", -2.0))
}

#[test]
fn each_entry_point_lists_the_resources_that_it_uses() {
    let sample = sample();
    let bindings = |name| -> Vec<_> {
        let bindings = sample.entry_point(name).unwrap().bindings.iter();
        bindings.map(|b| (b.set, b.binding, b.descriptor_type, b.count.unwrap(), b.access, b.min_size)).collect()
    };
    use Access::*;
    use DescriptorType::*;
    assert_eq!(bindings("place"), [(0, 0, UniformBuffer, 1, Read, Some(64))]);
    assert_eq!(
        bindings("shade"),
        [(0, 1, SampledImage, 1, Read, None), (0, 2, SampledImage, 4, Read, None), (0, 3, Sampler, 1, Read, None)]
    );
    assert_eq!(
        bindings("cull"),
        [
            (1, 4, StorageBuffer, 1, ReadWrite, Some(128)),
            (2, 0, StorageImage, 1, Write, None),
            (2, 1, StorageBuffer, 1, Read, Some(64))
        ]
    );
    let ranges = sample
        .entry_points
        .iter()
        .map(|entry_point| entry_point.push_constants.as_ref().map(|range| (range.offset, range.size)));
    assert_eq!(Vec::from_iter(ranges), [None, None, Some((0, 8))]);
}

#[test]
fn structures_have_offsets_and_strides() {
    let sample = sample();
    let layout =
        |index: usize| Vec::from_iter(sample.structs[index].members.iter().map(|member| (member.offset, member.size)));
    assert_eq!((sample.structs[0].size, layout(0)), (64, vec![(0, 12), (12, 4), (32, 4)]));
    assert_eq!((sample.structs[1].align, layout(1)), (32, vec![(0, 4), (16, 48), (64, 64)]));
    assert!(matches!(sample.structs[1].members[1].ty, Type::Matrix { stride: 16, .. }));
    let Type::Array { element, length: None, stride: 64, .. } = &sample.structs[1].members[2].ty else { panic!() };
    assert!(matches!(**element, Type::Struct { index: 0, .. }));
}

#[test]
fn a_structure_is_described_once_however_often_it_is_nested() {
    let levels = String::from_iter((1..24).map(|level| format!("struct S{level} {{ a: S{0}, b: S{0} }}", level - 1)));
    let source =
        levels + "struct S0 { x: f32 } @group(0) @binding(0) var<storage> s: S23; @fragment fn main() { _ = &s; }";
    assert_eq!(reflect(&source, Options::default().validate(false)).structs.len(), 24);
}

#[test]
fn overrides_are_baked_specializable_or_derived() {
    let sample = sample();
    let overrides = Vec::from_iter(sample.overrides.iter().map(|o| (o.name.as_str(), o.spec_id.is_some(), o.value)));
    assert_eq!(
        overrides,
        [("WIDTH", true, Some(32.0)), ("GAIN", true, None), ("DOUBLE", false, None), ("BIAS", false, Some(-2.0))]
    );
    let used = Vec::from_iter(sample.entry_points.iter().map(|entry_point| entry_point.overrides.join(" ")));
    assert_eq!(used, ["", "GAIN BIAS", "WIDTH DOUBLE"]);
    let cull = sample.entry_point("cull").unwrap();
    let workgroup = cull.workgroup.as_ref().unwrap();
    assert_eq!(
        (workgroup.size, workgroup.size_spec_ids, workgroup.memory),
        ([32, 2, 1], [Some(7), None, None], 64 * 16 + 16)
    );
    assert_eq!(cull.required_subgroup_size, Some(8));
}

#[test]
fn requirements_follow_the_module_and_the_target() {
    let needs = |source: &str, options| {
        let requirements = reflect(source, options).requirements;
        [requirements.features, requirements.extensions, requirements.subgroup_operations].concat().join(" ")
    };
    let (plain, target) = (Options::default, |target| Options::default().target(target));
    let half = "enable f16; @fragment fn main(@location(0) x: f32) -> @location(0) f32 { return f32(h(x)); } fn h(x: f32) -> f16 { return f16(x) * 3; }";
    assert_eq!(needs(half, plain()), "shaderFloat16 VK_KHR_shader_float16_int8");
    assert_eq!(needs(half, target(Target::Vulkan1_2)), "shaderFloat16");
    let summed = format!("enable subgroups; {}", half.replace("f16(x) * 3", "subgroupAdd(f16(x))"));
    let expected =
        "shaderFloat16 shaderSubgroupExtendedTypes VK_SUBGROUP_FEATURE_ARITHMETIC_BIT VK_SUBGROUP_FEATURE_BASIC_BIT";
    assert_eq!(needs(&summed, target(Target::Vulkan1_2)), expected);

    let histogram = include_str!("../../../../examples/histogram.wgsl");
    assert_eq!(needs(histogram, plain()), "");
    assert_eq!(needs(histogram, plain().debug_info(true)), "VK_KHR_shader_non_semantic_info");
    assert_eq!(needs(histogram, target(Target::Vulkan1_3)), "");
    assert_eq!(
        needs("@group(0) @binding(0) var<storage, read_write> a: u32; @fragment fn main() { a = 1; }", plain()),
        "fragmentStoresAndAtomics"
    );

    let uniform = |ty| {
        format!(
            "@group(0) @binding(0) var<uniform> a: array<{ty}, 2>; @fragment fn main() -> @location(0) {ty} {{ return a[1]; }}"
        )
    };
    let standard = || target(Target::Vulkan1_2).feature(Feature::UniformBufferStandardLayout);
    assert_eq!(needs(&uniform("f32"), standard()), "uniformBufferStandardLayout");
    assert_eq!([needs(&uniform("vec4f"), standard()), needs(&uniform("f32"), plain())], ["", ""]);
}

#[test]
fn subgroup_sizes_need_pipeline_flags() {
    let flags = |attribute: &str, input: &str, target| {
        let source = format!(
            "enable subgroups, subgroup_size_control; @compute @workgroup_size(64) {attribute} fn main({input}) {{}}"
        );
        let reflection = reflect(&source, Options::default().target(target));
        (reflection.entry_points[0].stage_flags_to_vulkan(), reflection.requirements.features.join(" "))
    };
    let size = "@builtin(subgroup_size) size: u32";
    assert_eq!(flags("", "", Target::Vulkan1_1), (0, String::new()));
    assert_eq!(flags("", size, Target::Vulkan1_2), (1, "subgroupSizeControl".into()));
    assert_eq!(flags("", size, Target::Vulkan1_3), (0, String::new()));
    let full = (2, "computeFullSubgroups subgroupSizeControl".into());
    assert_eq!(flags("@subgroup_size(32)", size, Target::Vulkan1_2), full);
}

#[test]
fn a_storage_texture_names_the_format_of_its_view() {
    let cases = [("bgra8unorm", "VK_FORMAT_R8G8B8A8_UNORM", 37), ("rg32float", "VK_FORMAT_R32G32_SFLOAT", 103)];
    for (format, name, value) in cases {
        let source = format!(
            "@group(0) @binding(0) var t: texture_storage_2d<{format}, write>; @fragment fn main() {{ _ = t; }}"
        );
        let reflection = reflect(&source, Options::default());
        let Type::StorageTexture { view_format, .. } = &reflection.entry_points[0].bindings[0].ty else { panic!() };
        assert_eq!((view_format.name.as_str(), view_format.value), (name, value));
    }
}

#[test]
fn a_reflection_past_the_size_limit_is_refused() {
    let deep = "array<".repeat(100) + "u32" + &", 1>".repeat(100);
    let members = String::from_iter((0..4000).map(|index| format!("m{index}: Deep,")));
    let source = format!(
        "alias Deep = {deep}; struct S {{ {members} }} @group(0) @binding(0) var<storage> s: S; @fragment fn main() {{ _ = &s; }}"
    );
    let error = shc::compile(&source, &Options::default().reflect(true)).unwrap_err();
    assert!(error.to_string().contains("128 MiB"), "{error}");
}

#[test]
fn textures_are_paired_with_their_samplers_through_parameters() {
    let source = "
        enable wgpu_binding_array;
        @group(0) @binding(0) var color: texture_2d<f32>;
        @group(0) @binding(1) var sheets: binding_array<texture_2d<f32>, 2>;
        @group(0) @binding(2) var loaded: texture_2d<f32>;
        @group(0) @binding(3) var linear: sampler;
        @group(0) @binding(4) var nearest: sampler;
        fn inner(s: sampler, t: texture_2d<f32>) -> vec4f { return textureGather(0, t, s, vec2f()); }
        fn outer(t: texture_2d<f32>) -> vec4f { return inner(nearest, t); }
        @fragment fn a() -> @location(0) vec4f { return outer(sheets[1]) + inner(linear, color) + textureLoad(loaded, vec2u(), 0); }
        @fragment fn b() { if false { _ = outer(color); } }";
    let pairs = |entry_point: &shc::reflection::EntryPoint| {
        Vec::from_iter(entry_point.texture_samplers.iter().map(|pair| format!("{}+{}", pair.texture, pair.sampler)))
    };
    let reflection = reflect(source, Options::default());
    assert_eq!(pairs(&reflection.entry_points[0]), ["color+linear", "sheets+nearest"]);
    assert_eq!(pairs(&reflection.entry_points[1]), ["color+nearest"]);
}

/// The stored sample is what users have on disk: it is never refreshed.
#[cfg(feature = "json")]
#[test]
fn version_1_is_read_whole() {
    let stored = include_str!("sample.v1.json");
    let read = Reflection::from_json(stored).unwrap();
    // What later releases added, and cannot work out from what was stored.
    let mut expected = sample();
    expected.entry_points[1].texture_samplers.clear();
    expected.entry_points[2].stage_flags.clear();
    expected.requirements.features.retain(|feature| feature != "computeFullSubgroups");
    assert_eq!(read, expected);
    let written = read.to_json();
    let mut lines = written.lines().map(|line| line.trim_end_matches(','));
    assert!(stored.lines().all(|line| lines.any(|other| other == line.trim_end_matches(','))), "a field was lost");
    let error = Reflection::from_json(&stored.replace("\"version\": 1", "\"version\": 2")).unwrap_err();
    assert!(error.to_string().contains("version 2"));
}
