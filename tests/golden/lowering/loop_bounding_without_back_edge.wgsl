// The inner loop never ends, so the outer one has no back edge in the IR. Both must still be bounded.
// contains: OpConstantNull %u32
@group(0) @binding(0) var<storage, read_write> out: array<u32, 4>;

@compute @workgroup_size(1)
fn main() {
    var turns = 0u;
    loop {
        if out[0] == turns { break; }
        continuing {
            turns++;
            while true { out[1]++; }
        }
    }
    out[2] = turns;
}
