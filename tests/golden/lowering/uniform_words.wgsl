// flags: -O0 --emit ir
// A uniform buffer whose layout plain Vulkan forbids is read as an array of vectors.
// The 24 bytes of these two end in a shorter vector, so that no load reaches past them.
// contains: ptr<uniform, vec4<u32>> = access @narrow
// contains: ptr<uniform, vec2<u32>> = access @narrow
// contains: ptr<uniform, vec4<u32>> = access @packed
// lacks: ptr<uniform, u32>
// contains: ptr<uniform, vec4<f32>> = access @ordinary
@group(0) @binding(0) var<uniform> narrow: mat3x2f;
@group(0) @binding(1) var<uniform> packed: array<f32, 6>;
@group(0) @binding(2) var<uniform> ordinary: array<vec4f, 6>;
fn read(i: u32) -> vec4f { return narrow[i].y * packed[i] * ordinary[i]; }
@fragment fn main() { _ = read(1); }
