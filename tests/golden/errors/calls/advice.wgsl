// flags: check --message-format short
// contains: repeat a scalar with `vec3(..)`
// contains: convert the `i32` with `f32(..)`
// contains: `atan2(y, x)`
// contains: the condition comes last
// contains: add the suffix `u`
@group(0) @binding(0) var image: texture_2d<f32>;

fn habits(v: vec3f, x: f32, i: i32, p: ptr<function, f32>) {
    _ = max(v, 0.0);
    _ = step(0.5, v);
    _ = v > 0.0;
    _ = i * 0.5;
    _ = x * i;
    _ = sin(i);
    _ = sin(p);
    _ = atan(x, x);
    _ = select(i > 0, x, x);
    _ = !i;
    _ = mat4x4f() * v;
    _ = cross(v.xy, v.xy);
    _ = textureLoad(image, v.xy, 0);
    _ = vec2f(v);
    _ = mat3x3f(mat4x4f());
    _ = inverse(mat3x3f());
    let seed = 0x9e3779b9;
}
