// flags: -O0 --emit ir
// A value that is indexed at run time goes to memory where it is made, and a constant goes to a table.
// contains: = var %0
// contains: global @shc_table
// contains: extract_dynamic
const PRIMES = array(2u, 3u, 5u);
fn sum(values: array<u32, 3>, v: vec2u) -> u32 {
    var total = 0u;
    for (var i = 0; i < 3; i++) { total += values[i] * PRIMES[i] * v[i]; }
    return total;
}
@fragment fn main() { _ = sum(PRIMES, vec2(1)); }
