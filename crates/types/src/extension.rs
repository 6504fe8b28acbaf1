//! What an `enable` directive may name.

use crate::{set_of, spelled};

spelled! {
    pub enum Extension {
        F16 = "f16",
        ClipDistances = "clip_distances",
        DualSourceBlending = "dual_source_blending",
        Subgroups = "subgroups",
        PrimitiveIndex = "primitive_index",
        SubgroupSizeControl = "subgroup_size_control",
        /// shc's own: saturating and halving integer arithmetic.
        IntegerOps = "shc_integer_ops",
        /// wgpu's: arrays of descriptors.
        BindingArray = "wgpu_binding_array",
    }
}

set_of!(pub struct Extensions(u32) of Extension);

impl Extension {
    /// The others that enabling this one enables.
    pub const fn implies(self) -> Extensions {
        match self {
            Self::SubgroupSizeControl => Extensions::of(&[Self::Subgroups]),
            _ => Extensions::NONE,
        }
    }
}
