//! Conversions, operators, constructors and calls.

use crate::verdicts;

const FRAME: &str = "
    struct S { a: u32, b: vec2f }
    @group(0) @binding(0) var t: texture_2d<f32>;
    @group(0) @binding(1) var s: sampler;
    @group(0) @binding(2) var<storage> bytes: buffer<16>;
    @must_use fn one(a: u32) -> u32 { return 1; }
    fn nothing() {}
    fn f(i: i32, u: u32, x: f32, v: vec3f, m: mat4x3f) { var w = v; $ }";

#[test]
fn const_expressions() {
    verdicts(
        FRAME,
        "
        const_assert 7 / 2 == 3 && 7.0 / 2 == 3.5 && all(vec2(1, 2).yx == vec2u(2, 1)); => ok
        const_assert 2147483647i + 1i < 0 && array(1, 2.5)[0] == 1.0 && frexp(8.0).exp == 4; => ok
        const_assert !(false && 1 / 0 == 0); => ok
        _ = 9223372036854775807 + 1; => evaluation
        let a = 2147483648; => evaluation
        let a: u32 = -1; => evaluation
        let a: f32 = 3.40282347e38; => evaluation
        _ = sqrt(-1.0); => evaluation
        _ = bitcast<f32>(0x7f800000u); => evaluation
        _ = i / 0; => out-of-range
        _ = u << 32; => out-of-range
        _ = clamp(u, 3, 1); => out-of-range
        _ = v[3]; => out-of-range
        ",
    );
}

#[test]
fn operators_and_constructors() {
    verdicts(
        FRAME,
        "
        let a: vec3f = m * vec4(v, 1) + x * 2; let b: vec4f = v * m; let c: vec3<bool> = v < w; => ok
        let a = S(1, vec2(0)); let b = mat2x2(1, 2, 3, x); let c = vec4u(vec4(v.xy, v.z, 0)); => ok
        _ = i + u; => no-overload
        _ = i * 0.5; => no-overload
        _ = m * v; => no-overload
        _ = -u; => no-overload
        _ = true && 1; => type-mismatch
        _ = vec3f(x, x); => no-overload
        _ = vec2f(i, i); => type-mismatch
        _ = S(1); => argument-count
        _ = sampler(); => invalid-type
        _ = bitcast<vec2f>(u); => no-overload
        _ = S().c; => unknown-member
        _ = x[0]; => invalid-access
        _ = &x; => invalid-access
        _ = &w.x; => invalid-access
        _ = *w; => invalid-access
        ",
    );
}

#[test]
fn calls() {
    verdicts(
        FRAME,
        "
        let a: vec4f = textureSampleLevel(t, s, v.xy, 0, vec2(-8, 7)); let b: vec3f = mix(v, w, 0.5); => ok
        let a: vec2u = *bufferView<vec2u>(&bytes, 8); => ok
        one(1); => invalid-call: must be used
        abs(x); => invalid-call: must be used
        _ = nothing(); => invalid-call
        _ = one(); => argument-count
        _ = one(i); => type-mismatch
        _ = sin(i); => no-overload
        _ = textureLoad(t, vec2(0)); => argument-count
        _ = textureSampleLevel(t, s, v.xy, 0, vec2(8)); => out-of-range
        _ = textureSampleLevel(t, s, v.xy, 0, vec2(i)); => not-constant
        _ = bufferView<vec4u>(&bytes, 16); => out-of-range
        _ = addSat(u, u); => missing-enable
        ",
    );
}
