// flags: -O0 --remap 0:1=2:3
// A remapped resource gets its new set and binding.
// contains: DescriptorSet 2
// contains: Binding 3
@group(0) @binding(1) var<storage, read_write> moved: u32;
@compute @workgroup_size(1) fn main() { moved = 1; }
