// flags: --emit ir
// An expression is computed once in either order of operands, but a branch keeps its own to itself.
// lacks: imul.u32 %3, %1
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
@compute @workgroup_size(1)
fn main() {
    let a = data[0];
    let b = data[1];
    data[2] = a * b;
    if a > 0 { data[3] = b * a + (a ^ b); }
    data[4] = a ^ b;
}
