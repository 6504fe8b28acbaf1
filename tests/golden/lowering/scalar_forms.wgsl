// flags: -O0 --emit ir
// A vector is quantized one component at a time, and a shuffle's lane is kept inside the subgroup.
// lacks: vec2<f32> = quantize
// contains: input.subgroup_size
// contains: iand
enable subgroups;
fn swap(x: vec2f, lane: i32) -> vec2f { return subgroupShuffle(quantizeToF16(x), lane); }
@compute @workgroup_size(1) fn main() { _ = swap(vec2(1), 2); }
