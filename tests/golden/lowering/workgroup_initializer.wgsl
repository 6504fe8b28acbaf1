// flags: -O0 --target vulkan1.3
// Vulkan 1.3 zeroes workgroup memory by an initializer.
// contains: OpConstantNull
// lacks: OpControlBarrier
var<workgroup> data: array<atomic<u32>, 100>;
@compute @workgroup_size(64) fn main() { atomicAdd(&data[1], 1); }
