// flags: --emit ir
// Only the sign of zero is ignored: nothing is reassociated, and nothing assumes that a value is finite.
// contains: fadd.f32 %1, 1.0f
// contains: fmul.f32 %1, 0.0f
// contains: fdiv
// contains: flt
// lacks: fneg
// lacks: fge
@group(0) @binding(0) var<storage, read_write> data: array<f32, 16>;
@compute @workgroup_size(1)
fn main() {
    let x = data[0];
    data[1] = -(-x) * 1.0 + 0.0;
    data[2] = (x + 1.0) + 2.0;
    data[3] = x * 0.0;
    data[4] = x / 3.0;
    data[5] = f32(!(x < 1.0));
}
