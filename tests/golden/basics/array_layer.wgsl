// An unsigned layer of 2^31 or more is clamped to the last layer, not the first. lavapipe cannot show the difference.
// contains: OpConvertUToF
// lacks: OpConvertSToF
@group(0) @binding(0) var layers: texture_2d_array<f32>;
@group(0) @binding(1) var filtering: sampler;

@fragment
fn main(@location(0) uv: vec2f, @location(1) @interpolate(flat) layer: u32) -> @location(0) vec4f {
    return textureSample(layers, filtering, uv, layer);
}
