// flags: -O0
// Statements after a return are dropped, and a merge block that nothing reaches is marked so.
// contains: OpUnreachable
// lacks: OpFNegate
fn pick(x: f32) -> f32 { if x > 0 { return 1; } else { return 2; } return -x; }
@fragment fn main() { _ = pick(1); }
