// flags: -O0 --emit ir
// A derivative before a discard comes after it on the loop's next turn.
// contains: shc_discarded
@fragment fn main(@location(0) x: f32) { for (var i = 0; i < 2; i++) { if dpdx(x) > 0 { discard; } } }
