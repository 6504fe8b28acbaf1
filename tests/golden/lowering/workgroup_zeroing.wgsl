// flags: -O0 --emit ir
// The invocations share the work of zeroing, atomics included, and then wait for each other.
// contains: input.local_invocation_index
// contains: atomic.store
// contains: ult.u32 %0, 1u
// contains: udiv.u32
// contains: 300u
// contains: barrier.workgroup
struct Shared { count: atomic<u32>, each: array<f32, 64>, grid: array<array<vec2u, 100>, 3> }
var<workgroup> data: Shared;
@compute @workgroup_size(8, 8) fn main() { _ = &data; }
