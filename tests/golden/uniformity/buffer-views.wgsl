// flags: check
// A view is as uniform as its offset, and what it shows is as uniform as its buffer.
@group(0) @binding(0) var<storage> fixed: buffer;
@group(0) @binding(1) var<storage, read_write> changing: buffer;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) id: u32) {
    if *bufferView<u32>(&fixed, 4) > bufferLength(&changing) { workgroupBarrier(); }
    if *bufferView<u32>(&fixed, id * 4) > 0 { storageBarrier(); }
    if *bufferView<u32>(&changing, 0) > 0 { textureBarrier(); }
}
