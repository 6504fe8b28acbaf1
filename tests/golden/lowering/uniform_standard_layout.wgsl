// flags: -O0 --feature uniform-buffer-standard-layout
// With the device feature, uniform buffers keep their types.
// contains: MatrixStride 8
// contains: ArrayStride 4
struct Data { narrow: mat3x2f, packed: array<f32, 6> }
@group(0) @binding(0) var<uniform> data: Data;
@fragment fn main() -> @location(0) f32 { return data.packed[1]; }
