// flags: --emit ir --no-bounds-checks --no-workgroup-zeroing
// Without bounds checks an index may fold to a constant that SPIR-V refuses, even where it never runs.
// lacks: -1i
// lacks: -2i
// lacks: 9i
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
fn pick(i: i32) -> u32 { var pair = array(data[0], data[1]); return pair[i]; }
fn read(i: i32) -> u32 { return data[i]; }
var<workgroup> group: vec2u;
@compute @workgroup_size(1)
fn main() {
    var i = 1;
    if data[0] > 1 { data[0] = pick(9) + read(-1) + group[i - 3]; }
}
