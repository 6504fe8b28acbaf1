// flags: -O0 --no-workgroup-zeroing
// Atomics are relaxed, with the scope of their memory. The new value of an exchange comes before the expected one.
// contains: OpAtomicLoad
// contains: OpAtomicStore
// contains: OpAtomicSMin
// contains: %u32_1 %u32_0 %u32_0 %i32_80 %i32_70
// contains: OpIEqual
// lacks: OpLoad
@group(0) @binding(0) var<storage, read_write> device: atomic<i32>;
var<workgroup> group: atomic<i32>;
@compute @workgroup_size(1) fn main() {
    atomicStore(&group, atomicMin(&device, atomicLoad(&group)));
    _ = atomicCompareExchangeWeak(&device, 70, 80);
}
