//! Entry points and their execution modes.

use shc_ir::{EntryPoint, IoId, MeshLimits, Port, Value};
use shc_types::{BuiltinValue, DepthMode, EarlyDepthTest, Scalar, Stage, Topology, TypeId};
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op};

use super::{ModuleWriter, Use};
use crate::Requirement;
use crate::words::{Id, Ids, Section};

fn execution_model(stage: Stage) -> (ExecutionModel, &'static [Requirement]) {
    use Requirement::{MeshShadingEXT, RayTracingKHR, TaskShader};
    match stage {
        Stage::Vertex => (ExecutionModel::Vertex, &[]),
        Stage::Fragment => (ExecutionModel::Fragment, &[]),
        Stage::Compute => (ExecutionModel::GLCompute, &[]),
        Stage::Task => (ExecutionModel::TaskEXT, &[MeshShadingEXT, TaskShader]),
        Stage::Mesh => (ExecutionModel::MeshEXT, &[MeshShadingEXT]),
        Stage::RayGeneration => (ExecutionModel::RayGenerationKHR, &[RayTracingKHR]),
        Stage::AnyHit => (ExecutionModel::AnyHitKHR, &[RayTracingKHR]),
        Stage::ClosestHit => (ExecutionModel::ClosestHitKHR, &[RayTracingKHR]),
        Stage::Miss => (ExecutionModel::MissKHR, &[RayTracingKHR]),
    }
}

fn mesh_modes(mesh: MeshLimits, id: Id, out: &mut Section) {
    let topology = match mesh.topology {
        Topology::Points => ExecutionMode::OutputPoints,
        Topology::Lines => ExecutionMode::OutputLinesEXT,
        Topology::Triangles => ExecutionMode::OutputTrianglesEXT,
    };
    out.op(Op::ExecutionMode, [id, topology as u32]);
    out.op(Op::ExecutionMode, [id, ExecutionMode::OutputVertices as u32, mesh.vertices]);
    out.op(Op::ExecutionMode, [id, ExecutionMode::OutputPrimitivesEXT as u32, mesh.primitives]);
}

impl ModuleWriter<'_> {
    /// The entry points and then their execution modes.
    pub(super) fn entry_points(&mut self) -> Section {
        let (ir, mut out) = (self.ir, Section::with_capacity(64));
        // Some inputs and outputs belong to an interface even if no instruction names them.
        for &io in ir.entry_points.iter().flat_map(|entry| &entry.declared) {
            self.io_id(io);
        }
        for payload in ir.entry_points.iter().filter_map(|entry| entry.payload) {
            self.global(payload);
        }
        let mut is_coherent = ir.globals.iter().map(|global| global.coherent).collect();
        if ir.entry_points.len() > 1 {
            self.uses.shortcut_calls(&ir.callees_first);
        }
        for entry in &ir.entry_points {
            let reached = self.uses.reached(entry);
            self.make_coherent(&reached, &mut is_coherent);
            let variable = |used| match used {
                Use::Io(io) => self.io[io].get(),
                Use::Global(global) => self.globals[global].get(),
                Use::HitAttributes => self.hit_attributes.get(),
                Use::Function(_) | Use::Write(_) | Use::Barrier(_) => None,
            };
            let variables: Ids = reached.into_iter().filter_map(variable).collect();
            let (id, name) = (self.function_id(entry.function), ir.store.text(ir.functions[entry.function].name));
            let (model, requirements) = execution_model(entry.stage);
            self.requirements.extend(requirements.iter().copied());
            out.with_text(Op::EntryPoint, &[model as u32, id], name, &variables);
        }
        let mut has_shared_size = false;
        for entry in &ir.entry_points {
            let id = self.function_id(entry.function);
            match entry.stage {
                Stage::Vertex | Stage::RayGeneration | Stage::AnyHit | Stage::ClosestHit | Stage::Miss => {}
                Stage::Fragment => self.fragment_modes(entry, id, &mut out),
                Stage::Compute | Stage::Task | Stage::Mesh => {
                    self.workgroup_size(entry, id, &mut out, &mut has_shared_size)
                }
            }
            entry.mesh.into_iter().for_each(|mesh| mesh_modes(mesh, id, &mut out));
        }
        out
    }

    fn fragment_modes(&self, entry: &EntryPoint, id: Id, out: &mut Section) {
        let is_depth = |&io: &IoId| matches!(self.ir.io[io].port, Port::Builtin { value: BuiltinValue::FragDepth, .. });
        let promise = entry.depth_mode.map(|mode| match mode {
            DepthMode::Less => ExecutionMode::DepthLess,
            DepthMode::Greater => ExecutionMode::DepthGreater,
        });
        let early_test = entry.early_depth_test.map(|test| match test {
            EarlyDepthTest::Force => ExecutionMode::EarlyFragmentTests,
            EarlyDepthTest::GreaterEqual => ExecutionMode::DepthGreater,
            EarlyDepthTest::LessEqual => ExecutionMode::DepthLess,
            EarlyDepthTest::Unchanged => ExecutionMode::DepthUnchanged,
        });
        let modes = [
            Some(ExecutionMode::OriginUpperLeft),
            entry.declared.iter().any(is_depth).then_some(ExecutionMode::DepthReplacing),
            promise,
            // SPIR-V allows one promise about the depth.
            early_test.filter(|&mode| promise.is_none() || mode == ExecutionMode::EarlyFragmentTests),
        ];
        modes.into_iter().flatten().for_each(|mode| out.op(Op::ExecutionMode, [id, mode as u32]));
    }

    fn workgroup_size(&mut self, entry: &EntryPoint, id: Id, out: &mut Section, has_shared_size: &mut bool) {
        let literal = |extent: Value| self.store.integer(extent.as_constant()?);
        if let [Some(x), Some(y), Some(z)] = entry.workgroup_size.map(literal) {
            return out.op(Op::ExecutionMode, [id, ExecutionMode::LocalSize as u32, x as u32, y as u32, z as u32]);
        }
        let size = entry.workgroup_size.map(|extent| self.operand(extent));
        if self.target.has_vulkan_1_3() {
            self.require(Requirement::LocalSizeId);
            out.list(Op::ExecutionModeId, [id, ExecutionMode::LocalSizeId as u32], &size);
        } else if !std::mem::replace(has_shared_size, true) {
            // Lowering has checked that every entry point with workgroups has this size.
            let ty = self.ty(TypeId::vector(3, Scalar::U32));
            let size = self.declare_typed(Op::SpecConstantComposite, ty, &size);
            self.decorate_with(size, Decoration::BuiltIn, BuiltIn::WorkgroupSize as u32);
        }
    }
}
