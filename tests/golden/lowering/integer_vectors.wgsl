// flags: -O0 --emit ir
// Integer dot products, packing and unpacking are built from multiplications, shifts and masks.
// contains: vec2<i32> = imul.i32
// contains: vec4<u32>(0u, 8u, 16u, 24u)
// contains: vec4<i32> = sshr.u32
// lacks: dot
fn product(a: vec2i, word: u32) -> i32 { return dot(a, a) + i32(dot4U8Packed(word, word)); }
fn bytes(word: u32) -> u32 { return pack4xI8Clamp(unpack4xI8(word)); }
@fragment fn main() { _ = product(vec2(1), 2); _ = bytes(3); }
