// Counts an image's pixels by luminance, first in workgroup memory and then in a buffer.

const BINS = 256u;

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> histogram: array<atomic<u32>, BINS>;

var<workgroup> counts: array<atomic<u32>, BINS>;

@compute @workgroup_size(16, 16)
fn count(@builtin(global_invocation_id) pixel: vec3u, @builtin(local_invocation_index) bin: u32) {
    if all(pixel.xy < textureDimensions(image)) {
        let luminance = dot(textureLoad(image, pixel.xy, 0).rgb, vec3f(0.2126, 0.7152, 0.0722));
        atomicAdd(&counts[min(u32(luminance * f32(BINS)), BINS - 1)], 1);
    }
    workgroupBarrier();
    atomicAdd(&histogram[bin], atomicLoad(&counts[bin]));
}
