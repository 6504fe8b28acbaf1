// flags: -O0 --emit ir
// A load clamps its level or sample and then its coordinates and layer. Vulkan drops a store out of range.
// contains: texture_levels
// contains: texture_samples
// contains: vec3<u32> = umin.i32
// contains: i32 = bitcast.u32
// lacks: = ult
// contains: shuffle.2103
@group(0) @binding(0) var layered: texture_2d_array<f32>;
@group(0) @binding(1) var samples: texture_depth_multisampled_2d;
@group(0) @binding(2) var result: texture_storage_2d<bgra8unorm, write>;
fn copy(at: vec2i, n: u32) { textureStore(result, at, textureLoad(layered, at, n, n) * textureLoad(samples, at, n)); }
fn size(level: u32) -> vec2u { return textureDimensions(layered, level) * textureNumLayers(layered); }
@fragment fn main() { copy(vec2(1), size(2).x); }
