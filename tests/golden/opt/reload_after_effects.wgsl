// flags: --emit ir --no-loop-bounding
// A barrier, an atomic, a call that writes and the start of a loop each make a load stale.
@group(0) @binding(0) var<storage, read_write> data: u32;
@group(0) @binding(1) var<storage, read_write> count: atomic<u32>;
fn bump() { if data > 1 { data++; } }
@compute @workgroup_size(64)
fn main() {
    let first = data;
    storageBarrier();
    let after_barrier = data;
    atomicAdd(&count, 1);
    let after_atomic = data;
    bump();
    bump();
    let after_call = data;
    while data < 9 { data += first + after_barrier + after_atomic + after_call; }
}
