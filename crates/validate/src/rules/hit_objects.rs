//! Hit objects, and reordering invocations by them: `SPV_EXT_shader_invocation_reorder`.

use spirv::Op::{self, *};
use spirv::{Capability, StorageClass};

use super::expected::Expected::{self, AccelerationStructure, Bool, HitObjectPointer, RayQueryPointer};
use super::expected::Signature;
use super::{capabilities, rays, variables};
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{INT, Module, Stages};

const HIT: Expected = HitObjectPointer;
const INTEGER: Expected = Expected::INTEGER;
const REAL: Expected = Expected::REAL;
const POINT: Expected = Expected::POINT;
/// A hit object, and the operands of `OpTraceRayKHR` up to its payload.
const TRACE: &[Expected] =
    &[HIT, AccelerationStructure, INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, POINT, REAL, POINT, REAL];

/// An instruction's types, if it is one of this family. Its variable and its hint come after these operands.
pub fn signature(op: Op) -> Option<Signature> {
    let result = match op {
        HitObjectTraceRayEXT | HitObjectTraceReorderExecuteEXT => return Some((None, TRACE)),
        HitObjectRecordMissEXT => return Some((None, &[HIT, INTEGER, Expected::UNSIGNED, POINT, REAL, POINT, REAL])),
        HitObjectRecordFromQueryEXT => return Some((None, &[HIT, RayQueryPointer, INTEGER])),
        HitObjectSetShaderBindingTableRecordIndexEXT => return Some((None, &[HIT, INTEGER])),
        ReorderThreadWithHintEXT => return Some((None, &[])),
        HitObjectRecordEmptyEXT
        | HitObjectExecuteShaderEXT
        | HitObjectReorderExecuteShaderEXT
        | HitObjectGetAttributesEXT
        | ReorderThreadWithHitObjectEXT => None,
        HitObjectIsEmptyEXT | HitObjectIsHitEXT | HitObjectIsMissEXT => Some(Bool),
        HitObjectGetHitKindEXT
        | HitObjectGetPrimitiveIndexEXT
        | HitObjectGetGeometryIndexEXT
        | HitObjectGetInstanceIdEXT
        | HitObjectGetInstanceCustomIndexEXT
        | HitObjectGetShaderBindingTableRecordIndexEXT
        | HitObjectGetRayFlagsEXT => Some(INTEGER),
        HitObjectGetRayTMinEXT | HitObjectGetRayTMaxEXT => Some(REAL),
        HitObjectGetObjectRayOriginEXT
        | HitObjectGetObjectRayDirectionEXT
        | HitObjectGetWorldRayOriginEXT
        | HitObjectGetWorldRayDirectionEXT => Some(POINT),
        HitObjectGetObjectToWorldEXT | HitObjectGetWorldToObjectEXT => Some(Expected::Transform),
        HitObjectGetIntersectionTriangleVertexPositionsEXT => Some(Expected::TRIANGLE),
        HitObjectGetShaderRecordBufferHandleEXT => Some(Expected::Numbers(INT, 2)),
        _ => return None,
    };
    Some((result, &[HIT]))
}

pub fn check(m: &mut Module, i: &Inst, signature: Signature) -> Check {
    super::expected::instruction(m, i, signature)?;
    let mut rest = i.args_from(signature.1.len());
    let mut variable = || rest.split_off_first().copied().unwrap_or(0);
    match i.op {
        HitObjectTraceRayEXT
        | HitObjectTraceReorderExecuteEXT
        | HitObjectExecuteShaderEXT
        | HitObjectReorderExecuteShaderEXT => rays::payload(m, variable())?,
        HitObjectRecordFromQueryEXT | HitObjectGetAttributesEXT => require!(
            variables::class_of(m, variable()) == Some(StorageClass::HitObjectAttributeEXT),
            "the attributes must be a HitObjectAttributeEXT variable"
        ),
        _ => {}
    }
    if i.op == HitObjectRecordFromQueryEXT {
        capabilities::enabled(m, &[Capability::RayQueryKHR], || "recording a ray query".into())?;
    }
    require!(
        matches!(rest.len(), 0 | 2) && rest.iter().all(|&id| INTEGER.fits(m, m.type_of(id))),
        "a hint and its number of bits go together, and are 32-bit integers"
    );
    let reorders = matches!(
        i.op,
        ReorderThreadWithHintEXT
            | ReorderThreadWithHitObjectEXT
            | HitObjectReorderExecuteShaderEXT
            | HitObjectTraceReorderExecuteEXT
    );
    if reorders {
        m.restrict(i.at, Stages::RAY_GENERATION, rule!("only ray generation shaders reorder invocations"));
    } else {
        m.restrict(i.at, Stages::TRACERS, rule!("only ray generation, closest hit and miss shaders have hit objects"));
    }
    Ok(())
}
