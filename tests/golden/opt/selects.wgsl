// flags: --emit ir
// A short branch that is harmless to run becomes a select. One that divides or reads a buffer does not.
// contains: select
// contains: udiv
// lacks: umax
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
@compute @workgroup_size(1)
fn main() {
    let a = data[0];
    var x = data[1];
    if a > 3 && a < 9 { x += 2; }
    if a != 0 { x /= a; }
    if a == 7 { x = data[2]; }
    data[3] = x;
}
