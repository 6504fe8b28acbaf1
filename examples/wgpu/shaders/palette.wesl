// Group 1 is left empty.
@group(2) @binding(5) var<storage> palette: array<i32>;

// `band` is from -2 to 2.
fn shade(band: i32) -> i32 {
    return palette[u32(f32(band) + 2.0)];
}
