// flags: --emit ir
// A vector in a uniform buffer is loaded whole, whichever component is wanted.
// lacks: ptr<uniform, f32>
@group(0) @binding(0) var<uniform> tint: vec4f;
@group(0) @binding(1) var<uniform> view: mat4x4f;
@fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) f32 { return tint.y + view[i][i] + view[1].z; }
