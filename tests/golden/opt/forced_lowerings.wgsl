// flags: --emit ir --lower bitfield,sign
// For drivers that get these instructions wrong.
// contains: smax
// lacks: _bits
// lacks: isign
@group(0) @binding(0) var<storage, read_write> data: array<i32, 4>;
@compute @workgroup_size(1)
fn main() {
    data[0] = insertBits(sign(data[1]), extractBits(data[2], 4, 8), 16, 8);
}
