// flags: -O0 --emit ir --no-bounds-checks
// Without bounds checks, the left side may be all that keeps a pointer in range. A whole variable is always there.
// lacks: = and
// contains: = or
@fragment fn main(@location(0) @interpolate(flat) i: u32) {
    var list: array<f32, 4>;
    var pair: vec2f;
    let item = &list[i];
    _ = i < 4 && *item > 0;
    _ = i < 4 || pair.x > 0;
}
