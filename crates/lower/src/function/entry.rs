//! Entry points: parameters become inputs, and each `return` writes the outputs.

use shc_consteval::Store;
use shc_ir::alu::Alu;
use shc_ir::{EntryPoint, IoId, Kind, Port, Value};
use shc_sema::interface::{self, IoKind};
use shc_sema::program::NodeKind;
use shc_types::{AddressSpace, BuiltinValue, Count, Op, Sampling, Scalar, Stage, Stages, Text, Type, TypeId};

use super::{FunctionLowering, Slot};
use crate::code::{Code, Values};
use crate::module::Entry;

const UINT3: TypeId = TypeId::vector(3, Scalar::U32);

/// Whether merely having this input makes the shader run for each sample.
fn is_per_sample(input: &interface::Io) -> bool {
    matches!(
        input.kind,
        IoKind::Builtin { value: BuiltinValue::SampleIndex, .. } | IoKind::Location { sampling: Sampling::Sample, .. }
    )
}

pub(super) fn port_of(io: &interface::Io) -> Port {
    match io.kind {
        IoKind::Builtin { value, invariant, .. } => Port::Builtin { value, invariant },
        IoKind::Location { location, blend_src, interpolation, sampling, per_primitive } => {
            Port::Location { location, blend_src, interpolation, sampling, per_primitive }
        }
    }
}

/// The type that Vulkan is given for a `ty`. Passing 16 bits as they are needs a device feature that many lack.
pub(super) fn port_type(store: &mut Store, port: Port, ty: TypeId) -> TypeId {
    let widened = |ty: TypeId| {
        let wider =
            ty.component().filter(|scalar| scalar.bits() == 16).and_then(|scalar| Scalar::of(scalar.kind(), 32));
        wider.map_or(ty, |scalar| ty.with_component(scalar))
    };
    match (port, store.ty(ty)) {
        (Port::Builtin { value: BuiltinValue::SampleMask, .. }, _) => {
            store.intern(Type::Array { element: ty, count: Count::Fixed(1) })
        }
        (_, Type::Array { element, count }) => store.intern(Type::Array { element: widened(element), count }),
        _ => widened(ty),
    }
}

