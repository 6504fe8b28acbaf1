// flags: check
// The filter nearest to the builtin call sets the severity, whatever surrounds its callers.
diagnostic(info, derivative_uniformity);

@diagnostic(warning, derivative_uniformity)
fn warns(x: f32) -> f32 { return dpdx(x); }

@fragment
fn main(@location(0) x: f32) {
    @diagnostic(off, derivative_uniformity)
    if x > 0 {
        _ = dpdy(x);
        _ = warns(x);
    }
    _ = x > 1 && fwidth(x) > 0;
}
