// Invocations come together again after a call, so a function with an early return stays a function.
// contains: OpFunctionCall
fn pick(x: f32) -> f32 { for (var y = x; y < 9; y += 1) { if y * y > 5 { return y; } } return 2; }
@fragment fn main(@location(0) x: f32) -> @location(0) f32 { return dpdx(pick(x)); }
