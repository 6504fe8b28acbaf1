// flags: --emit ir --no-workgroup-zeroing
// A load is reused, and a store forwarded, until something may have written that memory.
// lacks: load @group
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
@group(0) @binding(1) var<storage, read_write> other: u32;
@group(0) @binding(2) var<uniform> scale: u32;
var<workgroup> group: u32;
@compute @workgroup_size(1)
fn main() {
    group = data[0] * scale;
    // Workgroup memory is not storage.
    other = data[0] + group;
    // Two bindings may be one buffer.
    data[1] = data[0] * scale;
}
