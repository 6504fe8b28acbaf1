// flags: -O0 --no-workgroup-zeroing
// A buffer's type gets a second form, without offsets, in workgroup memory. Values are moved member by member.
// contains: OpCompositeExtract
// lacks: OpCopyLogical
struct Pair { a: u32, b: u32 }
@group(0) @binding(0) var<storage> source: Pair;
var<workgroup> copy: Pair;
@compute @workgroup_size(1) fn main() { copy = source; }
