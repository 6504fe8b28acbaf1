// flags: -O0 --emit ir
// Shift counts are masked, bit fields are limited to the word, and a count of zeros copes with zero.
// contains: iand.u32 %1, 31u
// contains: umin.u32 %1, 32u
// contains: ufind_msb.i32
// contains: find_lsb.i32
// lacks: sfind_msb
fn shift(x: u32, count: u32) -> u32 { return x << count; }
fn field(x: u32, offset: u32, count: u32) -> u32 { return insertBits(extractBits(x, offset, count), x, offset, count); }
fn zeros(x: i32) -> i32 { return countLeadingZeros(x) + countTrailingZeros(x); }
@fragment fn main() { _ = shift(1, 40); _ = field(1, 30, 9); _ = zeros(0); }
