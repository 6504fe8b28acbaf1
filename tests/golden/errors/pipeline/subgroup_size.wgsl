enable subgroup_size_control;
@compute @workgroup_size(48) @subgroup_size(32) fn main() {}
