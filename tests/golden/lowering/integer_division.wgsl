// flags: -O0 --emit ir
// A divisor of zero, or -1 under the least integer, becomes 1. A signed remainder comes from the quotient.
// contains: ieq.i32
// contains: -2147483648
// contains: select
// lacks: srem
fn signed(x: vec2i, y: vec2i) -> vec2i { return x / y + x % y; }
fn unsigned(x: u32, y: u32) -> u32 { return x / y + x % y; }
@fragment fn main() { _ = signed(vec2(1), vec2(0)); _ = unsigned(1, 0); }
