// flags: check
// Names from GLSL, HLSL and wgpu are translated.
var<push_constant> constants: vec4f;
var<private> color: float4;
var<private> cell: ivec2;
var<private> turn: float3x3;

fn blend(a: f32, b: f32) -> f32 {
    return lerp(a, b, 0.5);
}
