//! What `enable` and `requires` may name.

shc_types::spelled! {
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

#[derive(Clone, Copy, Debug, Default)]
pub struct Enabled(u16);

impl Enabled {
    pub fn insert(&mut self, extension: Extension) {
        self.0 |= 1 << extension as u16;
        if extension == Extension::SubgroupSizeControl {
            self.insert(Extension::Subgroups);
        }
    }

    pub fn contains(self, extension: Extension) -> bool {
        self.0 & 1 << extension as u16 != 0
    }
}

/// All of these are always on; `requires` only documents them.
pub const LANGUAGE_EXTENSIONS: &[&str] = &[
    "readonly_and_readwrite_storage_textures",
    "packed_4x8_integer_dot_product",
    "unrestricted_pointer_parameters",
    "pointer_composite_access",
    "uniform_buffer_standard_layout",
    "subgroup_id",
    "subgroup_uniformity",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "linear_indexing",
    "immediate_address_space",
    "fragment_depth",
    "buffer_view",
    "swizzle_assignment",
];
