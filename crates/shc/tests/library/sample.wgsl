// Uses every field and every kind of type that the first release reflected.
enable f16, subgroups, subgroup_size_control, dual_source_blending, wgpu_binding_array;

struct Light { direction: vec3f, range: f32, @align(32) tint: vec2h }
struct Lights { count: atomic<u32>, frame: mat3x3f, all: array<Light> }
struct Tuning { gain: vec3h }
struct Blend { @location(0) @blend_src(0) color: vec4f, @location(0) @blend_src(1) weight: vec4f }

@id(7) override WIDTH: u32 = 32;
override GAIN: f32;
override DOUBLE = WIDTH * 2;
override BIAS: i32;
override UNUSED = true;

@group(1) @binding(4) var<storage, read_write> lights: Lights;
@group(0) @binding(0) var<uniform> clip: mat4x4f;
@group(0) @binding(2) var skins: binding_array<texture_2d<f32>, 4>;
@group(0) @binding(1) var shadow: texture_depth_cube_array;
@group(0) @binding(3) var compare: sampler_comparison;
@group(2) @binding(0) var volume: texture_storage_3d<rgba16float, write>;
@group(2) @binding(1) var<storage> raw: buffer<64>;
var<immediate> tuning: Tuning;
var<workgroup> tile: array<vec3f, DOUBLE>;
var<workgroup> total: u32;

@vertex
fn place(@location(3) at: vec3f, @builtin(instance_index) instance: u32) -> @builtin(position) vec4f {
    return clip * vec4f(at, f32(instance));
}

@fragment
fn shade(@location(1) @interpolate(linear, centroid) uv: vec3f) -> Blend {
    let lit = textureSampleCompare(shadow, compare, uv, 0, 0.5) * GAIN;
    return Blend(textureLoad(skins[1], vec2(BIAS), 0), vec4f(lit));
}

@compute @workgroup_size(WIDTH, 2) @subgroup_size(8)
fn cull() {
    _ = &raw;
    total = subgroupAdd(atomicLoad(&lights.count));
    textureStore(volume, vec3(total), vec4f(tile[1] * vec3f(tuning.gain), 1));
}
