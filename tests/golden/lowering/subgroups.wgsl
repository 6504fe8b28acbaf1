// flags: -O0
// Ids are unsigned, and each family of operations has its capability.
// contains: OpBitcast
// contains: OpCapability GroupNonUniformShuffle
// contains: OpCapability GroupNonUniformArithmetic
// contains: OpCapability GroupNonUniformQuad
// lacks: GroupNonUniformVote
enable subgroups;
fn exchange(x: f32, id: i32) -> f32 { return quadSwapY(subgroupExclusiveAdd(subgroupShuffle(x, id))); }
@compute @workgroup_size(4) fn main() { _ = exchange(1, 2); }
