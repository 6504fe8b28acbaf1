//! Entry points, their inputs and outputs, and their execution modes.

use std::ops::Range;

use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use shc_ir::{EntryPoint, FunctionId, GlobalId, Io, IoId, Module, Port};
use shc_types::{BuiltinValue, DepthMode, Interpolation, Sampling, Scalar, Stage, TypeId};

use crate::Writer;
use crate::words::{Id, Ids, Section};

#[derive(Clone, Copy, Debug)]
enum Use {
    Io(IoId),
    Global(GlobalId),
    Function(FunctionId),
}

/// What each function uses, for the lists of variables that entry points carry.
#[derive(Debug)]
pub(crate) struct Interfaces {
    /// From SPIR-V 1.4 on, a list has every variable and not just the inputs and outputs.
    lists_globals: bool,
    uses: Vec<Use>,
    by_function: Vec<Range<usize>>,
    /// The latest pass that met each input or output, global and function, so that it is recorded once in a pass.
    met: [Vec<u32>; 3],
    pass: u32,
}

impl Interfaces {
    pub(crate) fn new(module: &Module) -> Self {
        let lists_globals = !module.options.target.values_keep_layout();
        let counted = |count| vec![0; if lists_globals { count } else { 0 }];
        let met = [vec![0; module.io.len()], counted(module.globals.len()), counted(module.functions.len())];
        Self { lists_globals, uses: Vec::new(), by_function: vec![0..0; module.functions.len()], met, pass: 1 }
    }

    fn is_new(&mut self, used: Use) -> bool {
        let (kind, index) = match used {
            Use::Io(id) => (0, id.index()),
            Use::Global(id) => (1, id.index()),
            Use::Function(id) => (2, id.index()),
        };
        std::mem::replace(&mut self.met[kind][index], self.pass) != self.pass
    }

    fn record(&mut self, used: Use) {
        if self.is_new(used) {
            self.uses.push(used);
        }
    }

    #[inline]
    pub(crate) fn uses_global(&mut self, global: GlobalId) {
        if self.lists_globals {
            self.record(Use::Global(global));
        }
    }

    pub(crate) fn calls(&mut self, callee: FunctionId) {
        if self.lists_globals {
            self.record(Use::Function(callee));
        }
    }

    pub(crate) fn begin_function(&mut self, function: FunctionId) {
        self.pass += 1;
        self.by_function[function.index()].start = self.uses.len();
    }

    pub(crate) fn end_function(&mut self, function: FunctionId) {
        self.by_function[function.index()].end = self.uses.len();
    }

    /// Replaces a function's calls by the variables that they reach, where those are few. Many entry points over one
    /// long chain of calls then cost no more than their lists.
    fn shortcut_calls(&mut self, callees_first: &[FunctionId]) {
        const MOST_COPIED: usize = 16;
        for function in callees_first {
            self.pass += 1;
            let start = self.uses.len();
            for index in self.by_function[function.index()].clone() {
                let copied = match self.uses[index] {
                    Use::Function(callee) if self.by_function[callee.index()].len() <= MOST_COPIED => {
                        self.by_function[callee.index()].clone()
                    }
                    _ => index..index + 1,
                };
                copied.for_each(|index| self.record(self.uses[index]));
            }
            self.by_function[function.index()] = start..self.uses.len();
        }
    }

    /// Everything that an entry point reaches, each once.
    fn reached(&mut self, entry: &EntryPoint) -> Vec<Use> {
        self.pass += 1;
        let mut reached: Vec<_> = entry.declared.iter().map(|&io| Use::Io(io)).filter(|&io| self.is_new(io)).collect();
        reached.push(Use::Function(entry.function));
        let mut next = 0;
        while let Some(&current) = reached.get(next) {
            next += 1;
            let Use::Function(function) = current else { continue };
            for index in self.by_function[function.index()].clone() {
                let used = self.uses[index];
                reached.extend(self.is_new(used).then_some(used));
            }
        }
        reached
    }
}

