//! What lasts for one function: its instructions, in one pass.

mod arithmetic;
mod atomics;
mod control;
mod descriptors;
mod images;
mod matrices;
mod memory;
mod rays;
mod signs;
mod stages;
mod subgroups;

use shc_base::arena::SideTable;
use shc_ir::{Body, FunctionId, Inst, InstId, Kind, Memory, Value};
use shc_types::TypeId;
use spirv::{FunctionControl, Op, Scope};

use crate::module::{ModuleWriter, Use, WORDS_PER_INSTRUCTION};
use crate::words::{Id, Ids, Section};
use crate::{Limit, Requirement, debug};

/// Stands for the id of an instruction that has no result. SPIR-V never uses it.
const NO_RESULT: Id = 0;

/// The memory that one function hands on to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    ids: SideTable<InstId, Id>,
    code: Section,
    flow: control::Flow,
    signs: signs::Signs,
    descriptors: descriptors::Descriptors,
}

struct FunctionWriter<'w, 'a> {
    module: &'w mut ModuleWriter<'a>,
    body: &'a Body,
    /// The id of each instruction's result.
    ids: SideTable<InstId, Id>,
    /// What follows the variables of the first block.
    code: Section,
    variables: usize,
    flow: control::Flow,
    signs: signs::Signs,
    descriptors: descriptors::Descriptors,
    /// Absent without debug information, and in a function that it leaves out.
    debug: Option<debug::Function>,
}

/// Appends a function to the module.
pub(crate) fn write(module: &mut ModuleWriter<'_>, function: FunctionId, scratch: Scratch) -> Scratch {
    let (ir, Scratch { ids, code, flow, signs, descriptors }) = (module.ir, scratch);
    let body = &ir.functions[function].body;
    module.uses.begin_function(function);
    let mut writer = FunctionWriter { module, body, ids, code, variables: 0, flow, signs, descriptors, debug: None };
    writer.begin(function);
    writer.instructions();
    let FunctionWriter { ids, mut code, variables, flow, signs, descriptors, .. } = writer;

    code.op(Op::FunctionEnd, []);
    module.functions.append(&code);
    code.words.clear();
    module.uses.end_function(function);
    module.check(Limit::LOCALS, variables);
    module.check_size();
    Scratch { ids, code, flow, signs, descriptors }
}

impl FunctionWriter<'_, '_> {
    /// Writes all that comes before the function's variables.
    fn begin(&mut self, which: FunctionId) {
        let (module, body, params) = (&mut *self.module, self.body, self.body.params());
        let (function, id) = (&module.ir.functions[which], module.function_id(which));
        self.ids.grow(body.insts.len(), NO_RESULT);
        self.code.words.reserve(body.insts.len() * WORDS_PER_INSTRUCTION);

        let mut signature = Ids::from_elem(module.ty(function.result), 1);
        signature.extend(params.iter().map(|param| module.ty(param.ty)));
        module.check(Limit::PARAMETERS, params.len());
        let ty = module.declare_once(Op::TypeFunction, None, &signature);
        module.functions.op(Op::Function, [signature[0], id, FunctionControl::NONE.bits(), ty]);
        for (param, &ty) in body.insts.ids().zip(&signature[1..]) {
            self.ids[param] = module.id();
            module.functions.op(Op::FunctionParameter, [ty, self.ids[param]]);
        }
        let label = module.id();
        module.functions.op(Op::Label, [label]);
        module.name(id, function.name);

        self.flow.begin(body, label);
        self.signs.plan(module.ir, body);
        self.descriptors.begin(module.ir, body);
        self.debug = debug::with(module, |describer| describer.function(which, id, label, &mut self.code)).flatten();
    }

    fn instructions(&mut self) {
        let body = self.body;
        let (mut index, mut first_uncast) = (body.params().len(), 0);
        while let Some(inst) = body.insts.get(index) {
            let id = InstId::new(index);
            // A cast follows its value at once, except that nothing may stand among parameters or phis.
            if self.signs.is_active() && !matches!(inst.kind, Kind::Phi(_) | Kind::Nop) {
                (first_uncast..index).for_each(|index| self.cast_if_wanted(InstId::new(index)));
                first_uncast = index;
            }
            if let (Some(function), block @ Some(_)) = (&mut self.debug, self.flow.block()) {
                debug::with(self.module, |describer| describer.position(function, inst, block, &mut self.code));
            }
            index = self.instruction(id, inst, body.args(inst));
            if self.descriptors.is_active() {
                self.descriptors.track(self.module, body, id, self.ids[id]);
            }
        }
    }

