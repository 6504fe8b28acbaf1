// flags: --emit ir
// A function with one call is moved there, a tiny one is copied, and the others stay.
// contains: call twice
// contains: call two_exits
// contains: iadd.u32 %1, 2u
// lacks: tiny.
// lacks: once.
// lacks: = var
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
fn tiny(x: u32) -> u32 { return x + 1; }
fn once(x: ptr<function, u32>) { while *x > 9 { *x >>= 1; } }
fn twice(x: u32) { if x > 2 { data[1] = x; } }
fn two_exits(x: u32) -> u32 { if x > 2 { return data[2]; } return x; }
@compute @workgroup_size(1)
fn main() {
    var x = tiny(tiny(data[0]));
    once(&x);
    twice(x);
    twice(two_exits(x));
}
