// Counts values into 2,048 bins of workgroup memory.
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

const BINS = 2048u;

var<workgroup> bins: array<atomic<u32>, BINS>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) own: u32) {
    // Only what this workgroup adds is written out, so that the result is the same without zeroing.
    let before = atomicLoad(&bins[own]);
    workgroupBarrier();
    for (var i = 0u; i < 128; i++) {
        atomicAdd(&bins[input[(id.x + i * 509) & 0xffff] % BINS], 1);
    }
    workgroupBarrier();
    output[id.x] = atomicLoad(&bins[own]) - before;
}
