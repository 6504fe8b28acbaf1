// flags: check
@group(0) @binding(0) var layers: texture_2d_array<f32>;
@group(0) @binding(1) var linear: sampler;
@group(0) @binding(2) var counts: texture_2d<u32>;

fn faults(uv: vec2f, n: u32, x: f32) {
    _ = clamp(x, n, 1.0);
    _ = mix(uv, vec3f(), x);
    _ = textureSample(layers, linear, uv);
    _ = textureSample(counts, linear, uv);
    _ = textureSampleLevel(layers, linear, uv, n, x, vec2(8, 0));
    _ = sin(x, x);
    _ = x * n;
    _ = -n;
    _ = mat2x3f() * vec3f();
}
