// flags: --spec-constants
// SPIR-V has no constant float arithmetic to compute a size with.
// contains: cannot compute this size
override scale = 1.5;
@compute @workgroup_size(u32(scale * 2)) fn main() {}
