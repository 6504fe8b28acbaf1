// flags: -O0 --emit ir
// Indices are clamped as unsigned numbers, to a fixed or a queried length. A constant in range is left alone.
// contains: umin.i32 %0, 6u
// contains: umin.i32 %0, 1u
// contains: umin.i32 %0, 2u
// contains: array_length.2 @data
// contains: umin.u32 9u
// lacks: umin.u32 5u
struct Data { fixed: array<f32, 7>, matrix: mat2x3f, rest: array<f32> }
@group(0) @binding(0) var<storage> data: Data;
fn read(i: i32) -> f32 { return data.fixed[i] + data.fixed[5] + data.matrix[i][i] + data.rest[i] + data.rest[9]; }
@fragment fn main() { _ = read(-1); }
