// flags: --emit ir
// Once overrides have values, arithmetic folds and the branches not taken go.
// contains: store %0, 5u
// lacks: switch
// lacks: if 
// lacks: 7u
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
override quality = 2u;
override shadows = false;
@compute @workgroup_size(1)
fn main() {
    var taps = quality;
    taps = taps * taps + 1;
    if shadows { data[0] = 7; }
    switch taps {
        case 5 { data[1] = taps; }
        default { data[2] = 0; }
    }
}
