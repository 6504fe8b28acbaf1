// flags: --override count=-1 --override gian=2
override count = 1u;
override gain = 1.0;
@compute @workgroup_size(count) fn main() {}
