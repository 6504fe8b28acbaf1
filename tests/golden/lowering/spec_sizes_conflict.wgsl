// flags: --spec-constants
// Before Vulkan 1.3 a specializable size applies to every entry point.
// contains: --entry
override size = 4u;
@compute @workgroup_size(size) fn one() {}
@compute @workgroup_size(2) fn other() {}
