// flags: --override n=0 --override 7=4
// What was unknown when the module was checked is checked once overrides have values.
override n = 1u;
@id(7) override index = 0;
var<workgroup> tile: array<u32, n>;

@compute @workgroup_size(n)
fn main(@builtin(local_invocation_index) lane: u32) {
    tile[0] = lane / n + vec4u()[index];
    // The left side guards the right, so this one is fine.
    _ = n != 0 && 8 / n > 1;
}
