// flags: --emit ir
// Checks that cannot fire go. `tests/tests/optimiser/guards.rs` has each boundary.
// contains: srem
// lacks: umin
// lacks: umax
// lacks: iand
// lacks: sdiv
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
@group(0) @binding(1) var<storage> list: array<u32>;
@compute @workgroup_size(16)
fn main(@builtin(local_invocation_index) own: u32, @builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&list) { return; }
    for (var i = 0; i < 16; i++) {
        data[i] += (list[id.x] << own) / (own + 1) + u32(i % 3);
    }
}
