// flags: --emit ir --dialect wgpu --diagnostic off,barrier_uniformity
// An invocation that returns early leaves its element to the zeroing.
// contains: , 0i
@group(0) @binding(0) var<storage, read_write> data: array<i32>;
var<workgroup> partial: array<i32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) i: u32) {
    if i >= arrayLength(&data) { return; }
    partial[i] = data[i];
    workgroupBarrier();
    data[i] = partial[63 - i];
}
