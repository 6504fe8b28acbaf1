// flags: -O0
// A constant index needs no indexing capability.
// lacks: Indexing
enable wgpu_binding_array;
@group(0) @binding(0) var sheets: binding_array<texture_2d<f32>, 4>;
@fragment fn main() -> @location(0) vec4u {
    let second = 1;
    return vec4(textureDimensions(sheets[second]), textureDimensions(sheets[2]));
}
