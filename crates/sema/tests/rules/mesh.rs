//! Task and mesh shaders.

use crate::wgpu_verdicts;

const OUTPUT: &str = "
    struct Mesh {
        @builtin(vertex_count) a: u32,
        @builtin(vertices) b: array<Vertex, 3>,
        @builtin(primitives) c: array<Primitive, 1>,
        @builtin(primitive_count) d: u32,
    }
    var<workgroup> mesh: Mesh;";

#[test]
fn stages_and_payloads() {
    let frame = format!(
        "enable draw_index; {OUTPUT}
        struct Vertex {{ @builtin(position) a: vec4f }}
        struct Primitive {{ @builtin(point_index) a: u32 }}
        struct Payload {{ a: u32, b: atomic<u32> }}
        var<task_payload> payload: Payload;
        fn put(p: ptr<task_payload, u32>) {{ *p = 1; }}
        $"
    );
    wgpu_verdicts(
        &frame,
        "
        @task @payload(payload) @workgroup_size(4) fn f() -> @builtin(mesh_task_size) vec3u { put(&payload.a); return vec3u(); } => ok
        @mesh(mesh) @payload(payload) @workgroup_size(4) fn f() { mesh.a = payload.a; workgroupBarrier(); } => ok
        @mesh(mesh) @workgroup_size(4) fn f(@builtin(draw_index) a: u32, @builtin(workgroup_id) b: vec3u) {} => ok
        @task @workgroup_size(4) fn f() -> @builtin(mesh_task_size) vec3u { return vec3u(); } => invalid-attribute: needs `@payload`
        @task @payload(payload) @workgroup_size(4) fn f() {} => invalid-interface: mesh_task_size
        @mesh(mesh) fn f() {} => invalid-attribute: needs `@workgroup_size`
        @mesh(payload) @workgroup_size(4) fn f() {} => invalid-attribute: `var<workgroup>`
        var<workgroup> v: Vertex; @mesh(v) @workgroup_size(4) fn f() {} => invalid-interface: cannot be the output
        @mesh(mesh) @workgroup_size(4) fn f() -> Vertex { return Vertex(); } => invalid-interface: returns nothing
        @mesh(mesh) @workgroup_size(4) fn f() { _ = payload.a; } => invalid-interface: not its `@payload`
        @mesh(mesh) @payload(payload) @workgroup_size(4) fn f(@builtin(draw_index) a: u32) {} => invalid-interface
        @mesh(mesh) @payload(payload) @workgroup_size(4) fn f() { put(&payload.a); } => wrong-stage: an assignment
        @mesh(mesh) @payload(payload) @workgroup_size(4) fn f() { atomicAdd(&payload.b, 1); } => wrong-stage: `atomicAdd`
        @compute @workgroup_size(4) fn f() { _ = payload.a; } => wrong-stage
        @fragment fn f(@location(0) @per_primitive a: u32) {} => ok
        @fragment fn f() -> @location(0) @per_primitive f32 { return 0; } => invalid-interface
        @fragment fn f(@builtin(vertex_count) a: u32) {} => invalid-interface
        ",
    );
}

#[test]
fn vertices_and_primitives() {
    let entry = "@mesh(mesh) @workgroup_size(1) fn f() {}";
    wgpu_verdicts(
        &format!(
            "{OUTPUT} {entry} struct Vertex {{ @builtin(position) a: vec4f, @location(0) b: f32 }} struct Primitive {{ $ }}"
        ),
        "
        @builtin(triangle_indices) a: vec3u, @builtin(cull_primitive) b: bool, @location(1) @per_primitive c: u32 => ok
        @builtin(cull_primitive) b: bool => invalid-interface: exactly one
        @builtin(point_index) a: u32, @builtin(line_indices) b: vec2u => invalid-interface: exactly one
        @builtin(point_index) a: u32, @location(1) c: f32 => invalid-interface: needs `@per_primitive`
        @builtin(point_index) a: u32, @location(0) @per_primitive c: f32 => invalid-interface: location 0
        @builtin(point_index) a: u32, @builtin(position) b: vec4f => invalid-interface: primitives
        ",
    );
    wgpu_verdicts(
        &format!("{OUTPUT} {entry} struct Primitive {{ @builtin(point_index) a: u32 }} struct Vertex {{ $ }}"),
        "
        @location(0) a: f32 => invalid-interface: position
        @builtin(position) a: vec4f, b: f32 => invalid-interface: member `b`
        @builtin(position) a: vec4f, @location(0) b: u32 => invalid-interface: flat
        @builtin(position) a: vec4f, @builtin(cull_primitive) b: bool => invalid-interface: vertices
        ",
    );
}
