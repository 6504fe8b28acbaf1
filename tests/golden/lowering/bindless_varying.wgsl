// flags: -O0 --binding-count unchecked
// What a varying index selects is NonUniform.
// contains: SampledImageArrayDynamicIndexing
// contains: NonUniform
// contains: OpCapability SampledImageArrayNonUniformIndexing
// contains: OpCapability StorageBufferArrayNonUniformIndexing
// contains: OpCapability RuntimeDescriptorArray
// contains: SPV_EXT_descriptor_indexing
// contains: UMin
enable wgpu_binding_array;
struct Material { tint: vec4f }
@group(0) @binding(0) var textures: binding_array<texture_2d<f32>>;
@group(0) @binding(1) var filtering: sampler;
@group(0) @binding(2) var<storage> materials: binding_array<Material, 4>;
@fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) vec4f {
    return textureSample(textures[i], filtering, vec2(0.5)) * materials[i].tint;
}
