// A 13 by 13 blur of a 256 by 256 image: many loads from a buffer, at clamped coordinates.
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

const SIZE = 256;
const RADIUS = 6;
const WEIGHTS = array(1u, 3, 6, 10, 15, 19, 20, 19, 15, 10, 6, 3, 1);

fn pixel(place: vec2i) -> u32 {
    let inside = clamp(place, vec2(0), vec2(SIZE - 1));
    return input[inside.y * SIZE + inside.x] & 0xff;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let centre = vec2(i32(id.x) % SIZE, i32(id.x) / SIZE);
    var sum = 0u;
    for (var y = -RADIUS; y <= RADIUS; y++) {
        for (var x = -RADIUS; x <= RADIUS; x++) {
            sum += pixel(centre + vec2(x, y)) * WEIGHTS[x + RADIUS] * WEIGHTS[y + RADIUS];
        }
    }
    output[id.x] = sum;
}
