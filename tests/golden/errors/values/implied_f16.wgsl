// flags: check
// Only as a `vec2<f16>` does this argument have 32 bits.
// contains: missing-enable
const packed = bitcast<u32>(vec2(1.0, 2.0));
