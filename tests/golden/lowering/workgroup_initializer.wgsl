// flags: -O0 --feature zero-initialize-workgroup-memory
// Only on request is workgroup memory zeroed by an initializer.
// contains: OpConstantNull
// lacks: OpControlBarrier
var<workgroup> data: array<atomic<u32>, 100>;
@compute @workgroup_size(64) fn main() { atomicAdd(&data[1], 1); }
