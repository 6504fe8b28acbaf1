// flags: -O0
// A structure is its own Block unless another buffer holds it. Anything else is wrapped. Access modes are declared.
// contains: NonWritable
// contains: ArrayStride 64
// contains: MatrixStride 16
// contains: OpArrayLength
// lacks: Coherent
struct Inner { x: f32 }
struct Outer { inner: Inner, matrices: array<array<mat2x4f, 2>, 2> }
@group(0) @binding(0) var<storage> outer: Outer;
@group(0) @binding(1) var<uniform> inner: Inner;
@group(0) @binding(2) var<storage, read_write> list: array<f32>;
@compute @workgroup_size(1) fn main() { list[0] = outer.inner.x + inner.x + f32(arrayLength(&list)); }
