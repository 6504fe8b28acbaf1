// flags: -O0 --emit ir
// Floats are clamped before they become integers, bools are selected or compared, and identities make no code.
// contains: 2147483500.0f
// contains: 4294967000.0f
// contains: select %0, 1.0f, 0.0f
// contains: ine.i32
// lacks: fconvert
// lacks: bitcast
// lacks: iabs
// lacks: = all
// lacks: = any
fn saturated(x: f32) -> bool { return i32(x) > 0 && u32(x) > 0; }
fn truth(b: bool, x: i32) -> f32 { return f32(b) + f32(bool(x)); }
fn same(x: f32, y: u32, b: bool) -> bool { return f32(x) < 1 && abs(bitcast<u32>(y)) < 1 && any(all(bool(b))); }
@fragment fn main() { _ = saturated(1e20); _ = truth(true, 2); _ = same(0, 0, true); }
