// flags: -O0 --emit ir --no-bounds-checks
// Bounds checks can be switched off, for buffers and textures alike.
// lacks: umin
// lacks: array_length
// lacks: texture_size
@group(0) @binding(0) var<storage> data: array<vec4f>;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var result: texture_storage_2d<rgba8unorm, write>;
fn copy(i: u32) { textureStore(result, vec2(i), data[i][i] * textureLoad(source, vec2(i), i)); }
@fragment fn main() { copy(1); }
