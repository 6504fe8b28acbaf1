// flags: --wgpu-passthrough 0:0=4
// The shader would index past the descriptors.
// contains: 4 descriptors there, not 8
enable wgpu_binding_array;
override COUNT = 8;
@group(0) @binding(0) var samplers: binding_array<sampler, COUNT>;
@fragment fn main() { _ = samplers[0]; }
