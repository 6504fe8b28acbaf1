// Every kind of member, and each way in which WGSL pads.
enable f16;

struct Light { position: vec3f, @size(12) range: f32, tint: vec3h, in: i32 }
struct Scene {
    count: atomic<u32>,
    normal: mat3x3f,
    turn: mat2x2f,
    corners: array<vec3f, 2>,
    @align(64) sun: Light,
    float: vec2u,
    lights: array<Light>,
}
struct Tuning { gain: f32, clip: mat4x4f }
struct Vertex { @location(0) position: vec3f, @builtin(vertex_index) index: u32, @location(3) color: vec4f }

const MAX_LIGHTS = 2;
const other = vec2(0.5, -1.0);
const HUGE = -0x7fffffffffffffff - 1;
@id(4) override WIDTH = 1u;

@group(1) @binding(2) var<storage, read_write> scene: Scene;
@group(0) @binding(0) var<storage, read_write> seen: array<f32>;
@group(3) @binding(1) var<uniform> unused: Tuning;

@vertex fn place(vertex: Vertex, @location(5) cell: vec2i) -> @builtin(position) vec4f { return vertex.color; }

var<private> next = 0;
fn see(value: f32) { seen[next] = value; next++; }
fn see3(value: vec3f) { see(value.x); see(value.y); see(value.z); }
fn see_light(light: Light) { see3(light.position); see(light.range); see3(vec3f(light.tint)); see(f32(light.in)); }

@compute @workgroup_size(WIDTH) fn read_back() {
    see(f32(atomicLoad(&scene.count)));
    for (var column = 0; column < 3; column++) { see3(scene.normal[column]); }
    for (var index = 0; index < 4; index++) { see(scene.turn[index / 2][index % 2]); }
    see3(scene.corners[0]);
    see3(scene.corners[1]);
    see_light(scene.sun);
    see(f32(scene.float.x));
    see(f32(scene.float.y));
    for (var index = 0; index < MAX_LIGHTS; index++) { see_light(scene.lights[index]); }
}
