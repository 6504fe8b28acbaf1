// flags: -O0
// An index from an immediate is the same in all invocations.
// contains: OpCapability SampledImageArrayDynamicIndexing
// lacks: NonUniform
enable wgpu_binding_array;
@group(0) @binding(0) var textures: binding_array<texture_2d<f32>, 8>;
@group(0) @binding(1) var filtering: sampler;
var<immediate> first: u32;
@fragment fn main() -> @location(0) vec4f { return textureSample(textures[first + 1], filtering, vec2(0.5)); }
