// An inclusive prefix sum within each workgroup. Try `--override WIDTH=64`, or `--spec-constants`.

@id(0) override WIDTH: u32 = 256;

@group(0) @binding(0) var<storage, read_write> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> block_totals: array<u32>;

var<workgroup> partial: array<u32, WIDTH>;

@compute @workgroup_size(WIDTH)
fn scan(
    @builtin(global_invocation_id) global: vec3u,
    @builtin(local_invocation_index) lane: u32,
    @builtin(workgroup_id) block: vec3u,
) {
    let in_range = global.x < arrayLength(&values);
    var sum = select(0u, values[global.x], in_range);
    for (var stride = 1u; stride < WIDTH; stride *= 2) {
        partial[lane] = sum;
        workgroupBarrier();
        if lane >= stride {
            sum += partial[lane - stride];
        }
        workgroupBarrier();
    }
    if in_range {
        values[global.x] = sum;
    }
    if lane == WIDTH - 1 {
        block_totals[block.x] = sum;
    }
}
