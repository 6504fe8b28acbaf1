import package::{color::luminance, frame::pixel};

@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let color = pixel(place.xy);
    return vec4f(color / (1 + luminance(color)), 1);
}
