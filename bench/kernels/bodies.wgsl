// The pull of 128 bodies on each of many others: float vectors, structures and small functions.
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

struct Body { position: vec3f, mass: f32 }

fn body(index: u32) -> Body {
    let packed = unpack4x8unorm(input[index]);
    return Body(packed.xyz * 2 - 1, packed.w + 0.5);
}

fn pull(own: Body, other: Body) -> vec3f {
    let offset = other.position - own.position;
    let squared = dot(offset, offset) + 0.25;
    if squared > 6 {
        return vec3f();
    }
    return offset * (other.mass * (6 - squared) * inverseSqrt(squared) / squared);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let own = body(id.x);
    var force = vec3f();
    for (var i = 0u; i < 128; i++) {
        force += pull(own, body(i));
    }
    output[id.x] = u32(length(force));
}
