//! The records of entry points, and the variables for their inputs and outputs.

use shc_base::arena::Id;
use shc_base::{Diagnostic, Remedy};
use shc_ir::{EntryPoint, Io, IoId, MeshLimits, Port, Target};
use shc_sema::interface::{self, IoKind};
use shc_types::{Stage, Text, TypeId};

use super::{ModuleLowering, Shape, Task};
use crate::code::Code;
use crate::codes;

/// An entry point of the program, and its position among those of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Entry {
    pub source: Id<interface::EntryPoint>,
    pub position: usize,
}

impl ModuleLowering<'_> {
    pub(super) fn declare_entry_points(&mut self, code: &mut Code<'_>) -> Result<(), Diagnostic> {
        for (position, &id) in self.pipeline.entry_points.iter().enumerate() {
            let source = &self.program.entry_points[id];
            self.check_target(source)?;
            let mut workgroup_size = [code.u32(1); 3];
            for (extent, size) in workgroup_size.iter_mut().zip(source.workgroup_size) {
                *extent = size.map_or(Ok(*extent), |size| self.size(code, size))?;
            }
            let depth_mode = self.program.io[source.outputs].iter().find_map(|io| match io.kind {
                IoKind::Builtin { depth_mode, .. } => depth_mode,
                IoKind::Location { .. } => None,
            });
            let task = Task::Entry(Entry { source: id, position });
            let function = self.enqueue(code.store_mut(), task, Shape::new(), TypeId::VOID);
            self.ir.entry_points.push(EntryPoint {
                depth_mode,
                early_depth_test: source.early_depth_test,
                payload: source.payload.and_then(|payload| self.globals[payload]),
                mesh: source.mesh.map(|mesh| MeshLimits {
                    topology: mesh.topology,
                    vertices: mesh.vertices.most,
                    primitives: mesh.primitives.most,
                }),
                ..EntryPoint::new(function, source.stage, workgroup_size)
            });
        }
        if self.options.target.has_vulkan_1_3() { Ok(()) } else { self.check_shared_workgroup_size() }
    }

    /// The newer stages need SPIR-V 1.4.
    fn check_target(&self, entry: &interface::EntryPoint) -> Result<(), Diagnostic> {
        let oldest = match entry.stage {
            Stage::Vertex | Stage::Fragment | Stage::Compute => Target::Vulkan1_1,
            Stage::Task | Stage::Mesh => Target::Vulkan1_2,
            Stage::RayGeneration | Stage::AnyHit | Stage::ClosestHit | Stage::Miss => Target::Vulkan1_2,
        };
        if self.options.target >= oldest {
            return Ok(());
        }
        let message = format!("{} `{}` shader needs Vulkan 1.2 or later", entry.stage.article(), entry.stage);
        let name = self.program.functions[entry.function].name;
        Err(Diagnostic::error(codes::OLD_TARGET, name.span, message).remedy(Remedy::RaiseTarget { version: "1.2" }))
    }

    /// Before Vulkan 1.3 a workgroup size that can be specialized holds for the whole module.
    fn check_shared_workgroup_size(&self) -> Result<(), Diagnostic> {
        let sizes = || {
            let entries = self.ir.entry_points.iter().zip(&self.pipeline.entry_points);
            entries.filter(|(entry, _)| entry.stage.has_workgroups()).map(|(entry, &id)| {
                (entry.workgroup_size, self.program.functions[self.program.entry_points[id].function].name.span)
            })
        };
        let symbolic = sizes().find(|(size, _)| size.iter().any(|extent| extent.as_constant().is_none()));
        let Some((size, span)) = symbolic else { return Ok(()) };
        let Some((_, other)) = sizes().find(|other| other.0 != size) else { return Ok(()) };
        let message = "this entry point's workgroup size is a specialization constant, which would apply to all";
        Err(Diagnostic::error(codes::SPECIALIZATION, span, message)
            .label(other, "this entry point has another size")
            .remedy(Remedy::SeparateEntryPoints))
    }

    /// The variable for an input or output. Entry points share them, unless their names matter.
    pub fn port(&mut self, entry: Entry, port: Port, ty: TypeId, output: bool, name: Option<Text>) -> IoId {
        let stage = self.ir.entry_points[entry.position].stage;
        let mut add = |name| self.ir.io.add(Io { name, ty, port, stage, output });
        match (name, port) {
            (Some(name), Port::Location { .. }) => add(name),
            _ => *self.ports.entry((port, ty, stage, output)).or_insert_with(|| add(name.unwrap_or_default())),
        }
    }
}