fn builtin(value: BuiltinValue, stage: Stage) -> (BuiltIn, Option<Capability>) {
    let subgroups = Some(Capability::GroupNonUniform);
    match value {
        BuiltinValue::VertexIndex => (BuiltIn::VertexIndex, None),
        BuiltinValue::InstanceIndex => (BuiltIn::InstanceIndex, None),
        BuiltinValue::ClipDistances => (BuiltIn::ClipDistance, Some(Capability::ClipDistance)),
        BuiltinValue::Position if stage == Stage::Vertex => (BuiltIn::Position, None),
        BuiltinValue::Position => (BuiltIn::FragCoord, None),
        BuiltinValue::FrontFacing => (BuiltIn::FrontFacing, None),
        BuiltinValue::FragDepth => (BuiltIn::FragDepth, None),
        BuiltinValue::PrimitiveIndex => (BuiltIn::PrimitiveId, Some(Capability::Geometry)),
        BuiltinValue::SampleIndex => (BuiltIn::SampleId, Some(Capability::SampleRateShading)),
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

impl Writer<'_> {
    pub(crate) fn io(&mut self, io: IoId) -> Id {
        self.interfaces.record(Use::Io(io));
        self.io_id(io)
    }

    fn io_id(&mut self, io: IoId) -> Id {
        if self.variables.io[io.index()] == 0 {
            self.variables.io[io.index()] = self.declare_io(&self.module.io[io]);
        }
        self.variables.io[io.index()]
    }

    fn declare_io(&mut self, io: &Io) -> Id {
        let (class, ty) = (if io.output { StorageClass::Output } else { StorageClass::Input }, self.ty(io.ty));
        let pointer = self.pointer_to(class, ty);
        let id = self.declare_typed(Op::Variable, pointer, &[class as u32]);
        self.name(id, io.name);
        match io.port {
            Port::PointSize => self.decorate_with(id, Decoration::BuiltIn, BuiltIn::PointSize as u32),
            Port::Builtin { value, invariant } => {
                let (builtin, capability) = builtin(value, io.stage);
                self.decorate_with(id, Decoration::BuiltIn, builtin as u32);
                capability.into_iter().for_each(|capability| self.require(capability));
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
                self.require(Capability::SampleRateShading);
                self.decorate(id, Decoration::Sample);
            }
            Sampling::Center | Sampling::First | Sampling::Either => {}
        }
    }

    /// The entry points and then their execution modes.
    pub(crate) fn entry_points(&mut self) -> Section {
        let (module, mut out) = (self.module, Section::with_capacity(64));
        if self.interfaces.lists_globals && module.entry_points.len() > 1 {
            self.interfaces.shortcut_calls(&module.callees_first);
        }
        for entry in &module.entry_points {
            let variable = |used| match used {
                Use::Io(io) => Some(self.variables.io[io.index()]),
                Use::Global(global) => Some(self.variables.globals[global.index()]),
                Use::Function(_) => None,
            };
            let variables: Ids = self.interfaces.reached(entry).into_iter().filter_map(variable).collect();
            let model = match entry.stage {
                Stage::Vertex => ExecutionModel::Vertex,
                Stage::Fragment => ExecutionModel::Fragment,
                Stage::Compute => ExecutionModel::GLCompute,
            };
            let (id, name) =
                (self.function_id(entry.function), module.store.text(module.functions[entry.function].name));
            out.with_text(Op::EntryPoint, &[model as u32, id], name, &variables);
        }
        let mut has_shared_size = false;
        for entry in &module.entry_points {
            let id = self.function_id(entry.function);
            match entry.stage {
                Stage::Vertex => {}
                Stage::Fragment => self.fragment_modes(entry, id, &mut out),
                Stage::Compute => self.workgroup_size(entry, id, &mut out, &mut has_shared_size),
            }
        }
        out
    }

    /// Declares the inputs and outputs that entry points have whether or not they use them.
    pub(crate) fn declare_interfaces(&mut self) {
        for &io in self.module.entry_points.iter().flat_map(|entry| &entry.declared) {
            self.io_id(io);
        }
    }

    fn fragment_modes(&self, entry: &EntryPoint, id: Id, out: &mut Section) {
        let is_depth =
            |&io: &IoId| matches!(self.module.io[io].port, Port::Builtin { value: BuiltinValue::FragDepth, .. });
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
        let literal = |extent: shc_ir::Value| self.module.store.integer(extent.as_constant()?);
        if let [Some(x), Some(y), Some(z)] = entry.workgroup_size.map(literal) {
            return out.op(Op::ExecutionMode, [id, ExecutionMode::LocalSize as u32, x as u32, y as u32, z as u32]);
        }
        let size = entry.workgroup_size.map(|extent| self.operand(extent));
        if self.target.has_vulkan_1_3() {
            out.list(Op::ExecutionModeId, [id, ExecutionMode::LocalSizeId as u32], &size);
        } else if !std::mem::replace(has_shared_size, true) {
            // Lowering has checked that every compute entry point has this size.
            let ty = self.ty(TypeId::vector(3, Scalar::U32));
            let size = self.declare_typed(Op::SpecConstantComposite, ty, &size);
            self.decorate_with(size, Decoration::BuiltIn, BuiltIn::WorkgroupSize as u32);
        }
    }
}
