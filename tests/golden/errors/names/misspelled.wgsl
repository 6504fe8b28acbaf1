// flags: check
// Each unknown name, member, builtin and attribute word gets the nearest spelling, all in one run.
struct Light { position: vec3f, intensity: f32 }
@group(0) @binding(0) var<uniform> light: Light;

fn shade(normal: vec3f) -> f32 {
    let toward = normalise(light.position);
    let power = light.intensty;
    return dot(nromal, toward) * power;
}

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_ids) id: vec3u) {}

@vertx fn other() {}
