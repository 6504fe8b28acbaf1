// A mountain lake at sunset. The shore is at y = 0, and the picture is one unit high.

import package::{land::landscape, noise, scene::scene};

struct Frame {
    size: vec2f,
}

// Samples along each side of a pixel.
override SAMPLES: u32 = 1;

@group(1) @binding(0) var<storage, read_write> pixels: array<u32>;
var<immediate> frame: Frame;

const SHORE = 0.68;

fn water(place: vec2f) -> vec3f {
    let depth = -place.y;
    // Waves crowd together towards the far shore.
    let surface = vec2f(place.x * 1.2, 4) / (depth + 0.12);
    let wave = noise::smooth_2d(surface * vec2f(0.7, 1.6)) - 0.5;
    let mirrored = landscape(
        vec2f(place.x + wave * scene.ripple * depth * 9, depth * 1.3 + wave * depth * 0.08),
    );
    return mix(mirrored * 0.72, vec3f(0.004, 0.008, 0.035), smoothstep(0.0, 0.46, depth));
}

@compute @workgroup_size(8, 8)
fn render(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2f(id.xy) >= frame.size) {
        return;
    }
    var sum = vec3f();
    for (var i = 0u; i < SAMPLES * SAMPLES; i++) {
        let pixel = vec2f(id.xy) + (vec2f(vec2(i % SAMPLES, i / SAMPLES)) + 0.5) / f32(SAMPLES);
        let place = vec2f(pixel.x - frame.size.x / 2, frame.size.y * SHORE - pixel.y)
            / frame.size.y;
        if place.y < 0 {
            sum += water(place);
        } else {
            sum += landscape(place);
        }
    }
    let color = pow(saturate(sum / f32(SAMPLES * SAMPLES)), vec3f(1 / 2.2));
    pixels[id.y * u32(frame.size.x) + id.x] = pack4x8unorm(vec4f(color, 1));
}
