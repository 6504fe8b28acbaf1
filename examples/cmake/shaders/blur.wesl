import constants::RADIUS;
import package::frame::pixel;

@fragment
fn main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    var sum = vec3f();
    for (var x = -RADIUS; x <= RADIUS; x++) {
        sum += pixel(place.xy + vec2f(f32(x), 0));
    }
    return vec4f(sum / (2 * RADIUS + 1), 1);
}
