//! `traceRay`, and hit objects. As in wgpu, a ray that is not valid is not traced, and every ray uses the first miss
//! shader and the hit group at its instance's own offset.

use shc_ir::alu::Alu;
use shc_ir::{HitProperty, Kind, Ray, Value};
use shc_sema::program::Operand;
use shc_types::TypeId;

use super::ray_query::Query;
use super::{FunctionLowering, Slot};
use crate::code::ray::{Hit, RayDesc};
use crate::code::{Code, Values};
use crate::recipe::{PipelineBuiltin, Which};

impl FunctionLowering<'_, '_, '_> {
    pub(super) fn pipeline_builtin(
        &mut self,
        builtin: PipelineBuiltin,
        ty: TypeId,
        operands: &[Operand],
    ) -> Option<Value> {
        let argument = |&operand: &Operand| match self.slot(operand) {
            Slot::Place(variable) => self.pointer(variable),
            _ => self.value(operand),
        };
        let args: Values = operands.iter().map(argument).collect();
        let code = &mut *self.code;
        match builtin {
            PipelineBuiltin::Direct(op) => return Some(code.push(Kind::Ray(op), ty, &args)),
            PipelineBuiltin::Intersection => {
                let is_hit = code.push(Kind::Ray(Ray::HitIsHit), TypeId::BOOL, &args);
                return Some(Hit::Object(args[0]).intersection(code, ty, is_hit));
            }
            PipelineBuiltin::Trace => trace(code, None, [args[0], args[1], args[2]]),
            PipelineBuiltin::TraceIntoHit => trace(code, Some(args[0]), [args[1], args[2], args[3]]),
            PipelineBuiltin::RecordMiss => record_miss(code, args[0], args[1]),
            PipelineBuiltin::RecordFromQuery => {
                let query = self.query(operands[1]);
                self.record_from_query(args[0], query);
            }
            PipelineBuiltin::Reorder if args.len() == 2 => code.effect(Kind::Ray(Ray::ReorderByHint), &args),
            PipelineBuiltin::Reorder => code.effect(Kind::Ray(Ray::ReorderByHit), &args),
        }
        None
    }

    /// SPIR-V records only a hit. A query that hit nothing is a miss, and one that has not ended is nothing.
    fn record_from_query(&mut self, hit: Value, query: Query) {
        let conditions = [self.is_readable(query, Which::Committed), self.load(query.is_valid)];
        let (ray, committed) = (self.load(query.ray), Hit::Query(query.variable, Which::Committed));
        let code = &mut *self.code;
        let has_ended = code.all(&conditions);
        record_or_empty(code, Some(hit), has_ended, |code| {
            let kind = committed.get(code, HitProperty::Kind, TypeId::U32);
            let is_hit = code.compare(Alu::INotEqual, kind, 0);
            code.open(Kind::If, &[is_hit]);
            let record = committed.get(code, HitProperty::RecordOffset, TypeId::U32);
            code.effect(Kind::Ray(Ray::HitRecordFromQuery), &[hit, query.variable, record]);
            code.next_block(Kind::Else, &[]);
            record_miss(code, hit, ray);
            code.close();
        });
    }
}

/// Runs `record` if `condition` holds, and otherwise empties the hit object, if there is one.
fn record_or_empty(code: &mut Code<'_>, hit: Option<Value>, condition: Value, record: impl FnOnce(&mut Code<'_>)) {
    code.open(Kind::If, &[condition]);
    record(code);
    code.next_block(Kind::Else, &[]);
    if let Some(hit) = hit {
        code.effect(Kind::Ray(Ray::HitRecordEmpty), &[hit]);
    }
    code.close();
}

fn trace(code: &mut Code<'_>, hit: Option<Value>, [scene, ray, payload]: [Value; 3]) {
    let (ray, zero) = (RayDesc::new(code, ray), code.u32(0));
    let before = [scene, ray.flags, ray.mask, zero, zero, zero];
    let args: Values = hit.into_iter().chain(before).chain(ray.segment()).chain([payload]).collect();
    let (op, is_valid) = (if hit.is_some() { Ray::HitTrace } else { Ray::Trace }, ray.is_valid(code));
    record_or_empty(code, hit, is_valid, |code| code.effect(Kind::Ray(op), &args));
}

fn record_miss(code: &mut Code<'_>, hit: Value, ray: Value) {
    let (ray, first_shader) = (RayDesc::new(code, ray), code.u32(0));
    let args: Values = [hit, ray.flags, first_shader].into_iter().chain(ray.segment()).collect();
    code.effect(Kind::Ray(Ray::HitRecordMiss), &args);
}
