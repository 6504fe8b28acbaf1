//! Entry points and their execution modes.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op};
use shc_ir::{EntryPoint, IoId, Port, Value};
use shc_types::{BuiltinValue, DepthMode, Scalar, Stage, TypeId};

use super::{ModuleWriter, Use};
use crate::Requirement;
use crate::words::{Id, Ids, Section};

fn execution_model(stage: Stage) -> ExecutionModel {
    match stage {
        Stage::Vertex => ExecutionModel::Vertex,
        Stage::Fragment => ExecutionModel::Fragment,
        Stage::Compute => ExecutionModel::GLCompute,
    }
}

impl ModuleWriter<'_> {
    /// The entry points and then their execution modes.
    pub(super) fn entry_points(&mut self) -> Section {
        let (ir, mut out) = (self.ir, Section::with_capacity(64));
        // Some inputs and outputs belong to an interface even if no instruction names them.
        for &io in ir.entry_points.iter().flat_map(|entry| &entry.declared) {
            self.io_id(io);
        }
        if ir.entry_points.len() > 1 {
            self.uses.shortcut_calls(&ir.callees_first);
        }
        for entry in &ir.entry_points {
            let variable = |used| match used {
                Use::Io(io) => self.io[io].get(),
                Use::Global(global) => self.globals[global].get(),
                Use::Function(_) => None,
            };
            let variables: Ids = self.uses.reached(entry).into_iter().filter_map(variable).collect();
            let (id, name) = (self.function_id(entry.function), ir.store.text(ir.functions[entry.function].name));
            out.with_text(Op::EntryPoint, &[execution_model(entry.stage) as u32, id], name, &variables);
        }
        let mut has_shared_size = false;
        for entry in &ir.entry_points {
            let id = self.function_id(entry.function);
            match entry.stage {
                Stage::Vertex => {}
                Stage::Fragment => self.fragment_modes(entry, id, &mut out),
                Stage::Compute => self.workgroup_size(entry, id, &mut out, &mut has_shared_size),
            }
        }
        out
    }

    fn fragment_modes(&self, entry: &EntryPoint, id: Id, out: &mut Section) {
        let is_depth = |&io: &IoId| matches!(self.ir.io[io].port, Port::Builtin { value: BuiltinValue::FragDepth, .. });
        let modes = [
            (ExecutionMode::OriginUpperLeft, true),
            (ExecutionMode::DepthReplacing, entry.declared.iter().any(is_depth)),
            (ExecutionMode::DepthLess, entry.depth_mode == Some(DepthMode::Less)),
            (ExecutionMode::DepthGreater, entry.depth_mode == Some(DepthMode::Greater)),
        ];
        modes
            .iter()
            .filter(|(_, applies)| *applies)
            .for_each(|&(mode, _)| out.op(Op::ExecutionMode, [id, mode as u32]));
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
            // Lowering has checked that every compute entry point has this size.
            let ty = self.ty(TypeId::vector(3, Scalar::U32));
            let size = self.declare_typed(Op::SpecConstantComposite, ty, &size);
            self.decorate_with(size, Decoration::BuiltIn, BuiltIn::WorkgroupSize as u32);
        }
    }
}
