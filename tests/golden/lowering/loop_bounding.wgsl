// flags: -O0 --emit ir
// A loop gets a 64-bit counter, which runs down, unless it counts up to a bound.
// contains: loop 4294967295u, 4294967295u
fn unknown(n: u32) -> u32 { for (var i = 0u; i <= n; i++) {} return 0; }
fn meddled(n: u32) { for (var i = 0u; i < n; i++) { i -= 1; } }
fn endless() -> u32 { loop { if unknown(1) > 0 { return 1; } } }
@fragment fn main() { meddled(endless()); }
