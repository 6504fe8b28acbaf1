// flags: check
const table = array(1, 2, 3);

fn faults(x: u32, f: f32) {
    _ = x / 0;
    _ = x << 32;
    _ = table[3];
    _ = clamp(f, 2.0, 1.0);
    let wide: u32 = -1;
    let huge = 1e39;
    const late = x;
    const_assert table[0] > 1;
}
