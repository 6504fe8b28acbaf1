// flags: -O0 --emit ir --target vulkan1.2 --no-workgroup-zeroing
// The outputs are copied after a call, so an early return misses no barrier. Counts and indices are clamped.
// contains: call main
// contains: , 5u
// contains: , 7u
// contains: output.point_size
enable wgpu_mesh_shader;
struct Vertex { @builtin(position) position: vec4f }
struct Primitive { @builtin(point_index) index: u32 }
struct Mesh {
    @builtin(vertices) vertices: array<Vertex, 5>,
    @builtin(primitives) primitives: array<Primitive, 7>,
    @builtin(vertex_count) vertex_count: u32,
    @builtin(primitive_count) primitive_count: u32,
}
var<workgroup> points: Mesh;
@mesh(points) @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
    if i > 0 { return; }
    points.vertex_count = 100;
}
