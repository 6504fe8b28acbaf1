// flags: -O0
// Where nothing after a discard looks at other invocations, killing is the same as demoting.
// contains: OpKill
// lacks: Private
@fragment fn main(@location(0) x: f32) { if dpdx(x) > 0 { discard; } }
