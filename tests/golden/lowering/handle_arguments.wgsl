// flags: -O0
// No function takes a texture or a sampler, and a constant index into a binding array stays constant.
// lacks: OpFunctionParameter
// lacks: NonUniform
enable wgpu_binding_array;
@group(0) @binding(0) var near: texture_2d<f32>;
@group(0) @binding(1) var others: binding_array<texture_2d<f32>, 4>;
@group(0) @binding(2) var filtering: sampler;
fn centre(t: texture_2d<f32>, s: sampler) -> vec4f { return textureSample(t, s, vec2(0.5)); }
fn filtered(t: texture_2d<f32>) -> vec4f { let same = t; return centre(same, filtering); }
@fragment fn main() -> @location(0) vec4f { return filtered(near) + filtered(others[2]) + filtered(near); }
