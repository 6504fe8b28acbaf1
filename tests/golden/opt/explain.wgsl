// flags: --emit ir --explain
// Each rule that fired, lowerings included.
// contains: 2 mul_pow2
// contains: add_add
// contains: not_ult
// contains: umod_pow2
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
@compute @workgroup_size(1)
fn main() {
    let x = data[0];
    data[1] = (x * 8 + 1 + 2) / 4;
    data[2] = select(0u, x % 16, !(x < 5)) + x * 2;
}
