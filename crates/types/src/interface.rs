//! Stages, and the words that describe their inputs, outputs and resources.

use crate::{set_of, spelled};

spelled! {
    pub enum Stage {
        Vertex = "vertex",
        Fragment = "fragment",
        Compute = "compute",
    }
}

set_of!(pub struct Stages(u16) of Stage);

impl Stage {
    /// Whether its invocations run in workgroups, with a `@workgroup_size`, shared variables and barriers.
    pub const fn has_workgroups(self) -> bool {
        Stages::WITH_WORKGROUPS.contains(self)
    }
}

impl Stages {
    pub const WITH_WORKGROUPS: Self = Self::of(&[Stage::Compute]);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Binding {
    pub group: u32,
    pub binding: u32,
}

spelled! {
    pub enum BuiltinValue {
        VertexIndex = "vertex_index",
        InstanceIndex = "instance_index",
        ClipDistances = "clip_distances",
        Position = "position",
        FrontFacing = "front_facing",
        FragDepth = "frag_depth",
        PrimitiveIndex = "primitive_index",
        SampleIndex = "sample_index",
        SampleMask = "sample_mask",
        LocalInvocationId = "local_invocation_id",
        LocalInvocationIndex = "local_invocation_index",
        GlobalInvocationId = "global_invocation_id",
        GlobalInvocationIndex = "global_invocation_index",
        WorkgroupId = "workgroup_id",
        WorkgroupIndex = "workgroup_index",
        NumWorkgroups = "num_workgroups",
        SubgroupInvocationId = "subgroup_invocation_id",
        SubgroupSize = "subgroup_size",
        SubgroupId = "subgroup_id",
        NumSubgroups = "num_subgroups",
    }
}

spelled! {
    pub enum DepthMode {
        Less = "less",
        Greater = "greater",
    }
}

spelled! {
    pub enum Interpolation {
        Perspective = "perspective",
        Linear = "linear",
        Flat = "flat",
    }
}

spelled! {
    pub enum Sampling {
        Center = "center",
        Centroid = "centroid",
        Sample = "sample",
        First = "first",
        Either = "either",
    }
}
