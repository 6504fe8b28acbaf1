// flags: check
struct Data { count: atomic<u32>, items: array<f32> }
@group(0) @binding(0) var<storage> input: array<f32>;
@group(0) @binding(1) var<storage, read_write> data: Data;

fn faults(parameter: f32) {
    var v = vec3f();
    parameter = 1.0;
    input[0] = 1.0;
    v.xx = vec2f();
    data.count = 1u;
    let count = data.count;
    let p = &v.x;
    v.x++;
    if v.x { }
}
