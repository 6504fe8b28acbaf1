//! What the generated code may assume of the device.

use std::num::NonZeroU32;

/// A version of Vulkan to compile for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Target {
    /// Vulkan 1.1, with SPIR-V 1.3.
    #[default]
    Vulkan1_1,
    /// Vulkan 1.2, with SPIR-V 1.5.
    Vulkan1_2,
    /// Vulkan 1.3, with SPIR-V 1.6.
    Vulkan1_3,
    /// Vulkan 1.4, with SPIR-V 1.6.
    Vulkan1_4,
}

/// An optional Vulkan feature that the engine promises to enable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// `uniformBufferStandardLayout`: uniform buffers keep WGSL's layout with no code to work around std140.
    UniformBufferStandardLayout,
    /// `scalarBlockLayout`. WGSL never needs it, but the validator accepts such modules from other producers.
    ScalarBlockLayout,
    /// `shaderIntegerDotProduct`: `dot4I8Packed` and `dot4U8Packed` are one instruction.
    IntegerDotProduct,
    /// `shaderIntegerFunctions2`: the builtins of `enable shc_integer_ops;` are one instruction each.
    IntegerFunctions2,
    /// `shaderZeroInitializeWorkgroupMemory`: the driver clears workgroup memory. Some drivers get this wrong.
    ZeroInitializeWorkgroupMemory,
    /// `robustBufferAccess2`: the device, and not the shader, keeps accesses inside uniform and storage buffers.
    RobustBufferAccess2,
    /// `robustImageAccess2`: the device, and not the shader, keeps texel coordinates in range.
    RobustImageAccess2,
}

/// How many descriptors the host binds to a runtime-sized binding array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BindingCount {
    /// Indices are clamped to this many.
    Fixed(NonZeroU32),
    /// The caller promises that every index is in range.
    Unchecked,
}

/// Instructions that some drivers get wrong, which shc can build from simpler ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lowering {
    /// `extractBits` and `insertBits`, from shifts and masks.
    Bitfield,
    /// Integer `sign`, from `min` and `max`.
    Sign,
}
