// flags: -O0 --emit ir
// A view reads words by offset. The offset is aligned, and each word's index is clamped.
// contains: iand.u32 %0, 4294967288u
// contains: umin.u32
// contains: 15u
// contains: f32 = bitcast.u32
@group(0) @binding(0) var<storage> bytes: buffer<64>;
fn read(offset: u32) -> vec2f { return *bufferView<vec2f>(&bytes, offset); }
@fragment fn main() { _ = read(8); }
