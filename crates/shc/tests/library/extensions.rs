//! What reflection says of the extensions. Vulkan's names are from the registry's `vk.xml`.

use shc::reflection::{Access, DescriptorType, Reflection, Stage, Type};
use shc::{Options, Target};

fn reflect(source: &str, target: Target) -> Reflection {
    let options = Options::default().target(target).reflect(true);
    shc::compile(source, &options).unwrap_or_else(|error| panic!("{error}")).reflection().unwrap().clone()
}

/// The features, and then the extensions without their first two words.
fn needs(reflection: &Reflection) -> String {
    let extensions = reflection.requirements.extensions.iter().map(|name| name.splitn(3, '_').last().unwrap());
    Vec::from_iter(reflection.requirements.features.iter().map(String::as_str).chain(extensions)).join(" ")
}

const MAIN: &str = "@compute @workgroup_size(64) fn main()";

#[test]
fn each_feature_is_asked_for_by_its_vulkan_name() {
    let stored = |enable: &str, ty: &str, code: &str| {
        format!("{enable} @group(0) @binding(0) var<storage, read_write> v: {ty}; {MAIN} {{ {code} }}")
    };
    let cases = [
        (stored("enable wgpu_f64;", "f64", "v *= v;"), "shaderFloat64"),
        (stored("enable wgpu_int16;", "u16", "v *= v;"), "shaderInt16 storageBuffer16BitAccess"),
        (
            stored("enable atomic_vec2u_min_max;", "atomic<vec2u>", "atomicStoreMax(&v, vec2u(1, 2));"),
            "shaderBufferInt64Atomics shaderInt64 shader_atomic_int64",
        ),
        (format!("enable wgpu_debug_printf; {MAIN} {{ debugPrintf(\"%d\", 1i); }}"), "shader_non_semantic_info"),
        (
            "enable draw_index; @vertex fn main(@builtin(draw_index) i: u32) -> @builtin(position) vec4f { return vec4f(f32(i)); }".into(),
            "shaderDrawParameters",
        ),
        (
            "enable wgpu_per_vertex;
            @fragment fn main(@location(0) @interpolate(per_vertex) v: array<f32, 3>) -> @location(0) f32 { return v[1]; }".into(),
            "fragmentShaderBarycentric fragment_shader_barycentric",
        ),
    ];
    for (source, expected) in cases {
        assert_eq!(needs(&reflect(&source, Target::Vulkan1_1)), expected, "{source}");
    }
}

#[test]
fn so_is_each_feature_that_only_the_dialect_has() {
    let atomic = |declaration: &str, code: &str| format!("{declaration}; {MAIN} {{ {code}; }}");
    let stored = |ty: &str, code| atomic(&format!("@group(0) @binding(0) var<storage, read_write> v: {ty}"), code);
    let input = |builtin: &str, ty: &str| {
        format!("@fragment fn main(@builtin({builtin}) v: {ty}) -> @location(0) {ty} {{ return v; }}")
    };
    let texture = "@group(0) @binding(0) var t: texture_storage_2d<r64uint, atomic>";
    let cases = [
        (stored("atomic<i64>", "atomicMin(&v, 1li)"), "shaderBufferInt64Atomics shaderInt64"),
        (atomic("var<workgroup> v: atomic<u64>", "atomicAdd(&v, 1lu)"), "shaderInt64 shaderSharedInt64Atomics"),
        (stored("atomic<f32>", "atomicSub(&v, 1.0)"), "shaderBufferFloat32AtomicAdd shader_atomic_float"),
        (stored("atomic<f32>", "atomicStore(&v, 1.0)"), "shaderBufferFloat32Atomics shader_atomic_float"),
        (atomic(texture, "textureAtomicMax(t, vec2u(), 1lu)"), "shaderImageInt64Atomics shaderInt64 shader_image_atomic_int64"),
        (stored("u64", "v = subgroupAdd(v)"), "shaderInt64 shaderSubgroupExtendedTypes"),
        (input("view_index", "u32"), "multiview"),
        (input("barycentric", "vec3f"), "fragmentShaderBarycentric fragment_shader_barycentric"),
        (
            "@group(0) @binding(0) var<storage, read_write> v: vec4f; @vertex fn main() -> @builtin(position) vec4f { return v; }".into(),
            "vertexPipelineStoresAndAtomics",
        ),
    ];
    let options = Options::default().dialect(shc::Dialect::Wgpu).target(Target::Vulkan1_2).reflect(true);
    for (source, expected) in cases {
        assert_eq!(needs(shc::compile(&source, &options).unwrap().reflection().unwrap()), expected, "{source}");
    }
}

