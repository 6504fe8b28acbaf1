//! The inputs and outputs of stages.

use shc_ir::{Io, IoId, Port};
use shc_types::{BuiltinValue, Interpolation, Sampling, Stage, TypeId};
use spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::{ModuleWriter, Use};
use crate::Requirement;
use crate::words::Id;

/// SPIR-V's name for a built-in value, and what it requires beyond its stage.
fn builtin(value: BuiltinValue, io: &Io) -> (BuiltIn, &'static [Requirement]) {
    use BuiltinValue::*;
    use Requirement as Needs;
    match (value, io.stage) {
        (VertexIndex, _) => (BuiltIn::VertexIndex, &[]),
        (InstanceIndex, Stage::Vertex) => (BuiltIn::InstanceIndex, &[]),
        (InstanceIndex, _) => (BuiltIn::InstanceId, &[]),
        (DrawIndex, _) => (BuiltIn::DrawIndex, &[Needs::DrawParameters]),
        (ViewIndex, Stage::Mesh) => (BuiltIn::ViewIndex, &[Needs::MultiView, Needs::MultiviewMesh]),
        (ViewIndex, _) => (BuiltIn::ViewIndex, &[Needs::MultiView]),
        (ClipDistances, _) => (BuiltIn::ClipDistance, &[Needs::ClipDistance]),
        (Position, Stage::Fragment) => (BuiltIn::FragCoord, &[]),
        (Position, _) => (BuiltIn::Position, &[]),

        (FrontFacing, _) => (BuiltIn::FrontFacing, &[]),
        (FragDepth, _) => (BuiltIn::FragDepth, &[]),
        (PrimitiveIndex, Stage::Fragment) => (BuiltIn::PrimitiveId, &[Needs::Geometry]),
        (PrimitiveIndex, _) => (BuiltIn::PrimitiveId, &[]),
        (SampleIndex, _) => (BuiltIn::SampleId, &[Needs::SampleRateShading]),
        (SampleMask, _) => (BuiltIn::SampleMask, &[]),
        (Barycentric, _) => (BuiltIn::BaryCoordKHR, &[Needs::FragmentBarycentricKHR]),
        (BarycentricNoPerspective, _) => (BuiltIn::BaryCoordNoPerspKHR, &[Needs::FragmentBarycentricKHR]),

        (LocalInvocationId, _) => (BuiltIn::LocalInvocationId, &[]),
        (LocalInvocationIndex, _) => (BuiltIn::LocalInvocationIndex, &[]),
        (GlobalInvocationId, _) => (BuiltIn::GlobalInvocationId, &[]),
        (WorkgroupId, _) => (BuiltIn::WorkgroupId, &[]),
        (NumWorkgroups, _) => (BuiltIn::NumWorkgroups, &[]),
        (SubgroupInvocationId, _) => (BuiltIn::SubgroupLocalInvocationId, &[Needs::GroupNonUniform]),
        (SubgroupSize, _) => (BuiltIn::SubgroupSize, &[Needs::GroupNonUniform]),
        (SubgroupId, _) => (BuiltIn::SubgroupId, &[Needs::GroupNonUniform]),
        (NumSubgroups, _) => (BuiltIn::NumSubgroups, &[Needs::GroupNonUniform]),

        (PointIndex, _) => (BuiltIn::PrimitivePointIndicesEXT, &[]),
        (LineIndices, _) => (BuiltIn::PrimitiveLineIndicesEXT, &[]),
        (TriangleIndices, _) => (BuiltIn::PrimitiveTriangleIndicesEXT, &[]),
        (CullPrimitive, _) => (BuiltIn::CullPrimitiveEXT, &[]),

        (RayInvocationId, _) => (BuiltIn::LaunchIdKHR, &[]),
        (NumRayInvocations, _) => (BuiltIn::LaunchSizeKHR, &[]),
        (InstanceCustomData, _) => (BuiltIn::InstanceCustomIndexKHR, &[]),
        (GeometryIndex, _) => (BuiltIn::RayGeometryIndexKHR, &[]),
        (WorldRayOrigin, _) => (BuiltIn::WorldRayOriginKHR, &[]),
        (WorldRayDirection, _) => (BuiltIn::WorldRayDirectionKHR, &[]),
        (ObjectRayOrigin, _) => (BuiltIn::ObjectRayOriginKHR, &[]),
        (ObjectRayDirection, _) => (BuiltIn::ObjectRayDirectionKHR, &[]),
        (RayTMin, _) => (BuiltIn::RayTminKHR, &[]),
        (RayTCurrentMax, _) => (BuiltIn::RayTmaxKHR, &[]),
        (ObjectToWorld, _) => (BuiltIn::ObjectToWorldKHR, &[]),
        (WorldToObject, _) => (BuiltIn::WorldToObjectKHR, &[]),
        (HitKind, _) => (BuiltIn::HitKindKHR, &[]),
        (HitBarycentrics, _) => unreachable!("it has a storage class of its own"),

        (GlobalInvocationIndex | WorkgroupIndex, _) => unreachable!("lowering derives these from other inputs"),
        (MeshTaskSize | Vertices | Primitives | VertexCount | PrimitiveCount, _) => {
            unreachable!("lowering turns these into instructions")
        }
    }
}

