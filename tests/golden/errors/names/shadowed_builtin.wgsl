// flags: check
fn clamped(x: f32) -> f32 {
    let max = 10.0;
    return max(x, 0.0);
}

fn twice(x: f32) {
    let x = 1;
}
