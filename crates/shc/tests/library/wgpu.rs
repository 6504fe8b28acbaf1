//! `Options::wgpu_passthrough` keeps to the device features that wgpu's Vulkan back end enables.

use shc::{Dialect, Feature, Options, WgpuEntry};

fn options() -> Options {
    let layout = [((0, 1), WgpuEntry::Single), ((0, 3), WgpuEntry::Array(8.try_into().unwrap()))];
    Options::default().dialect(Dialect::Wgpu).wgpu_passthrough(layout).reflect(true)
}

fn shader(declarations: &str, statement: &str) -> String {
    format!(
        "{declarations} @group(0) @binding(1) var<storage, read_write> o: f32;
        @compute @workgroup_size(32) fn main(@builtin(local_invocation_index) i: u32) {{ {statement} }}"
    )
}

#[test]
fn a_runtime_sized_binding_array_is_built_as_one_of_the_layouts_length() {
    for (space, element, statement) in [
        ("", "texture_2d<f32>", "o = textureLoad(many[i], vec2(0), 0).x;"),
        ("<storage>", "Cell", "o = many[i].value;"),
    ] {
        let build = |length| {
            let array = format!("@group(0) @binding(3) var{space} many: binding_array<{element}{length}>;");
            shc::compile(&shader(&format!("struct Cell {{ value: f32 }} {array}"), statement), &options()).unwrap()
        };
        let output = build("");
        assert!(!output.reflection().unwrap().requirements.features.contains(&"runtimeDescriptorArray".into()));
        assert_eq!(output.words(), build(", 8").words());
    }
}

#[test]
fn what_wgpu_never_enables_is_refused() {
    let array = |rest| format!("struct Cell {{ value: f32 }} @group(0) @binding(3) var{rest}");
    for (source, reason) in [
        (shader("enable f16; var<immediate> h: vec2h;", "o = f32(h.x);"), "storagePushConstant16"),
        (shader("enable f16;", "o = f32(subgroupAdd(f16(i)));"), "shaderSubgroupExtendedTypes"),
        (shader("enable shc_integer_ops;", "o = f32(addSat(i, u32(o)));"), "shaderIntegerFunctions2"),
        (shader(&array("<uniform> all: binding_array<Cell>;"), "o = all[i].value;"), "NonUniformIndexing"),
        (
            shader(&array(" all: binding_array<texture_storage_1d<r32float, read>>;"), "o = textureLoad(all[i], 0).x;"),
            "shaderStorageImageArrayDynamicIndexing",
        ),
        (
            shader("enable subgroups, subgroup_size_control;", "o = subgroupAdd(o);")
                .replace("@compute", "@compute @subgroup_size(8)"),
            "@subgroup_size",
        ),
        (
            shader("var<workgroup> w: array<f32, 64>;", "coopStore(coopLoad<coop_mat8x8<f32, C>>(&w[0]), &w[0]);"),
            "full subgroups",
        ),
    ] {
        let error = shc::compile(&source, &options().feature(Feature::IntegerFunctions2)).unwrap_err();
        let message = error.diagnostics()[0].message();
        assert!(message.starts_with("wgpu ") && message.contains(reason), "{error}");
    }
}
