//! The choices that shape the generated code.

use shc_types::Binding;

use crate::Gates;

/// The oldest Vulkan version that the output must run on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    #[default]
    Vulkan1_1,
    Vulkan1_2,
    Vulkan1_3,
    Vulkan1_4,
}

impl Target {
    /// Whether values may have types with an explicit layout. Later targets forbid it and offer OpCopyLogical.
    #[inline]
    pub fn values_keep_layout(self) -> bool {
        self == Self::Vulkan1_1
    }

    /// Whether every device can demote an invocation to a helper and zero workgroup memory.
    #[inline]
    pub fn has_vulkan_1_3(self) -> bool {
        self >= Self::Vulkan1_3
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    pub target: Target,
    /// Device features, forced lowerings and the switch for division guards.
    pub gates: Gates,
    /// Keeps indices and texel coordinates in range.
    pub bounds_checks: bool,
    pub zero_workgroup_memory: bool,
    /// Ends every loop after 2^64 turns, so that a driver cannot reason from an endless one.
    pub loop_bounding: bool,
    /// Negates the y of a vertex's position.
    pub flip_y: bool,
    /// Writes 1.0 to PointSize in vertex shaders, which drawing points needs.
    pub point_size: bool,
    /// The device has `uniformBufferStandardLayout`.
    pub uniform_buffer_standard_layout: bool,
    /// Pairs of a binding in the source and the set and binding that it gets.
    pub remap: Vec<(Binding, Binding)>,
    pub debug_info: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target: Target::default(),
            gates: Gates::empty(),
            bounds_checks: true,
            zero_workgroup_memory: true,
            loop_bounding: false,
            flip_y: false,
            point_size: true,
            uniform_buffer_standard_layout: false,
            remap: Vec::new(),
            debug_info: false,
        }
    }
}
