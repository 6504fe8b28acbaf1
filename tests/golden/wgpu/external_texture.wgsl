// flags: --wgpu-passthrough 0:0=external
// One plane of a video would be read as its colours.
// contains: several planes
@group(0) @binding(0) var video: texture_external;
@fragment fn main() { _ = video; }
