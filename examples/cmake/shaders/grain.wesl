import package::{color::luminance, frame::pixel};

@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let color = pixel(place.xy);
    let noise = fract(dot(place.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(color + 0.05 * noise * sqrt(luminance(color)), 1);
}
