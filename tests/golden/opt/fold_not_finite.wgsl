// flags: --emit ir
// At run time an overflow is no error, and it has no constant either.
// contains: fmul.f32 3e38f, 2.0f
// contains: 1.5e38f
@group(0) @binding(0) var<storage, read_write> data: array<f32, 16>;
@compute @workgroup_size(1)
fn main() {
    let large = 3e38f;
    data[0] = large * 2;
    data[1] = large / 2;
}
