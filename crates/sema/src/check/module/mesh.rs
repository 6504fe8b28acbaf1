//! The workgroup variable that a mesh shader writes its vertices and primitives to.

use shc_base::arena::List;
use shc_base::{Diagnostic, Span};
use shc_types::{AddressSpace, BuiltinValue, Count, Stage, Topology, Type, TypeId};

use super::ModuleChecker;
use super::io::Declared;
use super::ports::{Direction, Port};
use crate::check::report::Checked;
use crate::check::typer::attributes::Applied;
use crate::codes;
use crate::interface::{IoKind, Mesh, MeshOutput};

/// The members that it must have, and may have no others than.
const MEMBERS: [BuiltinValue; 4] =
    [BuiltinValue::Vertices, BuiltinValue::VertexCount, BuiltinValue::Primitives, BuiltinValue::PrimitiveCount];

impl ModuleChecker<'_, '_> {
    /// `attribute` is `@mesh(variable)`.
    pub fn mesh(&mut self, attribute: Applied<'_>) -> Checked<Mesh> {
        let (variable, span) = (self.named_variable(attribute, AddressSpace::Workgroup)?, attribute.span);
        let ty = self.typer.program.globals[variable].ty;
        let Some([vertices, vertex_count, primitives, primitive_count]) = self.mesh_members(ty) else {
            let [a, b, c, d] = MEMBERS;
            let error = Diagnostic::error(
                codes::INVALID_INTERFACE,
                span,
                format!("{} cannot be the output of a mesh shader", self.typer.spell(ty)),
            );
            return Err(self.typer.report.add(error.help(format!(
                "use a structure of four members, with the built-in values `{a}`, `{b}`, `{c}` and `{d}`"
            ))));
        };
        let first = self.typer.program.io.next_id();
        let vertices = self.mesh_output(ty, [vertices, vertex_count], Direction::Output, span)?;
        let primitives = self.mesh_output(ty, [primitives, primitive_count], Direction::Primitive, span)?;
        self.distinct_locations(self.typer.program.io.since(first))?;

        let builtins = |output: MeshOutput| {
            self.typer.program.io[output.outputs]
                .iter()
                .filter_map(|io| if let IoKind::Builtin { value, .. } = io.kind { Some(value) } else { None })
        };
        let topologies = Vec::from_iter(builtins(primitives).filter_map(|value| match value {
            BuiltinValue::PointIndex => Some(Topology::Points),
            BuiltinValue::LineIndices => Some(Topology::Lines),
            BuiltinValue::TriangleIndices => Some(Topology::Triangles),
            _ => None,
        }));
        if !builtins(vertices).any(|value| value == BuiltinValue::Position) {
            bail!(self.typer, INVALID_INTERFACE, span, "a mesh's vertices need a `@builtin(position)`");
        }
        let [topology] = topologies[..] else {
            bail!(
                self.typer,
                INVALID_INTERFACE,
                span,
                "a mesh's primitives need exactly one of `point_index`, `line_indices` and `triangle_indices`"
            );
        };
        Ok(Mesh { variable, topology, vertices, primitives })
    }

    /// Which member is each of [`MEMBERS`].
    fn mesh_members(&self, ty: TypeId) -> Option<[u32; 4]> {
        let Type::Struct(id) = self.typer.store.ty(ty) else { return None };
        let marks = |wanted, index| matches!(self.member_io.get(&(id, index)), Some(&Declared { kind: IoKind::Builtin { value, .. }, .. }) if value == wanted);
        let [a, b, c, d] = MEMBERS.map(|wanted| (0..MEMBERS.len() as u32).find(|&index| marks(wanted, index)));
        Some([a?, b?, c?, d?]).filter(|_| self.typer.store.members(id).len() == MEMBERS.len())
    }

    fn mesh_output(
        &mut self,
        variable: TypeId,
        [array_member, count_member]: [u32; 2],
        direction: Direction,
        span: Span,
    ) -> Checked<MeshOutput> {
        let store = &self.typer.store;
        let Some(Type::Array { element, count: Count::Fixed(most) }) =
            store.part_type(variable, array_member).map(|ty| store.ty(ty))
        else {
            unreachable!("its built-in value has checked the member's type")
        };
        let outputs =
            self.ports(Stage::Mesh, direction, &[Port { index: 0, attributes: List::EMPTY, ty: element, span }])?;
        Ok(MeshOutput { count_member, array_member, most, outputs })
    }
}
