// Operands and results have the signedness of their operation. An addition gives the form that its user wants, and a
// value that is wanted in both is cast once.
// contains: OpBitcast %i32
// contains: OpIAdd %u32
// lacks: UMin %i32
// lacks: OpShiftRightLogical %i32
// lacks: OpShiftRightArithmetic %u32
@group(0) @binding(0) var<storage, read_write> data: array<u32, 8>;
@compute @workgroup_size(1) fn main() {
    let x = i32(data[0]);
    data[1] = u32(f32(x) + 20.0);
    data[2] = u32(x >> 3) + u32(max(x, -7)) + countOneBits(u32(x));
    data[x + 1] = u32(x) >> 1;
}
