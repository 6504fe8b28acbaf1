// flags: -O0
// Each kind of memory that holds f16 has its capability. Stage inputs and outputs are f32, and need none.
// contains: OpCapability Float16
// contains: OpCapability StorageBuffer16BitAccess
// contains: OpCapability UniformAndStorageBuffer16BitAccess
// contains: OpCapability StoragePushConstant16
// contains: PushConstant
// lacks: StorageInputOutput16
enable f16;
@group(0) @binding(0) var<storage> stored: f16;
@group(0) @binding(1) var<uniform> shared_by_all: f16;
var<immediate> pushed: f16;
@fragment fn main(@location(0) x: f16) -> @location(0) f16 { return x + stored + shared_by_all + pushed; }
