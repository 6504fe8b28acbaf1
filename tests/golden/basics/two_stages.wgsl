// flags: --target vulkan1.3
// contains: OpEntryPoint Vertex
// contains: OpEntryPoint Fragment
struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var filtering: sampler;

@vertex
fn place(@location(0) corner: vec2f) -> Varyings {
    return Varyings(vec4f(corner, 0, 1), corner * 0.5 + 0.5);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    return textureSample(picture, filtering, in.uv);
}
