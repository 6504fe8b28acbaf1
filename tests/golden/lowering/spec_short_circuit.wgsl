// flags: -O0 --spec-constants
// SPIR-V computes both sides of a constant `&&`, so a division that WGSL skips is by 1.
// contains: Select
override divisor = 0u;
override is_small = divisor != 0 && 12 / divisor > 2;
@fragment fn main() { if is_small { discard; } }
