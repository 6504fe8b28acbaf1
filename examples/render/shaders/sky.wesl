import package::{noise, scene::scene};

@if(STARS)
fn stars(place: vec2f) -> f32 {
    let grid = place * 26;
    let cell = floor(grid);
    let center = 0.2 + 0.6 * vec2f(noise::hash(cell + 101), noise::hash(cell + 211));
    return pow(noise::hash(cell), 9) * smoothstep(0.09, 0.0, distance(grid - cell, center));
}

fn sky(place: vec2f) -> vec3f {
    let from_sun = distance(place, scene.sun);
    let night = saturate(place.y * 1.35 + abs(place.x - scene.sun.x) * 0.12);
    var color = mix(scene.haze, vec3f(0.3, 0.085, 0.24), smoothstep(0.12, 0.66, night));
    color = mix(color, vec3f(0.014, 0.02, 0.1), smoothstep(0.42, 1.0, night));
    color += vec3f(1, 0.5, 0.14) * 0.9 * exp(-from_sun * 6);
    @if(STARS) color += stars(place) * smoothstep(0.6, 0.95, night);
    return mix(color, vec3f(1.6, 1.2, 0.7), smoothstep(0.062, 0.058, from_sun));
}
