// flags: -O0
// Where the instruction with the obvious name means something else.
// contains: OpFRem
// lacks: OpFMod
// contains: RoundEven
// contains: ModfStruct
// contains: FrexpStruct
// contains: SmoothStep %f32_0_0 %f32_1_0
// lacks: SClamp
// lacks: FClamp
// lacks: NoSignedWrap
fn floats(x: f32, y: f32) -> f32 { return round(x % y) + modf(x).whole + frexp(y).fract + smoothstep(x, y, 0.5); }
fn clamps(x: i32, low: i32, high: i32, f: f32) -> f32 { return clamp(f, f32(clamp(-x, low, high) + 1), saturate(f)); }
@fragment fn main() { _ = floats(1, 2); _ = clamps(1, 3, 2, 0); }
