//! The inputs and outputs of stages.

use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};
use shc_ir::{Io, IoId, Port};
use shc_types::{BuiltinValue, Interpolation, Sampling, Stage, TypeId};

use super::{ModuleWriter, Use};
use crate::Requirement;
use crate::words::Id;

fn builtin(value: BuiltinValue, stage: Stage) -> (BuiltIn, Option<Requirement>) {
    let subgroups = Some(Requirement::GroupNonUniform);
    match value {
        BuiltinValue::VertexIndex => (BuiltIn::VertexIndex, None),
        BuiltinValue::InstanceIndex => (BuiltIn::InstanceIndex, None),
        BuiltinValue::ClipDistances => (BuiltIn::ClipDistance, Some(Requirement::ClipDistance)),
        BuiltinValue::Position if stage == Stage::Vertex => (BuiltIn::Position, None),
        BuiltinValue::Position => (BuiltIn::FragCoord, None),
        BuiltinValue::FrontFacing => (BuiltIn::FrontFacing, None),
        BuiltinValue::FragDepth => (BuiltIn::FragDepth, None),
        BuiltinValue::PrimitiveIndex => (BuiltIn::PrimitiveId, Some(Requirement::Geometry)),
        BuiltinValue::SampleIndex => (BuiltIn::SampleId, Some(Requirement::SampleRateShading)),
        BuiltinValue::SampleMask => (BuiltIn::SampleMask, None),
        BuiltinValue::LocalInvocationId => (BuiltIn::LocalInvocationId, None),
        BuiltinValue::LocalInvocationIndex => (BuiltIn::LocalInvocationIndex, None),
        BuiltinValue::GlobalInvocationId => (BuiltIn::GlobalInvocationId, None),
        BuiltinValue::WorkgroupId => (BuiltIn::WorkgroupId, None),
        BuiltinValue::NumWorkgroups => (BuiltIn::NumWorkgroups, None),
        BuiltinValue::SubgroupInvocationId => (BuiltIn::SubgroupLocalInvocationId, subgroups),
        BuiltinValue::SubgroupSize => (BuiltIn::SubgroupSize, subgroups),
        BuiltinValue::SubgroupId => (BuiltIn::SubgroupId, subgroups),
        BuiltinValue::NumSubgroups => (BuiltIn::NumSubgroups, subgroups),
        BuiltinValue::GlobalInvocationIndex | BuiltinValue::WorkgroupIndex => unreachable!("lowering derives these"),
    }
}

impl ModuleWriter<'_> {
    /// The variable, which the function being written uses.
    pub(crate) fn io(&mut self, io: IoId) -> Id {
        self.uses.record(Use::Io(io));
        self.io_id(io)
    }

    pub(super) fn io_id(&mut self, io: IoId) -> Id {
        self.io[io].get().unwrap_or_else(|| {
            let id = self.declare_io(&self.ir.io[io]);
            self.io[io].set(id)
        })
    }

    fn declare_io(&mut self, io: &Io) -> Id {
        let (class, ty) = (if io.output { StorageClass::Output } else { StorageClass::Input }, self.ty(io.ty));
        let pointer = self.pointer_to(class, ty);
        let id = self.declare_typed(Op::Variable, pointer, &[class as u32]);
        self.name(id, io.name);
        match io.port {
            Port::PointSize => self.decorate_with(id, Decoration::BuiltIn, BuiltIn::PointSize as u32),
            Port::Builtin { value, invariant } => {
                let (builtin, requirement) = builtin(value, io.stage);
                self.decorate_with(id, Decoration::BuiltIn, builtin as u32);
                self.requirements.extend(requirement);
                if invariant && io.output {
                    self.decorate(id, Decoration::Invariant);
                }
                if io.stage == Stage::Fragment && !io.output && io.ty == TypeId::U32 {
                    self.decorate(id, Decoration::Flat);
                }
            }
            Port::Location { location, blend_src, interpolation, sampling } => {
                self.decorate_with(id, Decoration::Location, location);
                if let Some(index) = blend_src {
                    self.decorate_with(id, Decoration::Index, index);
                }
                if io.output == (io.stage == Stage::Vertex) {
                    self.decorate_interpolation(id, interpolation, sampling);
                }
            }
        }
        id
    }

    fn decorate_interpolation(&mut self, id: Id, interpolation: Interpolation, sampling: Sampling) {
        match interpolation {
            Interpolation::Perspective => {}
            Interpolation::Linear => self.decorate(id, Decoration::NoPerspective),
            Interpolation::Flat => self.decorate(id, Decoration::Flat),
        }
        match sampling {
            Sampling::Centroid => self.decorate(id, Decoration::Centroid),
            Sampling::Sample => {
                self.require(Requirement::SampleRateShading);
                self.decorate(id, Decoration::Sample);
            }
            Sampling::Center | Sampling::First | Sampling::Either => {}
        }
    }
}
