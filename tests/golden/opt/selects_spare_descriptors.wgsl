// flags: --emit ir
// The engine need not bind a descriptor that the shader does not reach.
// lacks: select
enable wgpu_binding_array;
struct Light { power: f32 }
@group(0) @binding(0) var<uniform> lights: binding_array<Light, 4>;
@fragment
fn main(@location(0) x: f32) -> @location(0) f32 {
    var power = x;
    if x > 3 { power = lights[3].power; }
    return power;
}