    /// Writes an instruction, and gives the position of the next to write.
    #[inline]
    fn instruction(&mut self, id: InstId, inst: &Inst, args: &[Value]) -> usize {
        let ty = inst.ty;
        self.ids[id] = match inst.kind {
            Kind::Nop | Kind::Param => NO_RESULT,
            Kind::Phi(position) => self.phi(position as usize, ty),
            Kind::Alu(op) => self.alu(id, inst, op, args),
            Kind::Construct => self.plain(Op::CompositeConstruct, ty, args),
            Kind::Extract(index) => self.compute(Op::CompositeExtract, ty, [], args, [index]),
            Kind::Insert(index) => self.compute(Op::CompositeInsert, ty, [], &[args[1], args[0]], [index]),
            Kind::ExtractDynamic => self.plain(Op::VectorExtractDynamic, ty, args),
            Kind::Shuffle(components) => self.shuffle(ty, args, components),

            Kind::Var => self.variable(ty, args.first().copied()),
            Kind::Access => {
                self.module.check(Limit::INDICES, args.len() - 1);
                self.plain(Op::AccessChain, ty, args)
            }
            Kind::Load | Kind::LoadVolatile => self.load(ty, args[0]),
            Kind::Store => self.store(args[0], args[1]),
            Kind::ArrayLength(member) => self.array_length(member, ty, args),
            Kind::Input(io) => self.input(io, ty),
            Kind::Output(io) => self.output(io, args),
            Kind::Atomic(op) => self.atomic(op, ty, args),
            Kind::Barrier(memory) => self.barrier(Scope::Workgroup, &[memory]),
            Kind::SubgroupBarrier => self.barrier(Scope::Subgroup, Memory::ALL),

            Kind::Sample { level, compare } => self.sample(level, compare, ty, args),
            Kind::Gather { compare } => self.gather(compare, ty, args),
            Kind::TexelLoad => self.load_texel(ty, args),
            Kind::TexelStore => self.store_texel(args),
            Kind::TexelAtomic(op) => self.texel_atomic(op, args),
            Kind::TextureSize if args.len() == 1 => self.query_image(Op::ImageQuerySize, ty, args),
            Kind::TextureSize => self.query_image(Op::ImageQuerySizeLod, ty, args),
            Kind::TextureLevels => self.query_image(Op::ImageQueryLevels, ty, args),
            Kind::TextureSamples => self.query_image(Op::ImageQuerySamples, ty, args),
            Kind::Derivative(derivative) => self.derivative(derivative, ty, args),
            Kind::Subgroup(op) => self.subgroup(op, ty, args),
            Kind::Matrix(op) => self.matrix(op, ty, args),
            Kind::Ray(op) => self.ray(op, ty, args),
            Kind::SetMeshOutputs => self.statement(Op::SetMeshOutputsEXT, args),
            Kind::EmitMeshTasks => self.leave_function(Op::EmitMeshTasksEXT, args),
            Kind::Print(format) => self.print(format, args),

            Kind::Call(callee) => {
                self.module.uses.record(Use::Function(callee));
                let callee = self.module.function_id(callee);
                self.compute(Op::FunctionCall, ty, [callee], args, [])
            }
            Kind::Demote => {
                self.module.require(Requirement::DemoteToHelperInvocation);
                self.effect(Op::DemoteToHelperInvocation, &[])
            }
            Kind::Declare(local) => self.declare_local(self.module.ir.debug.locals[local], inst.at, args[0]),

            Kind::If => return self.start_if(id, args[0]),
            Kind::Else | Kind::Case { .. } => return self.start_branch(id, inst.kind),
            Kind::Switch => return self.start_switch(id, args[0]),
            Kind::Loop => return self.start_loop(id),
            Kind::Continuing => self.start_continuing(),
            Kind::End => self.end_region(),
            Kind::Yield | Kind::Break | Kind::Continue => self.leave(id, inst.kind),
            Kind::Repeat => self.repeat(args),
            Kind::BreakIf => self.break_if(id, args),
            Kind::Return if args.is_empty() => self.leave_function(Op::Return, args),
            Kind::Return => self.leave_function(Op::ReturnValue, args),
            Kind::Kill => self.leave_function(Op::Kill, args),
            Kind::Unreachable => self.unreachable(),
        };
        id.index() + 1
    }

    #[inline]
    fn type_of(&self, value: Value) -> TypeId {
        self.module.ir.type_of(self.body, value)
    }

    #[inline]
    fn operand(&mut self, value: Value) -> Id {
        match value.as_inst() {
            Some(id) => self.ids[id],
            None => self.module.operand(value),
        }
    }

    #[inline]
    fn operands(&mut self, values: &[Value]) {
        for &value in values {
            let id = self.operand(value);
            self.code.words.push(id);
        }
    }

    /// Writes an instruction with a result, whose operands are `before`, `args` and `after`.
    #[inline]
    fn compute<const N: usize, const M: usize>(
        &mut self,
        op: Op,
        ty: TypeId,
        before: [u32; N],
        args: &[Value],
        after: [u32; M],
    ) -> Id {
        let (ty, id) = (self.module.ty(ty), self.module.id());
        let start = self.code.begin(op, [ty, id]);
        self.code.words.extend_from_slice(&before);
        self.operands(args);
        self.code.words.extend_from_slice(&after);
        self.code.end(start);
        id
    }

    #[inline(never)]
    fn plain(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Id {
        self.compute(op, ty, [], args, [])
    }

    /// Writes an instruction without a result.
    #[inline]
    fn effect(&mut self, op: Op, operands: &[u32]) -> Id {
        self.code.list(op, [], operands);
        NO_RESULT
    }

    /// As [`Self::effect`], with values for operands.
    fn statement(&mut self, op: Op, args: &[Value]) -> Id {
        let operands: Ids = args.iter().map(|&arg| self.operand(arg)).collect();
        self.effect(op, &operands)
    }

    /// Shows a value, or what a pointer points to, as a variable of the source.
    fn declare_local(&mut self, local: shc_ir::Local, at: u32, value: Value) -> Id {
        let Some(function) = &mut self.debug else { return NO_RESULT };
        let Some(variable) = debug::with(self.module, |describer| describer.local(function, local, at)) else {
            return NO_RESULT;
        };
        let (id, is_pointer) = (self.operand(value), self.type_of(value) != local.ty);
        if is_pointer || local.param.is_some() && value.as_inst().is_some() {
            self.module.name(id, local.name);
        }
        debug::with(self.module, |describer| describer.bind(variable, id, is_pointer, &mut self.code));
        NO_RESULT
    }
}
