// flags: -O0 --no-workgroup-zeroing
// Each barrier orders one kind of memory, which is then coherent. A uniform load stands between two barriers.
// contains: OpControlBarrier %u32_2 %u32_2 %u32_264
// contains: OpControlBarrier %u32_2 %u32_2 %u32_72
// contains: OpControlBarrier %u32_2 %u32_2 %u32_2056
// contains: Coherent
@group(0) @binding(0) var<storage, read_write> stored: u32;
@group(0) @binding(1) var image: texture_storage_1d<r32uint, read_write>;
var<workgroup> flag: u32;
@compute @workgroup_size(1) fn main() {
    stored = workgroupUniformLoad(&flag) + textureDimensions(image);
    storageBarrier();
    textureBarrier();
}
