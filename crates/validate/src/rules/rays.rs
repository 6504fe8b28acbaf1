//! The instructions of ray tracing pipelines and of ray queries.

use spirv::Op::{self, *};
use spirv::StorageClass;

use super::expected::{self, Expected, Signature};
use super::variables;
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{FLOAT, Module, Stages, UINT};

const INTEGER: Expected = Expected::INTEGER;
const UNSIGNED: Expected = Expected::UNSIGNED;
const REAL: Expected = Expected::REAL;
const POINT: Expected = Expected::POINT;
const SCENE: Expected = Expected::AccelerationStructure;
const QUERY: Expected = Expected::RayQueryPointer;
/// A query, and whether its candidate or its committed intersection is meant.
const INTERSECTION: &[Expected] = &[QUERY, INTEGER];

/// The types of an instruction's result and operands, if it is one of this family.
pub fn signature(op: Op) -> Option<Signature> {
    Some(match op {
        TraceRayKHR => (None, &[SCENE, INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, POINT, REAL, POINT, REAL]),
        ExecuteCallableKHR => (None, &[UNSIGNED]),
        ReportIntersectionKHR => (Some(Expected::Bool), &[REAL, UNSIGNED]),
        ConvertUToAccelerationStructureKHR => (Some(SCENE), &[]),

        RayQueryInitializeKHR => (None, &[QUERY, SCENE, INTEGER, INTEGER, POINT, REAL, POINT, REAL]),
        RayQueryTerminateKHR | RayQueryConfirmIntersectionKHR => (None, &[QUERY]),
        RayQueryGenerateIntersectionKHR => (None, &[QUERY, REAL]),
        RayQueryProceedKHR | RayQueryGetIntersectionCandidateAABBOpaqueKHR => (Some(Expected::Bool), &[QUERY]),
        RayQueryGetRayTMinKHR => (Some(REAL), &[QUERY]),
        RayQueryGetRayFlagsKHR => (Some(INTEGER), &[QUERY]),
        RayQueryGetWorldRayDirectionKHR | RayQueryGetWorldRayOriginKHR => (Some(POINT), &[QUERY]),
        RayQueryGetIntersectionTypeKHR
        | RayQueryGetIntersectionInstanceCustomIndexKHR
        | RayQueryGetIntersectionInstanceIdKHR
        | RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        | RayQueryGetIntersectionGeometryIndexKHR
        | RayQueryGetIntersectionPrimitiveIndexKHR => (Some(INTEGER), INTERSECTION),
        RayQueryGetIntersectionTKHR => (Some(REAL), INTERSECTION),
        RayQueryGetIntersectionBarycentricsKHR => (Some(Expected::Numbers(FLOAT, 2)), INTERSECTION),
        RayQueryGetIntersectionFrontFaceKHR => (Some(Expected::Bool), INTERSECTION),
        RayQueryGetIntersectionObjectRayDirectionKHR | RayQueryGetIntersectionObjectRayOriginKHR => {
            (Some(POINT), INTERSECTION)
        }
        RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR => {
            (Some(Expected::Transform), INTERSECTION)
        }
        RayQueryGetIntersectionTriangleVertexPositionsKHR => (Some(Expected::TRIANGLE), INTERSECTION),
        _ => return None,
    })
}

pub fn payload(m: &Module, id: u32) -> Check {
    require!(
        matches!(variables::class_of(m, id), Some(StorageClass::RayPayloadKHR | StorageClass::IncomingRayPayloadKHR)),
        "the payload must be a RayPayloadKHR or IncomingRayPayloadKHR variable"
    );
    Ok(())
}

pub fn check(m: &mut Module, i: &Inst, signature: Signature) -> Check {
    use StorageClass::{CallableDataKHR, IncomingCallableDataKHR};
    expected::instruction(m, i, signature)?;
    match i.op {
        TraceRayKHR => {
            payload(m, i.arg(10))?;
            m.restrict(i.at, Stages::TRACERS, rule!("only ray generation, closest hit and miss shaders trace rays"));
        }
        ExecuteCallableKHR => {
            require!(
                matches!(variables::class_of(m, i.arg(1)), Some(CallableDataKHR | IncomingCallableDataKHR)),
                "the data must be a CallableDataKHR or IncomingCallableDataKHR variable"
            );
            let rule = rule!("only ray generation, closest hit, miss and callable shaders run callable shaders");
            m.restrict(i.at, Stages::TRACERS | Stages::CALLABLE, rule);
        }
        ReportIntersectionKHR => {
            m.restrict(i.at, Stages::INTERSECTION, rule!("only intersection shaders report intersections"))
        }
        ConvertUToAccelerationStructureKHR => {
            let address = m.num(i.arg(0));
            require!(
                address.is_scalar(UINT) && address.width() == 64 || address.is_32(UINT, 2),
                "the address must be a 64-bit unsigned integer, or a vector of two 32-bit ones"
            );
        }
        _ if signature.0.is_some() && i.args.len() == INTERSECTION.len() => {
            require!(m.def(i.arg(1)).is_constant(), "the choice of intersection must be a constant")
        }
        _ => {}
    }
    Ok(())
}
