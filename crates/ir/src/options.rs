//! The choices that shape the generated code.

use std::num::NonZeroU32;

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

    /// Whether every device can demote an invocation to a helper, and has `maintenance4`.
    #[inline]
    pub fn has_vulkan_1_3(self) -> bool {
        self >= Self::Vulkan1_3
    }
}

/// How many descriptors the host binds to a runtime-sized binding array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingCount {
    Fixed(NonZeroU32),
    /// The user promises that every index is in range.
    Unchecked,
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
    /// The device has `shaderZeroInitializeWorkgroupMemory`, and its driver can be trusted with it.
    pub zero_initialize_workgroup_memory: bool,
    /// The device has `robustBufferAccess2`.
    pub robust_buffer_access2: bool,
    /// The device has `robustImageAccess2`.
    pub robust_image_access2: bool,
    /// A `bgra8unorm` storage texture is bound through a BGRA view, so it has no format and its channels are not swapped.
    pub bgra_views: bool,
    /// Counts by their binding in the source. One with no binding covers every other array.
    pub binding_counts: Vec<(Option<Binding>, BindingCount)>,
    /// Pairs of a binding in the source and the set and binding that it gets.
    pub remap: Vec<(Binding, Binding)>,
    pub debug_info: bool,
}

impl Options {
    /// Whether workgroup variables have a null initializer, in place of stores and a barrier.
    pub fn has_workgroup_initializers(&self) -> bool {
        self.zero_workgroup_memory && self.zero_initialize_workgroup_memory
    }

    /// The count for the array at this binding of the source. Of two that are as specific, the later holds.
    pub fn binding_count(&self, binding: Binding) -> Option<BindingCount> {
        let given = |key| self.binding_counts.iter().rfind(|(covered, _)| *covered == key);
        given(Some(binding)).or_else(|| given(None)).map(|&(_, count)| count)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target: Target::default(),
            gates: Gates::empty(),
            bounds_checks: true,
            zero_workgroup_memory: true,
            loop_bounding: true,
            flip_y: false,
            point_size: true,
            uniform_buffer_standard_layout: false,
            zero_initialize_workgroup_memory: false,
            robust_buffer_access2: false,
            robust_image_access2: false,
            bgra_views: false,
            binding_counts: Vec::new(),
            remap: Vec::new(),
            debug_info: false,
        }
    }
}
