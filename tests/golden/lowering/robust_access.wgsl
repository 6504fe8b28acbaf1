// flags: -O0 --emit ir --feature robust-buffer-access2,robust-image-access2
// The device checks runtime-sized arrays and texels. It does not check fixed-size arrays, or a level that is queried.
// lacks: array_length.1
// lacks: texture_samples
// contains: array_length.0
// contains: , 6u
// contains: , 8u
// contains: texture_levels
struct Data { fixed: array<u32, 7>, rest: array<u32> }
@group(0) @binding(0) var<storage, read_write> data: Data;
@group(0) @binding(1) var<storage, read_write> counters: array<atomic<u32>>;
@group(0) @binding(2) var samples: texture_multisampled_2d<u32>;
@group(0) @binding(3) var levels: texture_1d<u32>;
var<private> own: array<u32, 9>;
@fragment fn main(@location(0) @interpolate(flat) i: u32) {
    data.rest[i] = data.fixed[i] + own[i] + atomicAdd(&counters[i], 1);
    data.rest[0xffffffffu] = textureLoad(samples, vec2(i), i).x + textureDimensions(levels, i);
}
