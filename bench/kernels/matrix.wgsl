// Squares a 256 by 256 matrix, in tiles of workgroup memory.
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

const SIZE = 256u;
const TILE = 8u;

var<workgroup> left: array<array<f32, TILE>, TILE>;
var<workgroup> right: array<array<f32, TILE>, TILE>;

fn element(row: u32, column: u32) -> f32 {
    return f32(input[row * SIZE + column] & 15);
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) own: vec3u) {
    let row = group.x / (SIZE / TILE) * TILE + own.y;
    let column = group.x % (SIZE / TILE) * TILE + own.x;
    var sum = 0.0;
    for (var start = 0u; start < SIZE; start += TILE) {
        left[own.y][own.x] = element(row, start + own.x);
        right[own.y][own.x] = element(start + own.y, column);
        workgroupBarrier();
        for (var k = 0u; k < TILE; k++) {
            sum += left[own.y][k] * right[k][own.x];
        }
        workgroupBarrier();
    }
    output[row * SIZE + column] = u32(sum);
}