/// Whether an input can change between two loads. Tracing a ray may move an invocation to another subgroup.
pub(crate) fn is_volatile(io: &Io) -> bool {
    use BuiltinValue::{SubgroupInvocationId, SubgroupSize};
    matches!(io.stage, Stage::RayGeneration | Stage::ClosestHit | Stage::Miss)
        && matches!(io.port, Port::Builtin { value: SubgroupSize | SubgroupInvocationId, .. })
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
        let class = match io.port {
            Port::Builtin { value: BuiltinValue::HitBarycentrics, .. } => StorageClass::HitAttributeKHR,
            _ if io.output => StorageClass::Output,
            _ => StorageClass::Input,
        };
        let ty = self.ty(io.ty);
        let pointer = self.pointer_to(class, ty);
        let id = self.declare_typed(Op::Variable, pointer, &[class as u32]);
        self.name(id, io.name);
        match io.port {
            _ if class == StorageClass::HitAttributeKHR => {}
            Port::PointSize => self.decorate_with(id, Decoration::BuiltIn, BuiltIn::PointSize as u32),
            Port::Builtin { value, invariant } => self.decorate_builtin(id, io, value, invariant),
            Port::Location { location, blend_src, interpolation, sampling, per_primitive } => {
                self.decorate_with(id, Decoration::Location, location);
                if let Some(index) = blend_src {
                    self.decorate_with(id, Decoration::Index, index);
                }
                if per_primitive {
                    self.require(Requirement::MeshShadingEXT);
                    self.decorate(id, Decoration::PerPrimitiveEXT);
                }
                // Only what leads into a fragment shader is interpolated.
                if io.output != (io.stage == Stage::Fragment) {
                    self.decorate_interpolation(id, interpolation, sampling, io.output);
                }
            }
        }
        id
    }

    fn decorate_builtin(&mut self, id: Id, io: &Io, value: BuiltinValue, invariant: bool) {
        let (builtin, requirements) = builtin(value, io);
        self.decorate_with(id, Decoration::BuiltIn, builtin as u32);
        self.requirements.extend(requirements.iter().copied());
        let is_per_primitive = io.output && matches!(builtin, BuiltIn::PrimitiveId | BuiltIn::CullPrimitiveEXT);
        let decorations = [
            (invariant && io.output, Decoration::Invariant),
            (io.stage == Stage::Fragment && !io.output && io.ty == TypeId::U32, Decoration::Flat),
            (is_per_primitive, Decoration::PerPrimitiveEXT),
            (is_volatile(io) && !self.has_vulkan_memory_model(), Decoration::Volatile),
        ];
        for (_, decoration) in decorations.into_iter().filter(|&(applies, _)| applies) {
            self.decorate(id, decoration);
        }
    }

    fn decorate_interpolation(&mut self, id: Id, interpolation: Interpolation, sampling: Sampling, is_output: bool) {
        match interpolation {
            Interpolation::Perspective => {}
            Interpolation::Linear => self.decorate(id, Decoration::NoPerspective),
            Interpolation::PerVertex if is_output => {}
            Interpolation::PerVertex => {
                self.require(Requirement::FragmentBarycentricKHR);
                self.decorate(id, Decoration::PerVertexKHR);
            }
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
