// flags: -O0 --emit ir
// A matrix is moved only if all of it lies in the array, and a store's lines do not overlap.
// contains: array_length
// contains: udiv
// contains: umax
enable wgpu_cooperative_matrix;
@group(0) @binding(0) var<storage, read_write> data: array<f32>;
var<immediate> stride: u32;
@compute @workgroup_size(64) fn main() {
    coopStore(coopLoad<coop_mat8x8<f32, C>>(&data[4], stride), &data[0], stride);
}
