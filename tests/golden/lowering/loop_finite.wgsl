// flags: -O0 --emit ir
// A loop that counts up to a bound needs no counter.
// lacks: 4294967295u
fn count(n: u32) { for (var i = 0u; i < n; i++) {} }
@fragment fn main() { count(3); }
