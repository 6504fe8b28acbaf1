// flags: -O0 -g --spec-constants --override BAKED=3
// Constants and overrides are shown with their values, and structures at their own lines. A constant that is huge, or
// that would need a capability, is shown without its value.
// contains: OpString "STRIDE"
// contains: OpString "BAKED"
// contains: OpString "FREE"
// contains: OpString "DERIVED"
// contains: OpString "inner"
// contains: DebugInfoNone
// lacks: OpCapability Float16
enable f16;
struct Disc {
    centre: vec2f,
    radius: f32,
}
const STRIDE = 12;
const WEIGHTS = array(0.25, 0.75);
const HALF = 0.5h;
const HUGE = array<u32, 5000>();
override BAKED: u32;
override FREE = 2u;
override DERIVED = FREE + 1;
@group(0) @binding(0) var<storage, read_write> disc: Disc;
@compute @workgroup_size(1) fn main() {
    const inner = 7;
    disc.radius = f32(STRIDE * inner + BAKED + DERIVED);
}
