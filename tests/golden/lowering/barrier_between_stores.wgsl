// flags: -O0 --no-bounds-checks
// A barrier also orders two stores to one texel, so even a texture that is never read is coherent.
// contains: NonReadable
// contains: Coherent
@group(0) @binding(0) var image: texture_storage_1d<r32uint, write>;
@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
    textureStore(image, i, vec4(1));
    textureBarrier();
    textureStore(image, 1 - i, vec4(2));
}
