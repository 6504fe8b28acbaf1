// flags: -O0 --no-loop-bounding
// A variable is zeroed each time its declaration runs, so in a loop that takes a store. A private one starts at zero.
// contains: OpStore
// contains: OpConstantNull
var<private> total: vec2u;
@compute @workgroup_size(1) fn main() {
    loop {
        var fresh: u32;
        if total.x > fresh { break; }
    }
}
