// flags: --spec-constants --target vulkan1.3
// An override that is an extent is a u32 constant, through conversions and other names too.
// lacks: OpSpecConstantOp
@id(7) override lanes = 64;
@id(8) override rows = 2;
override height = rows;
@compute @workgroup_size(lanes, height) fn main() {}
@compute @workgroup_size(u32(lanes)) fn other() {}
