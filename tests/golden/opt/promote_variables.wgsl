// flags: --emit ir
// Variables become values, with a phi for each one that a region changes and something then reads.
// contains: phi.1
// lacks: = var
// lacks: phi.2
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
@compute @workgroup_size(1)
fn main() {
    var sum = 0u;
    var step = data[0];
    var last = 0u;
    for (var i = 0u; i < data[1]; i++) {
        sum += step;
        last = i;
    }
    if sum > 9 { data[2] = 1; sum = 9; }
    data[3] = sum;
}
