//! Ray queries, rays of a pipeline, and hit objects.

use shc_ir::{HitProperty, Ray, Value};
use shc_types::{Scalar, TypeId};
use spirv::{Op, RayFlags};

use super::FunctionWriter;
use crate::Requirement;
use crate::words::{Id, Ids};

/// The instructions that get a property from a query, and from a hit object.
fn getters(property: HitProperty) -> (Op, Option<Op>) {
    use Op::*;
    match property {
        HitProperty::Kind => (RayQueryGetIntersectionTypeKHR, Some(HitObjectGetHitKindEXT)),
        HitProperty::T => (RayQueryGetIntersectionTKHR, Some(HitObjectGetRayTMaxEXT)),
        HitProperty::InstanceCustomData => {
            (RayQueryGetIntersectionInstanceCustomIndexKHR, Some(HitObjectGetInstanceCustomIndexEXT))
        }
        HitProperty::InstanceIndex => (RayQueryGetIntersectionInstanceIdKHR, Some(HitObjectGetInstanceIdEXT)),
        HitProperty::RecordOffset => (
            RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
            Some(HitObjectGetShaderBindingTableRecordIndexEXT),
        ),
        HitProperty::GeometryIndex => (RayQueryGetIntersectionGeometryIndexKHR, Some(HitObjectGetGeometryIndexEXT)),
        HitProperty::PrimitiveIndex => (RayQueryGetIntersectionPrimitiveIndexKHR, Some(HitObjectGetPrimitiveIndexEXT)),
        HitProperty::Barycentrics => (RayQueryGetIntersectionBarycentricsKHR, Some(HitObjectGetAttributesEXT)),
        HitProperty::FrontFace => (RayQueryGetIntersectionFrontFaceKHR, None),
        HitProperty::ObjectToWorld => (RayQueryGetIntersectionObjectToWorldKHR, Some(HitObjectGetObjectToWorldEXT)),
        HitProperty::WorldToObject => (RayQueryGetIntersectionWorldToObjectKHR, Some(HitObjectGetWorldToObjectEXT)),
        HitProperty::VertexPositions => (RayQueryGetIntersectionTriangleVertexPositionsKHR, None),
    }
}

/// The instruction, and the position of its ray flags if it has any.
fn opcode(op: Ray) -> (Op, Option<usize>) {
    match op {
        Ray::QueryInitialize => (Op::RayQueryInitializeKHR, Some(2)),
        Ray::QueryProceed => (Op::RayQueryProceedKHR, None),
        Ray::QueryTerminate => (Op::RayQueryTerminateKHR, None),
        Ray::QueryGenerate => (Op::RayQueryGenerateIntersectionKHR, None),
        Ray::QueryConfirm => (Op::RayQueryConfirmIntersectionKHR, None),
        Ray::QueryGet(property) => (getters(property).0, None),
        Ray::Trace => (Op::TraceRayKHR, Some(1)),
        Ray::HitTrace => (Op::HitObjectTraceRayEXT, Some(2)),
        Ray::HitRecordMiss => (Op::HitObjectRecordMissEXT, Some(1)),
        Ray::HitRecordFromQuery => (Op::HitObjectRecordFromQueryEXT, None),
        Ray::HitRecordEmpty => (Op::HitObjectRecordEmptyEXT, None),
        Ray::HitExecute => (Op::HitObjectExecuteShaderEXT, None),
        Ray::HitIsEmpty => (Op::HitObjectIsEmptyEXT, None),
        Ray::HitIsHit => (Op::HitObjectIsHitEXT, None),
        Ray::HitIsMiss => (Op::HitObjectIsMissEXT, None),
        Ray::HitGet(property) => (getters(property).1.expect("lowering asks only a query for this"), None),
        Ray::ReorderByHint => (Op::ReorderThreadWithHintEXT, None),
        Ray::ReorderByHit => (Op::ReorderThreadWithHitObjectEXT, None),
    }
}

impl FunctionWriter<'_, '_> {
    /// The stage, and the types of the operands, have recorded most of what these require.
    pub(super) fn ray(&mut self, op: Ray, ty: TypeId, args: &[Value]) -> Id {
        let (opcode, flags) = opcode(op);
        if flags.is_some_and(|position| self.may_skip_primitives(args[position])) {
            self.module.require(Requirement::RayTraversalPrimitiveCullingKHR);
            self.module.requirements.extend((op != Ray::QueryInitialize).then_some(Requirement::PrimitiveCulling));
        }
        match op {
            Ray::QueryGet(HitProperty::VertexPositions) => {
                self.module.require(Requirement::RayQueryPositionFetchKHR);
                self.plain(opcode, ty, args)
            }
            Ray::ReorderByHint => {
                self.module.require(Requirement::ShaderInvocationReorderEXT);
                self.statement(opcode, args)
            }
            Ray::HitGet(HitProperty::Barycentrics) => {
                let attributes = self.with_hit_attributes(opcode, args);
                self.compute(Op::Load, ty, [attributes], &[], [])
            }
            Ray::HitRecordFromQuery => {
                // Only a procedural hit takes its attributes from the variable, and WGSL gives it none.
                let ty = self.module.ty(TypeId::vector(2, Scalar::F32));
                let operands =
                    [self.module.hit_attributes(), self.module.declare_once(Op::ConstantNull, Some(ty), &[])];
                self.effect(Op::Store, &operands);
                self.with_hit_attributes(opcode, args)
            }
            _ if ty == TypeId::VOID => self.statement(opcode, args),
            _ => self.plain(opcode, ty, args),
        }
    }

    fn may_skip_primitives(&self, flags: Value) -> bool {
        let known = flags.as_constant().and_then(|flags| self.module.store.integer(flags));
        let skips = RayFlags::SKIP_TRIANGLES_KHR | RayFlags::SKIP_AAB_BS_KHR;
        known.is_none_or(|flags| flags as u32 & skips.bits() != 0)
    }

    /// Writes an instruction whose last operand is the variable for attributes, and gives that variable.
    fn with_hit_attributes(&mut self, opcode: Op, args: &[Value]) -> Id {
        let attributes = self.module.hit_attributes();
        let operands: Ids = args.iter().map(|&arg| self.operand(arg)).chain([attributes]).collect();
        self.effect(opcode, &operands);
        attributes
    }
}
