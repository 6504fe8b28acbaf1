// A number from 0 to 1 for each cell of a grid.
fn hash(cell: vec2f) -> f32 {
    let bits = bitcast<vec2u>(vec2i(cell));
    var mixed = (bits.x * 0x9e3779b1) ^ (bits.y * 0x85ebca6b);
    mixed = (mixed ^ (mixed >> 15)) * 0xc2b2ae35;
    return f32((mixed ^ (mixed >> 13)) >> 8) / (1 << 24);
}

fn smooth_2d(place: vec2f) -> f32 {
    let cell = floor(place);
    let blend = smoothstep(vec2f(0), vec2f(1), place - cell);
    let below = mix(hash(cell), hash(cell + vec2(1, 0)), blend.x);
    let above = mix(hash(cell + vec2(0, 1)), hash(cell + 1), blend.x);
    return mix(below, above, blend.y);
}

// A jagged line between 0 and 1.
fn ridge(x: f32, seed: f32) -> f32 {
    var height = 0.0;
    var scale = 1.0;
    for (var octave = 0; octave < 6; octave++) {
        let along = x * scale + seed;
        let cell = vec2f(floor(along), seed + f32(octave));
        height += mix(hash(cell), hash(cell + vec2(1, 0)), fract(along)) * 0.52 / scale;
        scale *= 2.13;
    }
    return height;
}
