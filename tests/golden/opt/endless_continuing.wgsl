// flags: --emit ir --no-loop-bounding
// Folding can leave a continuing block that never ends, and so a loop without a way back.
// contains: unreachable
@group(0) @binding(0) var<storage, read_write> data: array<u32, 16>;
@compute @workgroup_size(1)
fn main() {
    let done = false;
    var x = 1u;
    loop {
        if data[0] > x { break; }
        continuing {
            loop { data[1] += x; if done { break; } }
            x++;
            break if x > 3;
        }
    }
    data[2] = x;
}
