// flags: -O0 --emit ir
// A function is lowered once for each variable and member path, and indices are passed. Whole variables share a copy.
// contains: access @data.0, 0u, %0
// contains: access @data.0, 1u
// contains: fn bump.2
// lacks: fn bump.3
// contains: fn clear.3
// lacks: fn clear.4
struct Data { items: array<u32, 4>, total: u32 }
@group(0) @binding(0) var<storage, read_write> data: Data;
var<private> one: f32;
var<private> two: f32;
fn bump(p: ptr<storage, u32, read_write>) { *p += 1; }
fn clear(p: ptr<private, f32>) { *p = 0; }
@compute @workgroup_size(1) fn main() {
    bump(&data.items[1]);
    bump(&data.items[2]);
    bump(&data.total);
    clear(&one);
    clear(&two);
}
