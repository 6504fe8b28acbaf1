//! Sets of execution models.

use bitflags::bitflags;

bitflags! {
    /// An entry point is of exactly one stage. An execution mode that unlocks instructions makes a stage of its own.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Stages: u32 {
        const VERTEX = 1;
        const TESSELLATION_CONTROL = 1 << 1;
        const TESSELLATION_EVALUATION = 1 << 2;
        const GEOMETRY = 1 << 3;
        const PLAIN_FRAGMENT = 1 << 4;
        const DEPTH_REPLACING_FRAGMENT = 1 << 5;
        const PLAIN_COMPUTE = 1 << 6;
        const DERIVATIVE_COMPUTE = 1 << 7;
        const PLAIN_TASK = 1 << 8;
        const DERIVATIVE_TASK = 1 << 9;
        const PLAIN_MESH = 1 << 10;
        const DERIVATIVE_MESH = 1 << 11;
        const RAY_GENERATION = 1 << 12;
        const INTERSECTION = 1 << 13;
        const ANY_HIT = 1 << 14;
        const CLOSEST_HIT = 1 << 15;
        const MISS = 1 << 16;
        const CALLABLE = 1 << 17;
        const KERNEL = 1 << 18;
    }
}

impl Stages {
    pub const FRAGMENT: Self = Self::PLAIN_FRAGMENT.union(Self::DEPTH_REPLACING_FRAGMENT);
    pub const COMPUTE: Self = Self::PLAIN_COMPUTE.union(Self::DERIVATIVE_COMPUTE);
    pub const TASK: Self = Self::PLAIN_TASK.union(Self::DERIVATIVE_TASK);
    pub const MESH: Self = Self::PLAIN_MESH.union(Self::DERIVATIVE_MESH);
    pub const TESSELLATION: Self = Self::TESSELLATION_CONTROL.union(Self::TESSELLATION_EVALUATION);
    /// Those that are dispatched in workgroups of a declared size.
    pub const DISPATCHED: Self = Self::COMPUTE.union(Self::TASK).union(Self::MESH);
    pub const WITH_WORKGROUPS: Self = Self::DISPATCHED.union(Self::TESSELLATION_CONTROL);
    pub const WITH_DERIVATIVES: Self =
        Self::FRAGMENT.union(Self::DERIVATIVE_COMPUTE).union(Self::DERIVATIVE_TASK).union(Self::DERIVATIVE_MESH);
    /// Those that are run for a ray and a primitive.
    pub const HITS: Self = Self::INTERSECTION.union(Self::ANY_HIT).union(Self::CLOSEST_HIT);
    /// Those that may trace a ray.
    pub const TRACERS: Self = Self::RAY_GENERATION.union(Self::CLOSEST_HIT).union(Self::MISS);
    pub const RAY_TRACING: Self = Self::HITS.union(Self::TRACERS).union(Self::CALLABLE);
}
