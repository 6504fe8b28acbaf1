// flags: check
struct Pair { a: u32, b: f32 }

fn faults(v: vec2f, n: i32) {
    _ = vec4f(v, 1.0);
    _ = vec2f(n, 1.0);
    _ = mat2x2f(v, v, v);
    _ = Pair(1u);
    _ = array(1u, 2.5);
    _ = bitcast<u32>(v);
    _ = atomic<u32>();
}
