// flags: --binding-count 0:0=16
// A constant index needs no count. Any other does, and a count for another binding is none.
// contains: --binding-count
enable wgpu_binding_array;
@group(0) @binding(0) var counted: binding_array<texture_2d<f32>>;
@group(0) @binding(1) var fixed: binding_array<texture_2d<f32>>;
@group(1) @binding(2) var unknown: binding_array<texture_2d<f32>>;
@fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) vec2u {
    return textureDimensions(counted[i]) + textureDimensions(fixed[3]) + textureDimensions(unknown[i]);
}
