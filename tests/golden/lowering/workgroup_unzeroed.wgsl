// flags: -O0 --emit ir --no-workgroup-zeroing
// Zeroing can be switched off.
// lacks: barrier
// lacks: store
var<workgroup> data: array<u32, 100>;
@compute @workgroup_size(64) fn main() { _ = data[1]; }
