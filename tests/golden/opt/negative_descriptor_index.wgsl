// flags: --emit ir --binding-count unchecked
// An index into a runtime-sized binding array may have no check, but SPIR-V refuses a negative constant.
// lacks: -1i
enable wgpu_binding_array;
@group(0) @binding(0) var layers: binding_array<texture_2d<f32>>;
@fragment
fn main(@location(0) x: f32) -> @location(0) u32 {
    var layer = 0;
    if x > 0 { return textureNumLevels(layers[layer - 1]); }
    return 0;
}