#[test]
fn a_64_bit_override_is_given_exactly() {
    let source =
        "override SEED = 18446744073709551615lu; @fragment fn main() -> @location(0) u32 { return u32(SEED); }";
    let output = shc::compile(source, &Options::default().dialect(shc::Dialect::Wgpu).reflect(true)).unwrap();
    assert_eq!(output.reflection().unwrap().overrides[0].exact_value.as_deref(), Some("18446744073709551615"));
}

#[test]
fn ray_queries_bring_the_extensions_that_theirs_depend_on() {
    let source = format!(
        "enable wgpu_ray_query;
        @group(0) @binding(0) var scene: acceleration_structure;
        @group(0) @binding(1) var<storage, read_write> t: f32;
        {MAIN} {{
            var query: ray_query;
            rayQueryInitialize(&query, scene, RayDesc(0, 0xff, 0, 9, vec3f(), vec3f(1)));
            while rayQueryProceed(&query) {{}}
            t = rayQueryGetCommittedIntersection(&query).t;
        }}"
    );
    let reflection = reflect(&source, Target::Vulkan1_2);
    let always = "acceleration_structure deferred_host_operations ray_query";
    assert_eq!(needs(&reflection), format!("accelerationStructure rayQuery {always}"));
    let scene = &reflection.entry_points[0].bindings[0];
    assert_eq!((scene.descriptor_type.to_vulkan(), scene.min_size), (1_000_150_000, None));
    let old = needs(&reflect(&source, Target::Vulkan1_1));
    for extension in ["descriptor_indexing", "buffer_device_address", "spirv_1_4", "shader_float_controls"] {
        assert!(old.contains(extension), "{old}");
    }
}

#[test]
fn ray_stages_have_their_payloads() {
    let source = "
        enable wgpu_ray_tracing_pipeline;
        @group(0) @binding(0) var scene: acceleration_structure;
        var<ray_payload> sent: vec3f;
        var<incoming_ray_payload> received: vec3f;
        @ray_generation fn start() { traceRay(scene, RayDesc(0, 0xff, 0, 9, vec3f(), vec3f(1)), &sent); }
        @miss @incoming_payload(received) fn sky() {}";
    let reflection = reflect(source, Target::Vulkan1_2);
    let stages = reflection.entry_points.iter().map(|entry| {
        let payload = &entry.payloads[0];
        (entry.stage.to_vulkan(), payload.space.as_str(), payload.size)
    });
    assert_eq!(Vec::from_iter(stages), [(0x100, "ray_payload", 12), (0x800, "incoming_ray_payload", 12)]);
    assert_eq!(reflection.requirements.features, ["accelerationStructure", "rayTracingPipeline"]);
}

#[test]
fn a_mesh_shader_has_its_limits_and_both_kinds_of_output() {
    let source = "
        enable wgpu_mesh_shader;
        struct Vertex { @builtin(position) position: vec4f, @location(0) uv: vec2f }
        struct Primitive { @builtin(triangle_indices) corners: vec3u, @per_primitive @location(1) tint: vec4f }
        struct Output {
            @builtin(vertices) vertices: array<Vertex, 4>,
            @builtin(primitives) primitives: array<Primitive, 2>,
            @builtin(vertex_count) vertex_count: u32,
            @builtin(primitive_count) primitive_count: u32,
        }
        var<workgroup> output: Output;
        var<task_payload> job: vec4f;
        @task @payload(job) @workgroup_size(1) fn plan() -> @builtin(mesh_task_size) vec3u { return vec3u(1); }
        @mesh(output) @payload(job) @workgroup_size(4) fn build() { output.vertex_count = 4; }";
    let reflection = reflect(source, Target::Vulkan1_2);
    assert_eq!(needs(&reflection), "meshShader taskShader mesh_shader");
    let build = reflection.entry_point("build").unwrap();
    let mesh = build.mesh.as_ref().unwrap();
    assert_eq!(
        (build.stage, mesh.topology.as_str(), mesh.max_vertices, mesh.max_primitives),
        (Stage::Mesh, "triangles", 4, 2)
    );
    let outputs =
        Vec::from_iter(build.outputs.iter().map(|output| (output.name.as_deref().unwrap(), output.per_primitive)));
    assert_eq!(outputs, [("position", false), ("uv", false), ("corners", true), ("tint", true)]);
    assert_eq!((build.workgroup.as_ref().unwrap().size, build.payloads[0].size), ([4, 1, 1], 16));
}

