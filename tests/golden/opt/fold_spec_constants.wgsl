// flags: --emit ir --spec-constants
// The default of a specialization constant is not its value, so its branch and its guards stay.
// contains: if $
// contains: umax
// contains: umin
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
override divisor = 2u;
override shadows = false;
@compute @workgroup_size(1)
fn main() {
    if shadows { data[divisor] = data[0] / divisor; }
}
