// flags: --feature integer-functions2,integer-dot-product
// With the features, each is one instruction.
// contains: OpISubSatINTEL
// contains: OpIAverageINTEL
// contains: OpUAddSatINTEL
// contains: OpUAverageRoundedINTEL
// contains: OpUDot
// contains: OpSDot
// lacks: OpSelect
enable shc_integer_ops;
@group(0) @binding(0) var<storage, read_write> a: array<i32, 4>;
@group(0) @binding(1) var<storage, read_write> b: array<u32, 4>;
@compute @workgroup_size(1)
fn main() {
    a[0] = halvingAdd(subSat(a[1], a[2]), addSat(2147483647, 1));
    b[0] = roundedHalvingAdd(addSat(b[1], b[2]), dot4U8Packed(b[1], b[3]));
    a[3] = dot4I8Packed(b[2], b[3]);
}
