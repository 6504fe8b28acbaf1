//! Stages, and the words that describe their inputs, outputs and resources.

use crate::{Extension, set_of, spelled};

spelled! {
    pub enum Stage {
        Vertex = "vertex",
        Fragment = "fragment",
        Compute = "compute",
        Task = "task",
        Mesh = "mesh",
        RayGeneration = "ray_generation",
        AnyHit = "any_hit",
        ClosestHit = "closest_hit",
        Miss = "miss",
    }
}

set_of!(pub struct Stages(u16) of Stage);

impl Stage {
    /// Whether its invocations run in workgroups, with a `@workgroup_size`, shared variables and barriers.
    pub const fn has_workgroups(self) -> bool {
        Stages::WITH_WORKGROUPS.contains(self)
    }

    /// The indefinite article that goes before its name.
    pub const fn article(self) -> &'static str {
        if matches!(self, Self::AnyHit) { "an" } else { "a" }
    }
}

impl Stages {
    pub const WITH_WORKGROUPS: Self = Self::of(&[Stage::Compute, Stage::Task, Stage::Mesh]);
    /// Those of a ray tracing pipeline.
    pub const RAY_TRACING: Self = Self::of(&[Stage::RayGeneration, Stage::AnyHit, Stage::ClosestHit, Stage::Miss]);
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
        DrawIndex = "draw_index",
        ViewIndex = "view_index",
        Barycentric = "barycentric",
        BarycentricNoPerspective = "barycentric_no_perspective",

        MeshTaskSize = "mesh_task_size",
        Vertices = "vertices",
        Primitives = "primitives",
        VertexCount = "vertex_count",
        PrimitiveCount = "primitive_count",
        PointIndex = "point_index",
        LineIndices = "line_indices",
        TriangleIndices = "triangle_indices",
        CullPrimitive = "cull_primitive",

        RayInvocationId = "ray_invocation_id",
        NumRayInvocations = "num_ray_invocations",
        InstanceCustomData = "instance_custom_data",
        GeometryIndex = "geometry_index",
        WorldRayOrigin = "world_ray_origin",
        WorldRayDirection = "world_ray_direction",
        ObjectRayOrigin = "object_ray_origin",
        ObjectRayDirection = "object_ray_direction",
        RayTMin = "ray_t_min",
        RayTCurrentMax = "ray_t_current_max",
        ObjectToWorld = "object_to_world",
        WorldToObject = "world_to_object",
        HitKind = "hit_kind",
        HitBarycentrics = "hit_barycentrics",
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
        /// The input is an array of the values at the triangle's three vertices.
        PerVertex = "per_vertex",
    }
}

impl Interpolation {
    pub const fn extension(self) -> Option<Extension> {
        match self {
            Self::PerVertex => Some(Extension::PerVertex),
            Self::Perspective | Self::Linear | Self::Flat => None,
        }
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

spelled! {
    /// The depth test comes before the shader: always, or as far as this promise about `frag_depth` allows.
    pub enum EarlyDepthTest {
        Force = "force",
        GreaterEqual = "greater_equal",
        LessEqual = "less_equal",
        Unchanged = "unchanged",
    }
}

spelled! {
    /// The primitives of a mesh shader.
    pub enum Topology {
        Points = "points",
        Lines = "lines",
        Triangles = "triangles",
    }
}
