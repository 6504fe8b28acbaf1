// flags: --emit ir
// A composite becomes a value if every index is constant, and otherwise stays in memory.
// contains: ptr<function, array<u32, 4>> = var
// lacks: Pair
// lacks: iadd
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
struct Pair { a: u32, b: vec2u }
@compute @workgroup_size(1)
fn main() {
    var pair: Pair;
    pair.b.y = data[0];
    pair.a = data[1];
    var list: array<u32, 4>;
    list[pair.a] = pair.b.y;
    data[2] = list[1] + pair.b.x;
}
