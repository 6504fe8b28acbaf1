// flags: -O0 --emit ir --dialect wgpu
// No device is bound to drop an atomic outside an image, or a store outside a texel buffer.
// contains: vec2<bool> = ult
// contains: : bool = ult
requires texel_buffers;
@group(0) @binding(0) var counts: texture_storage_2d<r32uint, atomic>;
@group(0) @binding(1) var texels: texel_buffer<r32uint, read_write>;
@fragment fn main(@location(0) @interpolate(flat) i: u32) {
    textureAtomicAdd(counts, vec2(i), 1u);
    textureStore(texels, i, vec4(1u));
}
