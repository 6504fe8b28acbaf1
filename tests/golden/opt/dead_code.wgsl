// Values, variables, regions and calls that no effect depends on go, and the functions and globals with them.
// lacks: OpLoopMerge
// lacks: OpFunctionCall
// lacks: Binding 1
// lacks: OpLoad
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
@group(0) @binding(1) var<uniform> unused: u32;
fn pure(x: u32) -> u32 { if x > 1 { return unused; } return x; }
@compute @workgroup_size(1)
fn main() {
    var list: array<u32, 4>;
    var count = 0u;
    for (var i = 0u; i < data[0]; i++) {
        count += pure(i) + pure(count);
        list[i] = count;
    }
    data[1] = 1;
}
