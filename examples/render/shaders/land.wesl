import package::{noise, scene::scene, sky::sky};

const RANGES = 4;

// The height of the ground of one range of mountains; range 0 is the furthest.
fn ground(x: f32, range: f32) -> f32 {
    let valley = mix(0.42, 1.0, smoothstep(0.0, 0.9, abs(x - scene.sun.x)));
    return noise::ridge(x * (2.4 + range * 0.3), 17 + range * 31) * (0.62 - range * 0.15) * valley;
}

// Whether a place is inside one of the pines on the far shore.
fn in_forest(place: vec2f) -> bool {
    const SPACING = 0.017;
    for (var neighbour = -1.0; neighbour <= 1; neighbour += 1) {
        let tree = floor(place.x / SPACING) + neighbour;
        let trunk = (tree + noise::hash(vec2f(tree, 1))) * SPACING;
        let grove = smoothstep(0.2, 1.3, abs(trunk - scene.sun.x * 0.6));
        let below_tip = (0.02 + 0.15 * grove) * (0.45 + 0.55 * noise::hash(vec2f(tree, 2)))
            - place.y;
        if abs(place.x - trunk) < below_tip * 0.15 * (0.6 + 0.5 * fract(below_tip * 90)) {
            return true;
        }
    }
    return place.y < 0.004;
}

fn landscape(place: vec2f) -> vec3f {
    if in_forest(place) {
        return vec3f(0.005, 0.006, 0.02);
    }
    let glow = exp(-distance(place, scene.sun) * 2.6);
    for (var range = RANGES - 1.0; range >= 0; range -= 1) {
        let top = ground(place.x, range);
        if place.y < top {
            let rock = mix(
                vec3f(0.11, 0.045, 0.15),
                vec3f(0.012, 0.012, 0.05),
                sqrt(range / (RANGES - 1)),
            );
            let mist = (1 - place.y / top) * 0.2 + glow * 0.7;
            return mix(rock, scene.haze, mist / (1 + range * range * 0.7));
        }
    }
    return sky(place);
}
