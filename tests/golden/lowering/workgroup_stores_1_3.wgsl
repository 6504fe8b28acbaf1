// flags: -O0 --target vulkan1.3
// Several drivers get the null initializer wrong, so no target has it by default.
// contains: OpControlBarrier
// lacks: OpConstantNull
var<workgroup> data: array<u32, 64>;
@compute @workgroup_size(64) fn main() { data[1] += 1; }
