//! Entry points: parameters become inputs, and each `return` writes the outputs.

use shc_base::Diagnostic;
use shc_base::arena::Id;
use shc_ir::alu::Alu;
use shc_ir::{EntryPoint, Io, IoId, Kind, Port, Value};
use shc_sema::interface::{self, IoKind};
use shc_sema::program::NodeKind;
use shc_types::{BuiltinValue, Count, Op, Sampling, Scalar, Stage, Text, Type, TypeId};

use crate::calls::Task;
use crate::values::Values;
use crate::{Lowering, Slot, codes};

const UINT3: TypeId = TypeId::vector(3, Scalar::U32);

/// Whether merely having this input makes the shader run for each sample.
fn is_per_sample(input: &interface::Io) -> bool {
    matches!(
        input.kind,
        IoKind::Builtin { value: BuiltinValue::SampleIndex, .. } | IoKind::Location { sampling: Sampling::Sample, .. }
    )
}

impl Lowering<'_> {
    pub(super) fn declare_entry_points(&mut self) -> Result<(), Diagnostic> {
        for (position, &id) in self.pipeline.entry_points.iter().enumerate() {
            let source = &self.program.entry_points[id];
            let mut workgroup_size = [self.u32(1); 3];
            for (extent, size) in workgroup_size.iter_mut().zip(source.workgroup_size) {
                *extent = size.map_or(Ok(*extent), |size| self.size(size))?;
            }
            let depth_mode = self.program.io[source.outputs].iter().find_map(|io| match io.kind {
                IoKind::Builtin { depth_mode, .. } => depth_mode,
                IoKind::Location { .. } => None,
            });
            let function = self.enqueue(Task::Entry(id, position), TypeId::VOID);
            let entry = EntryPoint { function, stage: source.stage, workgroup_size, depth_mode, declared: Vec::new() };
            self.module.entry_points.push(entry);
        }
        if self.options.target.has_vulkan_1_3() { Ok(()) } else { self.check_shared_workgroup_size() }
    }

    /// Before Vulkan 1.3 a workgroup size that can be specialized holds for the whole module.
    fn check_shared_workgroup_size(&self) -> Result<(), Diagnostic> {
        let compute = || {
            let entries = self.module.entry_points.iter().zip(&self.pipeline.entry_points);
            entries.filter(|(entry, _)| entry.stage == Stage::Compute).map(|(entry, &id)| {
                (entry.workgroup_size, self.program.functions[self.program.entry_points[id].function].name.span)
            })
        };
        let symbolic = compute().find(|(size, _)| size.iter().any(|extent| extent.as_constant().is_none()));
        let Some((size, span)) = symbolic else { return Ok(()) };
        let Some((_, other)) = compute().find(|other| other.0 != size) else { return Ok(()) };
        let message = "this entry point's workgroup size is a specialization constant, which would apply to all";
        Err(Diagnostic::error(codes::SPECIALIZATION, span, message)
            .label(other, "this entry point has another size")
            .help("build one entry point at a time with `--entry`, or use `--target vulkan1.3`"))
    }

    fn current_entry(&mut self) -> &mut EntryPoint {
        &mut self.module.entry_points[self.entry.map_or(0, |(_, position)| position)]
    }

    /// The variable for an input or output. Entry points share them, unless their names matter.
    fn port(&mut self, port: Port, ty: TypeId, output: bool, name: Option<Text>) -> IoId {
        let stage = self.current_entry().stage;
        let mut add = |name| self.module.io.add(Io { name, ty, port, stage, output });
        match (name, port) {
            (Some(name), Port::Location { .. }) => add(name),
            _ => *self.ports.entry((port, ty, stage, output)).or_insert_with(|| add(name.unwrap_or_default())),
        }
    }

    /// The variable for an input or output of the source, which is part of `whole`.
    fn source_port(&mut self, io: &interface::Io, whole: TypeId, name: Option<Text>, output: bool) -> IoId {
        let port = match io.kind {
            IoKind::Builtin { value, invariant, .. } => Port::Builtin { value, invariant },
            IoKind::Location { location, blend_src, interpolation, sampling } => {
                Port::Location { location, blend_src, interpolation, sampling }
            }
        };
        let ty = match port {
            Port::Builtin { value: BuiltinValue::SampleMask, .. } => {
                self.b.store.intern(Type::Array { element: io.ty, count: Count::Fixed(1) })
            }
            // Passing f16 itself needs a device feature that many lack.
            _ if io.ty.component() == Some(Scalar::F16) => io.ty.with_component(Scalar::F32),
            _ => io.ty,
        };
        let name = match (io.member, self.b.store.ty(whole)) {
            (Some(member), Type::Struct(id)) => Some(self.b.store.members(id)[member as usize].name),
            _ => name,
        };
        self.port(port, ty, output, name.filter(|_| self.options.debug_info))
    }

    pub(super) fn builtin_input(&mut self, value: BuiltinValue, ty: TypeId) -> Value {
        let io = self.port(Port::Builtin { value, invariant: false }, ty, false, None);
        self.b.push(Kind::Input(io), ty, &[])
    }

    /// What runs before an entry point's body.
    pub(super) fn enter(&mut self, id: Id<interface::EntryPoint>, position: usize) {
        let (program, entry) = (self.program, &self.program.entry_points[id]);
        let function = &program.functions[entry.function];
        for io in &program.io[entry.outputs] {
            let output = self.source_port(io, function.result, None, true);
            self.current_entry().declared.push(output);
        }
        if entry.stage == Stage::Vertex && self.options.point_size {
            let (io, one) = (self.port(Port::PointSize, TypeId::F32, true, None), self.f32(1.0));
            self.b.effect(Kind::Output(io), &[one]);
        }
        if self.survey.functions[entry.function].shuffles {
            let size = self.builtin_input(BuiltinValue::SubgroupSize, TypeId::U32);
            let args = [self.last_lane(), self.by_number(Alu::ISub, size, 1)];
            self.b.effect(Kind::Store, &args);
        }
        self.call_initializer();
        self.zero_workgroup_memory(entry, self.module.entry_points[position].workgroup_size);
        let per_sample = entry.stage == Stage::Fragment && program.io[entry.inputs].iter().any(is_per_sample);
        for inputs in program.io[entry.inputs].chunk_by(|first, second| first.param == second.param) {
            let id = function.params.at(inputs[0].param as usize);
            let param = &program.nodes[id];
            let name = match param.kind {
                NodeKind::Param { name, .. } if self.options.debug_info => Some(self.name(name)),
                _ => None,
            };
            let parts: Values = inputs.iter().map(|io| self.input(io, param.ty, name, per_sample)).collect();
            let value =
                if inputs[0].member.is_some() { self.b.push(Kind::Construct, param.ty, &parts) } else { parts[0] };
            self.slots[id.index()] = Slot::Value(value);
        }
    }

    fn input(&mut self, source: &interface::Io, whole: TypeId, name: Option<Text>, per_sample: bool) -> Value {
        let builtin = if let IoKind::Builtin { value, .. } = source.kind { Some(value) } else { None };
        if let Some(index @ (BuiltinValue::GlobalInvocationIndex | BuiltinValue::WorkgroupIndex)) = builtin {
            return self.linear_index(index);
        }
        let io = self.source_port(source, whole, name, false);
        if is_per_sample(source) {
            self.current_entry().declared.push(io);
        }
        let value = self.b.push(Kind::Input(io), self.module.io[io].ty, &[]);
        match builtin {
            Some(BuiltinValue::SampleMask) => self.extract(value, 0),
            Some(BuiltinValue::Position) if per_sample => self.at_pixel_centre(value),
            _ => self.convert(value, source.ty),
        }
    }

    /// A shader that runs for each sample gets the sample's x and y from Vulkan, and the pixel's from WebGPU.
    fn at_pixel_centre(&mut self, position: Value) -> Value {
        let ty = self.type_of(position);
        let mut args = [self.b.alu(Alu::Floor, ty, &[position]), self.f32(0.5)];
        let centre = self.arithmetic(Op::Add, ty, &mut args);
        self.b.push(Kind::Shuffle([0, 1, 6, 7]), ty, &[centre, position])
    }

    /// The position of a workgroup or an invocation in the whole dispatch, with x varying fastest.
    fn linear_index(&mut self, index: BuiltinValue) -> Value {
        let of_groups = index == BuiltinValue::WorkgroupIndex;
        let id = if of_groups { BuiltinValue::WorkgroupId } else { BuiltinValue::GlobalInvocationId };
        let (id, groups) = (self.builtin_input(id, UINT3), self.builtin_input(BuiltinValue::NumWorkgroups, UINT3));
        let z = self.extract(id, 2);
        [1, 0].into_iter().fold(z, |outer, axis| {
            let mut extent = self.extract(groups, axis);
            if !of_groups {
                let size = self.current_entry().workgroup_size[axis as usize];
                extent = self.b.alu(Alu::IMul, TypeId::U32, &[extent, size]);
            }
            let args = [self.b.alu(Alu::IMul, TypeId::U32, &[outer, extent]), self.extract(id, axis)];
            self.b.alu(Alu::IAdd, TypeId::U32, &args)
        })
    }

    pub(super) fn leave_entry(&mut self, id: Id<interface::EntryPoint>, result: Option<Value>) {
        self.kill_if_discarded();
        if let Some(result) = result {
            for (position, source) in self.program.io[self.program.entry_points[id].outputs].iter().enumerate() {
                let io = self.current_entry().declared[position];
                let value = source.member.map_or(result, |member| self.extract(result, member));
                let value = self.output_value(self.module.io[io], value);
                self.b.effect(Kind::Output(io), &[value]);
            }
        }
        self.b.effect(Kind::Return, &[]);
    }

    fn output_value(&mut self, io: Io, value: Value) -> Value {
        match io.port {
            Port::Builtin { value: BuiltinValue::Position, .. } if self.options.flip_y => {
                let y = self.extract(value, 1);
                let flipped = self.b.alu(Alu::FNegate, TypeId::F32, &[y]);
                self.b.push(Kind::Insert(1), io.ty, &[value, flipped])
            }
            Port::Builtin { value: BuiltinValue::FragDepth, .. } => {
                let args = [value, self.f32(0.0), self.f32(1.0)];
                self.b.alu(Alu::NClamp, io.ty, &args)
            }
            Port::Builtin { value: BuiltinValue::SampleMask, .. } => self.b.push(Kind::Construct, io.ty, &[value]),
            _ => self.convert(value, io.ty),
        }
    }
}
