// flags: --wgpu-passthrough 0:0,0:2
// A resource that the layout lacks would read its neighbour.
// contains: the layout has no entry there
@group(0) @binding(1) var<uniform> tint: vec4f;
@fragment fn main() { _ = tint; }
