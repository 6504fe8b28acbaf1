//! The type of each built-in value, and where it may flow.

use shc_types::{BuiltinValue, Count, Extension, Scalar, Stage, Stages, Type, TypeId, TypeTable};

use crate::builtins;
use crate::check::type_rules::spell;

const MAX_CLIP_DISTANCES: u32 = 8;

#[derive(Clone, Copy)]
pub enum Shape {
    Exactly(TypeId),
    /// An array of f32, of any length up to [`MAX_CLIP_DISTANCES`].
    ClipDistances,
    /// An array of structures, of a fixed length.
    Structures,
}

pub struct BuiltinRule {
    pub shape: Shape,
    pub input_of: Stages,
    /// For a mesh shader, as an output of each vertex.
    pub output_of: Stages,
    /// Whether a mesh shader gives it for each primitive.
    pub of_primitive: bool,
    pub extension: Option<Extension>,
}

pub fn builtin_rule(value: BuiltinValue) -> BuiltinRule {
    use BuiltinValue::*;
    use Extension::{MeshShader, RayPipeline, Subgroups, Wgpu};
    const fn vector(size: u8, scalar: Scalar) -> Shape {
        Shape::Exactly(TypeId::vector(size, scalar))
    }
    const BOOL: Shape = vector(1, Scalar::Bool);
    const U32: Shape = vector(1, Scalar::U32);
    const F32: Shape = vector(1, Scalar::F32);
    const VEC3U: Shape = vector(3, Scalar::U32);
    const VEC3F: Shape = vector(3, Scalar::F32);
    const TRANSFORM: Shape = Shape::Exactly(TypeId::matrix(4, 3, Scalar::F32));

    const NONE: Stages = Stages::NONE;
    const VERTEX: Stages = NONE.with(Stage::Vertex);
    const FRAGMENT: Stages = NONE.with(Stage::Fragment);
    const GEOMETRY: Stages = VERTEX.with(Stage::Mesh);
    const GROUPS: Stages = Stages::WITH_WORKGROUPS;
    const HIT: Stages = Stages::of(&[Stage::AnyHit, Stage::ClosestHit]);
    const TRACED: Stages = HIT.with(Stage::Miss);

    let (shape, input_of, output_of, extension) = match value {
        VertexIndex => (U32, VERTEX, NONE, None),
        InstanceIndex => (U32, VERTEX.union(HIT), NONE, None),
        ClipDistances => (Shape::ClipDistances, NONE, GEOMETRY, Some(Extension::ClipDistances)),
        Position => (vector(4, Scalar::F32), FRAGMENT, GEOMETRY, None),
        FrontFacing => (BOOL, FRAGMENT, NONE, None),
        FragDepth => (F32, NONE, FRAGMENT, None),
        PrimitiveIndex => (U32, FRAGMENT.union(HIT), NONE, Some(Extension::PrimitiveIndex)),
        SampleIndex => (U32, FRAGMENT, NONE, None),
        SampleMask => (U32, FRAGMENT, FRAGMENT, None),
        LocalInvocationId | GlobalInvocationId | WorkgroupId | NumWorkgroups => (VEC3U, GROUPS, NONE, None),
        LocalInvocationIndex | GlobalInvocationIndex | WorkgroupIndex => (U32, GROUPS, NONE, None),
        SubgroupInvocationId | SubgroupSize => (U32, builtins::AFTER_VERTEX, NONE, Some(Subgroups)),
        SubgroupId | NumSubgroups => (U32, GROUPS, NONE, Some(Subgroups)),

        DrawIndex => (U32, GEOMETRY.with(Stage::Task), NONE, Some(Extension::DrawIndex)),
        ViewIndex => (U32, GEOMETRY.with(Stage::Task).union(FRAGMENT), NONE, Some(Wgpu)),
        Barycentric | BarycentricNoPerspective => (VEC3F, FRAGMENT, NONE, Some(Wgpu)),

        MeshTaskSize => (VEC3U, NONE, builtins::TASK_STAGES, Some(MeshShader)),
        // These four mark the members of a mesh shader's variable, and flow nowhere themselves.
        Vertices | Primitives => (Shape::Structures, NONE, NONE, Some(MeshShader)),
        VertexCount | PrimitiveCount => (U32, NONE, NONE, Some(MeshShader)),
        PointIndex => (U32, NONE, NONE, Some(MeshShader)),
        LineIndices => (vector(2, Scalar::U32), NONE, NONE, Some(MeshShader)),
        TriangleIndices => (VEC3U, NONE, NONE, Some(MeshShader)),
        CullPrimitive => (BOOL, NONE, NONE, Some(MeshShader)),

        RayInvocationId | NumRayInvocations => (VEC3U, Stages::RAY_TRACING, NONE, Some(RayPipeline)),
        WorldRayOrigin | WorldRayDirection => (VEC3F, TRACED, NONE, Some(RayPipeline)),
        RayTMin | RayTCurrentMax => (F32, TRACED, NONE, Some(RayPipeline)),
        InstanceCustomData | GeometryIndex | HitKind => (U32, HIT, NONE, Some(RayPipeline)),
        ObjectRayOrigin | ObjectRayDirection => (VEC3F, HIT, NONE, Some(RayPipeline)),
        ObjectToWorld | WorldToObject => (TRANSFORM, HIT, NONE, Some(RayPipeline)),
        HitBarycentrics => (vector(2, Scalar::F32), HIT, NONE, Some(RayPipeline)),
    };
    let of_primitive = matches!(value, PointIndex | LineIndices | TriangleIndices | CullPrimitive | PrimitiveIndex);
    BuiltinRule { shape, input_of, output_of, of_primitive, extension }
}

impl Shape {
    pub fn accepts(self, types: &TypeTable, ty: TypeId) -> bool {
        match (self, types.ty(ty)) {
            (Self::Exactly(wanted), _) => wanted == ty,
            (Self::ClipDistances, Type::Array { element: TypeId::F32, count: Count::Fixed(..=MAX_CLIP_DISTANCES) }) => {
                true
            }
            (Self::Structures, Type::Array { element, count: Count::Fixed(_) }) => {
                matches!(types.ty(element), Type::Struct(_))
            }
            (Self::ClipDistances | Self::Structures, _) => false,
        }
    }

    pub fn describe(self, types: &TypeTable) -> String {
        match self {
            Self::Exactly(ty) => spell(types, ty),
            Self::ClipDistances => format!("an array of up to {MAX_CLIP_DISTANCES} `f32`"),
            Self::Structures => "an array of a fixed number of structures".into(),
        }
    }
}
