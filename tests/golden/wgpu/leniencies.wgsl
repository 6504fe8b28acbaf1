// flags: --dialect wgpu --message-format short
// Each of these is an error in WGSL, and valid code here. An offset is kept as written, a depth texture takes gradients
// and a component, and a binding array can be named.
// contains: ConstOffset
// contains: Grad
// contains: OpImageGather
@group(0) @binding(0) var colour: texture_2d<f32>;
@group(0) @binding(1) var depth: texture_depth_2d;
@group(0) @binding(2) var linear: sampler;
@group(0) @binding(3) var spare: binding_array<sampler, 2>;

const BLUR = 0.0;

struct Corner { @builtin(position) position: vec4f, @location(0) unread: f64 }
@vertex fn corner() -> Corner { return Corner(); }

@early_depth_test(force) fn edge(x: f32) -> f32 { return smoothstep(0.0, BLUR, x) + quantizeToF16(70000.0); }

@fragment fn shade(@builtin(position) at: vec4f) -> @location(0) vec4f {
    _ = spare;
    let far = textureGather(0, colour, linear, at.xy, vec2(16, -16));
    return far * textureGather(0, depth, linear, at.xy) * textureSampleGrad(depth, linear, at.xy, at.zw, at.wz) * edge(at.x);
}
