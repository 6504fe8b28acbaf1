// flags: -O0 --emit ir
// Scalars are splatted, matrices are added and converted by column, and bools use the logical operations.
// contains: vec3<f32> = construct %1, %1, %1
// contains: vec_times_scalar
// contains: vec2<f32> = fadd.f32
// contains: vec2<f16> = fconvert.f32
// contains: vec2<bool> = construct %2, %2
// contains: select %3, %1, %0
// contains: = beq
// lacks: iand
enable f16;
fn mixed(v: vec3f, s: f32) -> vec3f { return mix(s * v, v / s, s); }
fn columns(a: mat2x2f) -> mat2x2h { return mat2x2h(a + a); }
fn choose(no: vec2u, yes: vec2u, condition: bool) -> vec2u { return select(no, yes, condition); }
fn logic(a: bool, b: bool) -> bool { return (a & b) == (a | b); }
@fragment fn main() { _ = mixed(vec3(1), 2); _ = columns(mat2x2f()); _ = choose(vec2(0), vec2(1), true); _ = logic(true, false); }
