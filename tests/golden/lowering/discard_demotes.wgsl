// flags: -O0 --target vulkan1.3
// Vulkan 1.3 always has demotion.
// contains: OpDemoteToHelperInvocation
// lacks: OpKill
// lacks: OpExtension
@fragment fn main(@location(0) x: f32) -> @location(0) f32 { if x > 0 { discard; } return dpdx(x); }
