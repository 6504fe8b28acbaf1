// flags: check --message-format short
// Two calls that fail for one reason are one error. The third has a reason of its own.
fn slope(x: f32) -> f32 { return dpdx(x); }

@fragment fn main(@location(0) a: f32, @location(1) b: f32) {
    if a > 0 { _ = slope(a) + slope(b); }
    if b > 0 { _ = slope(a); }
}
