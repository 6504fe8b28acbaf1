// flags: --emit ir
// Whatever an invariant position may depend on keeps its float arithmetic, even where inlining makes it constant.
// contains: atan.f32 0.7f
// contains: fadd.f32 0.0f
// contains: fsub.f32 5.0f, 2.0f
// lacks: asin.f32
fn bend(p: vec3f, slope: f32, offset: f32) -> vec3f {
    let edge = 2.0;
    return vec3f(offset + p.x, p.y * atan(slope), smoothstep(edge, 5.0, p.z));
}

fn tilt(slope: f32) -> f32 {
    return asin(slope);
}

@vertex
fn depth(@location(0) p: vec3f) -> @builtin(position) @invariant vec4f {
    return vec4f(bend(p, 0.7, 0.0), 1.0);
}

@vertex
fn other(@location(0) p: vec3f) -> @builtin(position) vec4f {
    return vec4f(p, tilt(0.5));
}
