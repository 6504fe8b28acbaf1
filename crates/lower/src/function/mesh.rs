//! Task and mesh shaders. Their last step must be taken by the whole workgroup together, however each invocation
//! returned. So the source's function is called, and that step follows the call.

use shc_ir::alu::Alu;
use shc_ir::{IoId, Kind, Memory, Port, Value};
use shc_sema::interface::{Mesh, MeshOutput};
use shc_sema::program::Operand;
use shc_types::{BuiltinValue, Count, Topology, Type, TypeId};

use super::FunctionLowering;
use super::entry::{port_of, port_type};
use super::place::PlaceId;
use crate::code::Values;
use crate::module::{Entry, Shape, Task};

impl FunctionLowering<'_, '_, '_> {
    pub(super) fn run_mesh_stage(&mut self, entry: Entry) {
        let source = &self.program.entry_points[entry.source];
        let function = &self.program.functions[source.function];
        let args: Values = function.params.ids().map(|param| self.value(Operand::node(param))).collect();
        let result = self.call_instance(Task::Source(source.function), Shape::new(), function.result, &args);
        self.code.effect(Kind::Barrier(Memory::Workgroup), &[]);
        match source.mesh {
            Some(mesh) => self.put_out_mesh(entry, mesh),
            None => {
                let member = self.program.io[source.outputs][0].member;
                let size = member.map_or(result, |member| self.code.extract(result, member));
                let mut args: Values = (0..3).map(|axis| self.code.extract(size, axis)).collect();
                args.extend(self.record(entry).payload.map(Value::global));
                self.code.effect(Kind::EmitMeshTasks, &args);
            }
        }
    }

    /// Copies the workgroup variable to the outputs.
    fn put_out_mesh(&mut self, entry: Entry, mesh: Mesh) {
        let variable = self.global_place(mesh.variable);
        let [vertices, primitives] = [mesh.vertices, mesh.primitives].map(|output| {
            let count = self.part(variable, output.count_member);
            let count = self.load(count);
            self.code.by_number(Alu::UMin, count, output.most)
        });
        // With no vertex, no primitive's indices could be in range.
        let (has_vertices, none) = (self.code.compare(Alu::INotEqual, vertices, 0), self.code.u32(0));
        let primitives = self.code.select(has_vertices, primitives, none);
        self.code.effect(Kind::SetMeshOutputs, &[vertices, primitives]);

        let (first, step) =
            (self.builtin_input(entry, BuiltinValue::LocalInvocationIndex, TypeId::U32), self.invocations(entry));
        self.count([first, vertices, step], |this, index| {
            this.put_out_element(entry, variable, mesh.vertices, index, vertices);
            if mesh.topology == Topology::Points && this.options.point_size {
                let one = this.code.f32(1.0);
                this.put_out(entry, Port::PointSize, mesh.vertices.most, [one, index]);
            }
        });
        self.count([first, primitives, step], |this, index| {
            this.put_out_element(entry, variable, mesh.primitives, index, vertices);
        });
    }

    fn put_out_element(&mut self, entry: Entry, variable: PlaceId, output: MeshOutput, index: Value, vertices: Value) {
        use BuiltinValue::{CullPrimitive, LineIndices, PointIndex, TriangleIndices};
        let array = self.part(variable, output.array_member);
        let element = self.element(array, index);
        for source in &self.program.io[output.outputs] {
            let member = source.member.map_or(element, |member| self.part(element, member));
            let (mut value, port) = (self.load(member), port_of(source));
            if self.options.bounds_checks
                && matches!(port, Port::Builtin { value: PointIndex | LineIndices | TriangleIndices, .. })
            {
                let last = self.code.by_number(Alu::ISub, vertices, 1);
                let last = self.code.splat(last, source.ty);
                value = self.code.alu(Alu::UMin, source.ty, &[value, last]);
            }
            let ty = port_type(self.code.store_mut(), port, source.ty);
            let value = self.output_value(port, ty, value);
            if matches!(port, Port::Builtin { value: CullPrimitive, .. }) {
                // lavapipe crashes on a store here of a bool that differs between invocations, so only constants go out.
                let [no, yes] = [false, true].map(|constant| self.code.bool(constant));
                let io = self.put_out(entry, port, output.most, [no, index]);
                self.when(value, |this| this.code.effect(Kind::Output(io), &[yes, index]));
            } else {
                self.put_out(entry, port, output.most, [value, index]);
            }
        }
    }

    fn put_out(&mut self, entry: Entry, port: Port, most: u32, [value, index]: [Value; 2]) -> IoId {
        let elements = Type::Array { element: self.code.type_of(value), count: Count::Fixed(most) };
        let io = self.module.port(entry, port, self.code.store_mut().intern(elements), true, None);
        self.record(entry).declared.push(io);
        self.code.effect(Kind::Output(io), &[value, index]);
        io
    }
}
