// flags: --emit ir
// A buffer's length and last index are found once, however many blocks need them.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) i: u32) {
    if i > 3 { data[i] = 1; } else { data[i + 1] = 2; }
}
