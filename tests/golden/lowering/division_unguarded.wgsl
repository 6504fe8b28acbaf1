// flags: -O0 --emit ir --no-division-guards
// Without guards, a division is one instruction.
// contains: udiv.u32 %0, %1
// lacks: select
fn divide(x: u32, y: u32) -> u32 { return x / y; }
@fragment fn main() { _ = divide(4, 2); }