impl FunctionLowering<'_, '_, '_> {
    pub(super) fn record(&mut self, entry: Entry) -> &mut EntryPoint {
        &mut self.module.ir.entry_points[entry.position]
    }

    /// What runs before an entry point's body.
    pub(super) fn enter(&mut self, entry: Entry) {
        let source = &self.program.entry_points[entry.source];
        // A task shader's result goes to an instruction.
        for io in self.program.io[source.outputs].iter().filter(|_| source.stage != Stage::Task) {
            let output = self.source_port(entry, io, self.program.functions[source.function].result, None, true);
            self.record(entry).declared.push(output);
        }
        if source.stage == Stage::Vertex && self.options.point_size {
            let (io, one) = (self.module.port(entry, Port::PointSize, TypeId::F32, true, None), self.code.f32(1.0));
            self.code.effect(Kind::Output(io), &[one]);
        }
        if self.module.survey.functions[source.function].shuffles {
            let size = self.builtin_input(entry, BuiltinValue::SubgroupSize, TypeId::U32);
            let args = [self.module.last_lane(self.code.store_mut()), self.code.by_number(Alu::ISub, size, 1)];
            self.code.effect(Kind::Store, &args);
        }
        if let Some(initializer) = self.module.initializer {
            self.code.effect(Kind::Call(initializer), &[]);
        }
        self.zero_workgroup_memory(entry);
        if Stages::RAY_TRACING.contains(source.stage) {
            self.zero_ray_payloads(source);
        }
        self.read_inputs(entry);
    }

    /// Vulkan allows them no initializer.
    fn zero_ray_payloads(&mut self, entry: &interface::EntryPoint) {
        for &id in &self.program.global_lists[entry.globals] {
            if self.program.globals[id].space == AddressSpace::RayPayload {
                let (payload, zero) = (self.global_place(id), self.code.zero(self.program.globals[id].ty));
                self.store(payload, zero);
            }
        }
    }

    /// The variable for an input or output of the source, which is part of `whole`.
    fn source_port(
        &mut self,
        entry: Entry,
        io: &interface::Io,
        whole: TypeId,
        name: Option<Text>,
        output: bool,
    ) -> IoId {
        let (port, store) = (port_of(io), self.code.store_mut());
        let ty = port_type(store, port, io.ty);
        let name = match (io.member, store.ty(whole)) {
            (Some(member), Type::Struct(id)) => Some(store.members(id)[member as usize].name),
            _ => name,
        };
        self.module.port(entry, port, ty, output, name.filter(|_| self.options.debug_info))
    }

    pub(super) fn builtin_input(&mut self, entry: Entry, value: BuiltinValue, ty: TypeId) -> Value {
        let io = self.module.port(entry, Port::Builtin { value, invariant: false }, ty, false, None);
        self.code.push(Kind::Input(io), ty, &[])
    }

    fn read_inputs(&mut self, entry: Entry) {
        let (program, source) = (self.program, &self.program.entry_points[entry.source]);
        let per_sample = source.stage == Stage::Fragment && program.io[source.inputs].iter().any(is_per_sample);
        for inputs in program.io[source.inputs].chunk_by(|first, second| first.param == second.param) {
            let id = program.functions[source.function].params.at(inputs[0].param as usize);
            let param = &program.nodes[id];
            let name = match param.kind {
                NodeKind::Param { name, .. } if self.options.debug_info => {
                    Some(self.module.name(self.code.store_mut(), name))
                }
                _ => None,
            };
            let parts: Values = inputs.iter().map(|io| self.input(entry, io, param.ty, name, per_sample)).collect();
            let is_structure = inputs[0].member.is_some();
            self.slots[id] =
                Slot::Value(if is_structure { self.code.push(Kind::Construct, param.ty, &parts) } else { parts[0] });
        }
    }

    fn input(
        &mut self,
        entry: Entry,
        source: &interface::Io,
        whole: TypeId,
        name: Option<Text>,
        per_sample: bool,
    ) -> Value {
        let builtin = if let IoKind::Builtin { value, .. } = source.kind { Some(value) } else { None };
        if let Some(index @ (BuiltinValue::GlobalInvocationIndex | BuiltinValue::WorkgroupIndex)) = builtin {
            return self.linear_index(entry, index);
        }
        let io = self.source_port(entry, source, whole, name, false);
        if is_per_sample(source) {
            self.record(entry).declared.push(io);
        }
        let value = self.code.push(Kind::Input(io), self.module.ir.io[io].ty, &[]);
        match builtin {
            Some(BuiltinValue::SampleMask) => self.code.extract(value, 0),
            Some(BuiltinValue::Position) if per_sample => at_pixel_centre(self.code, value),
            // A value for each vertex.
            _ if self.code.type_of(value) != source.ty && source.ty.component().is_none() => {
                self.code.construct(source.ty, |code, vertex| {
                    let wide = code.extract(value, vertex);
                    code.convert(wide, code.part_type(source.ty, vertex))
                })
            }
            _ => self.code.convert(value, source.ty),
        }
    }

    /// The position of a workgroup or an invocation in the whole dispatch, with x varying fastest.
    fn linear_index(&mut self, entry: Entry, index: BuiltinValue) -> Value {
        let of_groups = index == BuiltinValue::WorkgroupIndex;
        let id = if of_groups { BuiltinValue::WorkgroupId } else { BuiltinValue::GlobalInvocationId };
        let (id, groups) =
            (self.builtin_input(entry, id, UINT3), self.builtin_input(entry, BuiltinValue::NumWorkgroups, UINT3));
        let (size, code) = (self.record(entry).workgroup_size, &mut *self.code);
        let z = code.extract(id, 2);
        [1, 0].into_iter().fold(z, |outer, axis| {
            let mut extent = code.extract(groups, axis);
            if !of_groups {
                extent = code.alu(Alu::IMul, TypeId::U32, &[extent, size[axis as usize]]);
            }
            let args = [code.alu(Alu::IMul, TypeId::U32, &[outer, extent]), code.extract(id, axis)];
            code.alu(Alu::IAdd, TypeId::U32, &args)
        })
    }

    pub(super) fn leave_entry(&mut self, entry: Entry, result: Option<Value>) {
        self.kill_if_discarded();
        if let Some(result) = result {
            for (position, source) in
                self.program.io[self.program.entry_points[entry.source].outputs].iter().enumerate()
            {
                let io = self.record(entry).declared[position];
                let value = source.member.map_or(result, |member| self.code.extract(result, member));
                let value = self.output_value(self.module.ir.io[io].port, self.module.ir.io[io].ty, value);
                self.code.effect(Kind::Output(io), &[value]);
            }
        }
        self.code.effect(Kind::Return, &[]);
    }

    /// What Vulkan must be given for a value of the source.
    pub(super) fn output_value(&mut self, port: Port, ty: TypeId, value: Value) -> Value {
        let code = &mut *self.code;
        match port {
            Port::Builtin { value: BuiltinValue::Position, .. } if self.options.flip_y => {
                let y = code.extract(value, 1);
                let flipped = code.alu(Alu::FNegate, TypeId::F32, &[y]);
                code.push(Kind::Insert(1), ty, &[value, flipped])
            }
            Port::Builtin { value: BuiltinValue::FragDepth, .. } => {
                let args = [value, code.f32(0.0), code.f32(1.0)];
                code.alu(Alu::NClamp, ty, &args)
            }
            Port::Builtin { value: BuiltinValue::SampleMask, .. } => code.push(Kind::Construct, ty, &[value]),
            _ => code.convert(value, ty),
        }
    }
}

/// A shader that runs for each sample gets the sample's x and y from Vulkan, and the pixel's from WebGPU.
fn at_pixel_centre(code: &mut Code<'_>, position: Value) -> Value {
    let ty = code.type_of(position);
    let mut args = [code.alu(Alu::Floor, ty, &[position]), code.f32(0.5)];
    let centre = code.arithmetic(Op::Add, ty, &mut args);
    code.push(Kind::Shuffle([0, 1, 6, 7]), ty, &[centre, position])
}
