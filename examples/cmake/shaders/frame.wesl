@group(0) @binding(0) var frame: texture_2d<f32>;

fn pixel(place: vec2f) -> vec3f {
    return textureLoad(
        frame,
        clamp(vec2i(place), vec2i(), vec2i(textureDimensions(frame)) - 1),
        0,
    ).rgb;
}
