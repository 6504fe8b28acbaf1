// flags: -O0 --spec-constants --target vulkan1.3
// In Vulkan 1.3 each entry point has its own specializable size.
// contains: LocalSizeId
// lacks: BuiltIn WorkgroupSize
override size = 4u;
@compute @workgroup_size(size) fn one() {}
@compute @workgroup_size(2) fn other() {}
