// flags: -g --emit ir
// A constant that only the debugger sees is a value too, so its type cannot be a Block.
// contains: ptr<uniform, shc_block>
struct Fog { near: f32, far: f32 }
const CLEAR = Fog(1, 2);
@group(0) @binding(0) var<uniform> fog: Fog;
@fragment fn main() -> @location(0) f32 { return fog.near + CLEAR.far; }
