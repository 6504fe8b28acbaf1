// flags: --binding-count 4
// A constant index past the count is an error, as for an array of that length. One held by a `let` is clamped.
// contains: index 9 is out of range
enable wgpu_binding_array;
override LAYER = 9;
@group(0) @binding(0) var layers: binding_array<texture_2d<f32>>;
@fragment fn main() -> @location(0) vec2u {
    let far = 7;
    return textureDimensions(layers[3]) + textureDimensions(layers[far]) + textureDimensions(layers[LAYER]);
}
