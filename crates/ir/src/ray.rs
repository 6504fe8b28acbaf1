//! The instructions of ray queries, ray tracing pipelines and hit objects.
//!
//! Each is one instruction of SPIR-V, with its operands in SPIR-V's order and its undefined cases. Below, `ray..`
//! stands for `origin, tmin, direction, tmax`. A query or a hit object is a `Var` with no initial value.

use shc_types::{Scalar, TypeId, spelled};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ray {
    /// `[query, scene, flags, mask, ray..]`
    QueryInitialize,
    /// `[query]`: whether there is a candidate.
    QueryProceed,
    /// `[query]`
    QueryTerminate,
    /// `[query, t]`
    QueryGenerate,
    /// `[query]`
    QueryConfirm,
    /// `[query, constant]`: of the candidate for 0, and of the committed intersection for 1.
    QueryGet(HitProperty),
    /// `[scene, flags, mask, record offset, record stride, miss index, ray.., payload]`
    Trace,
    /// `[hit, the operands of Trace..]`
    HitTrace,
    /// `[hit, flags, miss index, ray..]`
    HitRecordMiss,
    /// `[hit, query, record index]`. Its attributes are zero unless it hit a triangle.
    HitRecordFromQuery,
    /// `[hit]`
    HitRecordEmpty,
    /// `[hit, payload]`
    HitExecute,
    /// `[hit]`
    HitIsEmpty,
    /// `[hit]`
    HitIsHit,
    /// `[hit]`
    HitIsMiss,
    /// `[hit]`
    HitGet(HitProperty),
    /// `[hint, bits]`
    ReorderByHint,
    /// `[hit, hint?, bits?]`
    ReorderByHit,
}

impl Ray {
    /// Those without fields.
    pub(crate) const PLAIN: &[Self] = {
        use Ray::*;
        &[
            QueryInitialize,
            QueryProceed,
            QueryTerminate,
            QueryGenerate,
            QueryConfirm,
            Trace,
            HitTrace,
            HitRecordMiss,
            HitRecordFromQuery,
            HitRecordEmpty,
            HitExecute,
            HitIsEmpty,
            HitIsHit,
            HitIsMiss,
            ReorderByHint,
            ReorderByHit,
        ]
    };
}

spelled! {
    pub enum HitProperty {
        /// A query's intersection type, or a hit object's hit kind.
        Kind = "kind",
        T = "t",
        InstanceCustomData = "instance_custom_data",
        InstanceIndex = "instance_index",
        RecordOffset = "record_offset",
        GeometryIndex = "geometry_index",
        PrimitiveIndex = "primitive_index",
        Barycentrics = "barycentrics",
        /// Only of a query.
        FrontFace = "front_face",
        ObjectToWorld = "object_to_world",
        WorldToObject = "world_to_object",
        /// Only of a query.
        VertexPositions = "vertex_positions",
    }
}

impl HitProperty {
    /// Its type, or for `VertexPositions` that of each of the array's three elements.
    pub const fn ty(self) -> TypeId {
        use HitProperty::*;
        match self {
            Kind | InstanceCustomData | InstanceIndex | RecordOffset | GeometryIndex | PrimitiveIndex => TypeId::U32,
            T => TypeId::F32,
            Barycentrics => TypeId::vector(2, Scalar::F32),
            FrontFace => TypeId::BOOL,
            ObjectToWorld | WorldToObject => TypeId::matrix(4, 3, Scalar::F32),
            VertexPositions => TypeId::vector(3, Scalar::F32),
        }
    }
}
