// flags: --wgpu-passthrough 0:9,0:2=external,0:5=16,0:0,3:8 --remap 1:1=3:8 --target vulkan1.3
// Bindings get wgpu's dense numbers, in which an external texture takes four. The layout's count clamps the index, and
// the target is lowered to one without demotion.
// contains: Binding 5
// contains: Binding 6
// contains: DescriptorSet 3
// contains: %u32_15
// contains: OpCapability StorageImageWriteWithoutFormat
// lacks: Binding 8
// lacks: OpVectorShuffle
// lacks: Demote
// lacks: RuntimeDescriptorArray
enable wgpu_binding_array;
@group(0) @binding(5) var layers: binding_array<texture_2d<f32>>;
@group(0) @binding(9) var result: texture_storage_2d<bgra8unorm, write>;
@group(1) @binding(1) var<uniform> chosen: u32;
@fragment fn main() {
    if chosen == 0 { discard; }
    textureStore(result, vec2(0), textureLoad(layers[chosen], vec2(0), 0));
}