#[test]
fn cooperative_matrices_need_the_memory_model_and_full_subgroups() {
    let source = format!(
        "enable wgpu_cooperative_matrix;
        @group(0) @binding(0) var<storage, read_write> data: array<f32>;
        {MAIN} {{
            let m = coopLoad<coop_mat8x8<f32, C>>(&data[0]);
            storageBarrier();
            coopStore(m + m, &data[0]);
            data[64] = 1;
        }}"
    );
    let [old, new] = [Target::Vulkan1_2, Target::Vulkan1_3].map(|target| reflect(&source, target));
    assert_eq!(needs(&new), "cooperativeMatrix vulkanMemoryModel cooperative_matrix");
    assert_eq!([&old, &new].map(|reflection| reflection.entry_points[0].stage_flags_to_vulkan()), [2, 0]);

    let text = shc::spirv::disassemble(shc::compile(&source, &Options::default()).unwrap().words()).unwrap();
    let accesses = text.lines().filter(|line| line.contains("OpStore") || line.contains("OpCooperativeMatrix"));
    assert_eq!(accesses.filter(|line| line.contains("NonPrivatePointer")).count(), 3, "{text}");
    assert!(!text.contains("Coherent"), "{text}");
}

#[test]
fn a_texel_buffer_has_its_own_descriptor() {
    let source = format!(
        "requires texel_buffers; @group(0) @binding(0) var texels: texel_buffer<r32uint, read_write>; {MAIN} {{ textureStore(texels, 0, vec4u()); }}"
    );
    let binding = &reflect(&source, Target::Vulkan1_1).entry_points[0].bindings[0];
    assert_eq!((binding.descriptor_type, binding.access), (DescriptorType::StorageTexelBuffer, Access::ReadWrite));
    assert!(matches!(&binding.ty, Type::TexelBuffer { view_format, .. } if view_format.value == 98));
}

#[test]
fn only_what_an_entry_points_barrier_orders_is_coherent() {
    let source = "
        @group(0) @binding(0) var<storage, read_write> ordered: u32;
        @group(0) @binding(1) var<storage, read_write> only_read: u32;
        @group(0) @binding(2) var<storage, read_write> counter: atomic<u32>;
        @group(0) @binding(3) var<storage, read_write> elsewhere: u32;
        @group(0) @binding(4) var image: texture_storage_1d<r32uint, read_write>;
        fn write() { ordered = only_read + atomicAdd(&counter, 1); textureStore(image, 0, vec4u()); }
        fn wait() { storageBarrier(); }
        @compute @workgroup_size(2) fn with_barrier() { write(); wait(); }
        @compute @workgroup_size(2) fn without() { elsewhere = ordered; }";
    for level in [shc::OptLevel::None, shc::OptLevel::Default] {
        let output = shc::compile(source, &Options::default().opt_level(level)).unwrap();
        let text = shc::spirv::disassemble(output.words()).unwrap();
        let coherent = Vec::from_iter(text.lines().filter_map(|line| line.strip_suffix(" Coherent")));
        assert!(matches!(coherent[..], [only] if text.contains(&format!("{only} Binding 0"))), "{text}");
    }
}

#[test]
fn robust_access_is_listed_only_when_it_stands_in_for_checks() {
    use shc::Feature::{RobustBufferAccess2, RobustImageAccess2};
    let options = Options::default().reflect(true).feature(RobustBufferAccess2).feature(RobustImageAccess2);
    let listed = |options| needs(shc::compile(&format!("{MAIN} {{}}"), &options).unwrap().reflection().unwrap());
    assert_eq!(listed(options.clone()), "robustBufferAccess robustBufferAccess2 robustImageAccess2 robustness2");
    assert_eq!(listed(options.bounds_checks(false)), "");
}
