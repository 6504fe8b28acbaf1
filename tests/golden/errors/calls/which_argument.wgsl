// flags: check
// contains: it is passed to `shade` as `strength`
// contains: the member `range` of `Light`
struct Light { color: vec3f, range: f32 }
fn shade(light: Light, strength: f32) {}

fn calls(count: i32) {
    shade(Light(), count);
    _ = Light(vec3f(), count);
}
