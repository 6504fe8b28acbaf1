// flags: -O0 --emit ir
// The right side runs only when it must, unless running it does no harm.
// contains: = phi.0
// contains: = or %0
var<private> calls: u32;
fn counted() -> bool { calls++; return true; }
fn both(a: bool, x: f32) -> bool { return (a || x > 1) && counted(); }
@fragment fn main() { _ = both(false, 0); }
