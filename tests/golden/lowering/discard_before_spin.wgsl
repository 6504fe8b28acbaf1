// flags: -O0 --emit ir --target vulkan1.3 --no-loop-bounding
// A demoted invocation's atomics yield anything, loads too, so a loop that waits on one gets the flag instead.
// contains: shc_discarded
// lacks: demote
@group(0) @binding(0) var<storage, read_write> lock: atomic<u32>;
fn is_taken() -> bool { return atomicLoad(&lock) != 0; }
@fragment fn main(@location(0) x: f32) {
    if x < 0 { discard; }
    while is_taken() {}
}
