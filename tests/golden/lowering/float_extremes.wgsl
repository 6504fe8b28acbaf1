// `min`, `max` and `clamp` give the operand that is not NaN.
// contains: NMin
// contains: NMax
// contains: NClamp
// lacks: FMin
// lacks: FMax
@fragment fn main(@location(0) v: vec3f) -> @location(0) f32 { return saturate(clamp(v.x, v.y, v.z)); }
