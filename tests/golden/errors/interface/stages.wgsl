// flags: check
var<workgroup> tile: array<f32, 4>;

fn fade(x: f32) -> f32 { return fwidth(x); }
fn shade(x: f32) -> f32 { return fade(x); }

@vertex fn vertices() -> @builtin(position) vec4f { return vec4f(shade(1.0)); }
@fragment fn fragments() { _ = tile[0]; }
@compute @workgroup_size(1) fn kernel() { discard; }
