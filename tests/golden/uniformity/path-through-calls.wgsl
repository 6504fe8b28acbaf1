// flags: check
// The path starts in one callee, goes through the entry point, and ends in another.
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;
@group(0) @binding(2) var<storage, read_write> counters: array<u32>;

fn count() -> u32 {
    return counters[0];
}

fn shade(uv: vec2f, mode: u32) -> vec4f {
    if mode == 0 {
        return vec4f();
    }
    return textureSample(picture, linear, uv);
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let mode = count() % 2;
    return shade(uv, 1) + shade(uv, mode);
}
