// flags: -O0 --emit ir
// Layers and depth levels become floats, a bias is limited, and two builtins read level 0.
// contains: -16.0f, 15.99f
// contains: stof.i32
// contains: sample.level.compare
// contains: vec2<f32> = fclamp.f32
@group(0) @binding(0) var color: texture_2d_array<f32>;
@group(0) @binding(1) var depth: texture_depth_2d;
@group(0) @binding(2) var video: texture_external;
@group(0) @binding(3) var plain: sampler;
@group(0) @binding(4) var comparing: sampler_comparison;
@fragment fn main(@location(0) uv: vec2f, @location(1) @interpolate(flat) n: i32) {
    _ = textureSampleBias(color, plain, uv, n, uv.x);
    _ = textureSampleLevel(depth, plain, uv, n);
    _ = textureSampleCompareLevel(depth, comparing, uv, uv.x);
    _ = textureSampleBaseClampToEdge(video, plain, uv);
}
