// flags: check
// contains: unknown_name.wgsl:4:12
fn area(radius: f32) -> f32 {
    return raduis * radius;
}
