// flags: -O0 --override size=6
// Overrides are replaced by their values before lowering.
// contains: LocalSize 6 1 1
// lacks: OpSpec
// lacks: Sqrt
override size: u32;
override scale = sqrt(f32(size) - 2);
var<private> start = scale;
@compute @workgroup_size(size) fn main() { start *= scale; }
