// flags: -O0 --target vulkan1.2
// From SPIR-V 1.4 on, only buffers have layouts, and an entry point lists every variable that it reaches.
// contains: OpCopyLogical
struct Pair { a: u32, b: u32 }
@group(0) @binding(0) var<storage, read_write> stored: Pair;
var<private> copy: Pair;
fn swap() { let old = stored; stored = copy; copy = old; }
@compute @workgroup_size(1) fn main() { swap(); }
@compute @workgroup_size(1) fn idle() {}
