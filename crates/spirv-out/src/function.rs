//! Function bodies, and the instructions that do not branch.

use rspirv::spirv::{
    Capability, FunctionControl, GroupOperation, MemorySemantics, Op, PackedVectorFormat, Scope, StorageClass,
};
use shc_ir::alu::Alu;
use shc_ir::{
    Atomic, Body, Derivative, FunctionId, Inst, InstId, Kind, Memory, Reduction, Scan, Source, Subgroup, Value,
};
use shc_types::{AddressSpace, Scalar, TypeId};

use crate::alu::{self, Encoding};
use crate::signs::{self, Sign, Signs};
use crate::words::{Id, Ids, Section};
use crate::{Limit, Writer, control, descriptors};

/// The function being written. Its vectors are reused from one to the next.
#[derive(Default)]
pub(crate) struct State<'a> {
    body: Option<&'a Body>,
    /// The id of each instruction's result.
    pub(crate) ids: Vec<Id>,
    /// What follows the variables of the first block.
    pub(crate) code: Section,
    variables: usize,
    signs: Signs,
    pub(crate) flow: control::Flow,
    pub(crate) variation: Vec<descriptors::Variation>,
}

impl<'a> Writer<'a> {
    #[inline]
    pub(crate) fn body(&self) -> &'a Body {
        self.f.body.expect("instructions are written within a function")
    }

    #[inline]
    pub(crate) fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.body(), value)
    }

    #[inline]
    pub(crate) fn operand(&mut self, value: Value) -> Id {
        match value.source() {
            Source::Inst(id) => self.f.ids[id.index()],
            Source::Const(id) => self.constant(id),
            Source::Global(id) => self.global(id),
            Source::Spec(id) => self.spec(id),
        }
    }

    #[inline]
    pub(crate) fn operands(&mut self, values: &[Value]) {
        for &value in values {
            let id = self.operand(value);
            self.f.code.words.push(id);
        }
    }

    /// Writes an instruction with a result, whose operands are `before`, `args` and `after`.
    #[inline]
    pub(crate) fn compute<const N: usize, const M: usize>(
        &mut self,
        op: Op,
        ty: TypeId,
        before: [u32; N],
        args: &[Value],
        after: [u32; M],
    ) -> Id {
        let (ty, id) = (self.ty(ty), self.id());
        let start = self.f.code.begin(op, [ty, id]);
        self.f.code.words.extend_from_slice(&before);
        self.operands(args);
        self.f.code.words.extend_from_slice(&after);
        self.f.code.end(start);
        id
    }

    #[inline(never)]
    pub(crate) fn plain(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Id {
        self.compute(op, ty, [], args, [])
    }

    pub(crate) fn function_id(&mut self, function: FunctionId) -> Id {
        if self.function_ids[function.index()] == 0 {
            self.function_ids[function.index()] = self.id();
            self.queue.push(function);
        }
        self.function_ids[function.index()]
    }

    pub(crate) fn function(&mut self, which: FunctionId) {
        let function = &self.module.functions[which];
        let (body, id) = (&function.body, self.function_id(which));
        (self.f.body, self.f.variables) = (Some(body), 0);
        self.f.ids.resize(body.insts.len().max(self.f.ids.len()), 0);
        self.f.code.words.reserve(body.insts.len() * 5);
        self.interfaces.begin_function(which);

        let params = body.params();
        let mut signature = Ids::from_elem(self.ty(function.result), 1);
        signature.extend(params.iter().map(|param| self.ty(param.ty)));
        self.check(Limit::PARAMETERS, params.len());
        let ty = self.shared_type(Op::TypeFunction, &signature);
        self.functions.op(Op::Function, [signature[0], id, FunctionControl::NONE.bits(), ty]);
        for (index, &ty) in signature[1..].iter().enumerate() {
            self.f.ids[index] = self.id();
            self.functions.op(Op::FunctionParameter, [ty, self.f.ids[index]]);
        }
        let label = self.id();
        self.functions.op(Op::Label, [label]);
        self.f.flow.begin(body, label);
        self.f.signs.plan(self.module, body);
        let is_bindless = self.begin_variation();
        if self.debug.is_some() {
            self.describe_function(which, id);
        }

        let (mut index, mut uncast) = (params.len(), 0);
        while let Some(inst) = body.insts.get(index) {
            let id = InstId::new(index);
            // A cast follows its value at once, except that nothing may stand among parameters or phis.
            if self.f.signs.is_active() && !matches!(inst.kind, Kind::Phi(_) | Kind::Nop) {
                (uncast..index).for_each(|index| self.cast_if_wanted(InstId::new(index)));
                uncast = index;
            }
            if self.debug.is_some() {
                self.describe_position(inst);
            }
            index = self.inst(id, inst, body.args(inst));
            if is_bindless {
                self.track_variation(id, inst);
            }
        }
        self.check(Limit::LOCALS, self.f.variables);
        self.check(Limit::IDS, self.next_id as usize);
        self.f.code.op(Op::FunctionEnd, []);
        self.functions.append(&self.f.code);
        self.f.code.words.clear();
        self.check_size();
        self.interfaces.end_function(which);
    }

    /// Writes an instruction, and gives the position of the next to write.
    #[inline]
    fn inst(&mut self, id: InstId, inst: &Inst, args: &[Value]) -> usize {
        let ty = inst.ty;
        self.f.ids[id.index()] = match inst.kind {
            Kind::Nop | Kind::Param => 0,
            Kind::Alu(op) => self.alu(id, inst, op, args),
            Kind::Construct => self.plain(Op::CompositeConstruct, ty, args),
            Kind::Extract(index) => self.compute(Op::CompositeExtract, ty, [], args, [index]),
            Kind::Insert(index) => self.compute(Op::CompositeInsert, ty, [], &[args[1], args[0]], [index]),
            Kind::ExtractDynamic => self.plain(Op::VectorExtractDynamic, ty, args),
            Kind::Shuffle(components) => self.shuffle(ty, args, components),
            Kind::Var => self.variable(ty, args.first().copied()),
            Kind::Access => {
                self.check(Limit::INDICES, args.len() - 1);
                self.plain(Op::AccessChain, ty, args)
            }
            Kind::Load => self.load(ty, args[0]),
            Kind::Store => self.store(args[0], args[1]),
            Kind::ArrayLength(member) => self.array_length(member, ty, args),
            Kind::Input(io) => {
                let variable = self.io(io);
                self.compute(Op::Load, ty, [variable], &[], [])
            }
            Kind::Output(io) => {
                let operands = [self.io(io), self.operand(args[0])];
                self.effect(Op::Store, &operands)
            }
            Kind::Atomic(op) => self.atomic(op, ty, args),
            Kind::Barrier(memory) => self.barrier(memory),
            Kind::Sample { .. } | Kind::Gather { .. } => self.sample(inst.kind, ty, args),
            Kind::TexelLoad | Kind::TexelStore | Kind::TextureSize | Kind::TextureLevels | Kind::TextureSamples => {
                self.image_access(inst.kind, ty, args)
            }
            Kind::Derivative(derivative) => self.derivative(derivative, ty, args),
            Kind::Subgroup(op) => self.subgroup(op, ty, args),
            Kind::Call(callee) => {
                self.interfaces.calls(callee);
                let callee = self.function_id(callee);
                self.compute(Op::FunctionCall, ty, [callee], args, [])
            }
            Kind::Demote => {
                self.require(Capability::DemoteToHelperInvocation);
                self.effect(Op::DemoteToHelperInvocation, &[])
            }
            Kind::Declare(local) => self.describe_local(local, inst.at, args[0]),
            Kind::Phi(position) => self.phi(position as usize, ty),
            _ => return self.control(id, inst),
        };
        id.index() + 1
    }

    /// Writes an instruction without a result.
    #[inline]
    pub(crate) fn effect(&mut self, op: Op, operands: &[u32]) -> Id {
        self.f.code.list(op, [], operands);
        0
    }

    #[inline]
    fn alu(&mut self, id: InstId, inst: &Inst, op: Alu, args: &[Value]) -> Id {
        let has_signs = self.f.signs.is_active();
        if has_signs && let Some(source) = signs::renamed(self.body(), inst) {
            self.f.signs.rename(id, source);
            return 0;
        }
        let encoding = alu::encoding(op);
        if self.glsl == 0 && matches!(encoding, Encoding::Glsl(_)) {
            self.glsl = self.id();
        }
        let ty = if has_signs { self.f.signs.result_type(id, inst) } else { inst.ty };
        let (ty, result) = (self.ty(ty), self.id());
        let mut operands = [0; 4];
        for (position, (operand, &arg)) in operands.iter_mut().zip(args).enumerate() {
            let sign = has_signs.then(|| self.f.signs.operand_sign(id, inst, position, self.type_of(arg))).flatten();
            *operand = match sign {
                Some(sign) => self.operand_with_sign(arg, sign),
                None => self.operand(arg),
            };
        }
        let operands = &operands[..args.len()];
        match encoding {
            // naga's reader takes these two on scalars only.
            Encoding::Core(Op::LogicalAnd) if inst.ty.is_vector() => {
                self.f.code.op(Op::Select, [ty, result, operands[0], operands[1], operands[0]])
            }
            Encoding::Core(Op::LogicalOr) if inst.ty.is_vector() => {
                self.f.code.op(Op::Select, [ty, result, operands[0], operands[0], operands[1]])
            }
            Encoding::Core(op) => self.f.code.list(op, [ty, result], operands),
            Encoding::Glsl(op) => self.f.code.list(Op::ExtInst, [ty, result, self.glsl, op as u32], operands),
            Encoding::Optional(op, Capability::DotProduct) => {
                self.require(Capability::DotProduct);
                self.require(Capability::DotProductInput4x8BitPacked);
                let format = PackedVectorFormat::PackedVectorFormat4x8Bit as u32;
                self.f.code.op(op, [ty, result, operands[0], operands[1], format]);
            }
            Encoding::Optional(op, capability) => {
                self.require(capability);
                self.f.code.list(op, [ty, result], operands);
            }
            Encoding::Lowered => unreachable!("the rules replace {op:?}"),
        }
        result
    }

    fn operand_with_sign(&mut self, value: Value, sign: Sign) -> Id {
        let ty = sign.apply(self.type_of(value));
        match value.source() {
            Source::Inst(id) => self.f.signs.form(id, sign).expect("a value is written before it is used"),
            _ if ty == self.type_of(value) => self.operand(value),
            Source::Const(constant) => self.integer_constant(constant, ty),
            Source::Spec(_) | Source::Global(_) => self.plain(Op::Bitcast, ty, &[value]),
        }
    }

    /// Writes the form of an integer that its users want and its own instruction does not give.
    fn cast_if_wanted(&mut self, id: InstId) {
        let (ty, written) = (self.body().insts[id].ty, self.f.ids[id.index()]);
        let Some(typed) = Sign::of(ty) else { return };
        if let Some(sign) = self.f.signs.define(id, written) {
            let cast = self.compute(Op::Bitcast, sign.apply(ty), [written], &[], []);
            self.f.signs.define_cast(id, sign, cast);
        }
        self.f.ids[id.index()] = self.f.signs.form(id, typed).unwrap_or(written);
    }

    fn shuffle(&mut self, ty: TypeId, args: &[Value], components: [u8; 4]) -> Id {
        let [x, y, z, w] = components.map(u32::from);
        match ty.lanes() {
            Some(2) => self.compute(Op::VectorShuffle, ty, [], args, [x, y]),
            Some(3) => self.compute(Op::VectorShuffle, ty, [], args, [x, y, z]),
            _ => self.compute(Op::VectorShuffle, ty, [], args, [x, y, z, w]),
        }
    }

    /// An initializer runs once in a call, so it serves only for a constant outside loops.
    fn variable(&mut self, pointer: TypeId, initial: Option<Value>) -> Id {
        let (pointer, id, class) = (self.ty(pointer), self.id(), StorageClass::Function as u32);
        let is_once = !self.f.flow.is_in_loop() && initial.is_some_and(|initial| initial.as_constant().is_some());
        self.f.variables += 1;
        match initial.map(|initial| self.operand(initial)) {
            Some(initial) if is_once => self.functions.op(Op::Variable, [pointer, id, class, initial]),
            initial => {
                self.functions.op(Op::Variable, [pointer, id, class]);
                initial.into_iter().for_each(|initial| self.f.code.op(Op::Store, [id, initial]));
            }
        }
        id
    }

    /// The type that a pointer to a `ty` points to, if values have another.
    #[inline]
    fn form_behind(&mut self, pointer: Value, ty: TypeId) -> Option<Id> {
        if ty.component().is_some() {
            return None;
        }
        let (space, _) = self.module.target_of(self.type_of(pointer))?;
        self.has_other_form(ty, space).then(|| self.type_in(ty, space))
    }

    #[inline]
    fn load(&mut self, ty: TypeId, pointer: Value) -> Id {
        let Some(form) = self.form_behind(pointer, ty) else { return self.plain(Op::Load, ty, &[pointer]) };
        let (pointer, loaded) = (self.operand(pointer), self.id());
        self.f.code.op(Op::Load, [form, loaded, pointer]);
        self.compute(Op::CopyLogical, ty, [loaded], &[], [])
    }

    #[inline]
    fn store(&mut self, pointer: Value, value: Value) -> Id {
        let mut stored = self.operand(value);
        if !self.target.values_keep_layout()
            && let Some(form) = self.form_behind(pointer, self.type_of(value))
        {
            let copy = self.id();
            self.f.code.op(Op::CopyLogical, [form, copy, std::mem::replace(&mut stored, copy)]);
        }
        let pointer = self.operand(pointer);
        self.f.code.op(Op::Store, [pointer, stored]);
        0
    }

    fn array_length(&mut self, member: u32, ty: TypeId, args: &[Value]) -> Id {
        let &[variable, descriptor] = args else { return self.compute(Op::ArrayLength, ty, [], args, [member]) };
        // Lowering has made the descriptor's index the same in every invocation that runs this.
        let (space, array) = self.module.target_of(self.type_of(variable)).expect("a variable is a pointer");
        let buffer = self.type_in(self.module.store.part_type(array, 0).expect("it is a binding array"), space);
        let (pointer, chain) = (self.pointer_to(StorageClass::StorageBuffer, buffer), self.id());
        if descriptor.as_inst().is_some() {
            self.require(Capability::StorageBufferArrayDynamicIndexing);
        }
        let operands = [pointer, chain, self.operand(variable), self.operand(descriptor)];
        self.f.code.op(Op::AccessChain, operands);
        self.compute(Op::ArrayLength, ty, [chain], &[], [member])
    }

    fn atomic(&mut self, op: Atomic, ty: TypeId, args: &[Value]) -> Id {
        let is_local = matches!(self.module.target_of(self.type_of(args[0])), Some((AddressSpace::Workgroup, _)));
        let scope = if is_local { Scope::Workgroup } else { Scope::Device };
        let (pointer, scope) = (self.operand(args[0]), self.number(scope as u32));
        let relaxed = self.number(MemorySemantics::RELAXED.bits());
        let op = match (op, ty == TypeId::I32) {
            (Atomic::Store, _) => {
                let value = self.operand(args[1]);
                return self.effect(Op::AtomicStore, &[pointer, scope, relaxed, value]);
            }
            (Atomic::CompareExchange, _) => {
                return self.compute(Op::AtomicCompareExchange, ty, [pointer, scope, relaxed, relaxed], &args[1..], []);
            }
            (Atomic::Load, _) => Op::AtomicLoad,
            (Atomic::Add, _) => Op::AtomicIAdd,
            (Atomic::Sub, _) => Op::AtomicISub,
            (Atomic::Max, true) => Op::AtomicSMax,
            (Atomic::Max, false) => Op::AtomicUMax,
            (Atomic::Min, true) => Op::AtomicSMin,
            (Atomic::Min, false) => Op::AtomicUMin,
            (Atomic::And, _) => Op::AtomicAnd,
            (Atomic::Or, _) => Op::AtomicOr,
            (Atomic::Xor, _) => Op::AtomicXor,
            (Atomic::Exchange, _) => Op::AtomicExchange,
        };
        self.compute(op, ty, [pointer, scope, relaxed], &args[1..], [])
    }

    fn barrier(&mut self, memory: Memory) -> Id {
        self.variables.has_barrier[memory as usize] = true;
        let semantics = match memory {
            Memory::Workgroup => MemorySemantics::WORKGROUP_MEMORY,
            Memory::Storage => MemorySemantics::UNIFORM_MEMORY,
            Memory::Texture => MemorySemantics::IMAGE_MEMORY,
        };
        let scope = self.number(Scope::Workgroup as u32);
        let semantics = self.number((semantics | MemorySemantics::ACQUIRE_RELEASE).bits());
        self.effect(Op::ControlBarrier, &[scope, scope, semantics])
    }

    fn derivative(&mut self, derivative: Derivative, ty: TypeId, args: &[Value]) -> Id {
        let op = match derivative {
            Derivative::X => Op::DPdx,
            Derivative::Y => Op::DPdy,
            Derivative::Width => Op::Fwidth,
            Derivative::FineX => Op::DPdxFine,
            Derivative::FineY => Op::DPdyFine,
            Derivative::FineWidth => Op::FwidthFine,
            Derivative::CoarseX => Op::DPdxCoarse,
            Derivative::CoarseY => Op::DPdyCoarse,
            Derivative::CoarseWidth => Op::FwidthCoarse,
        };
        if !matches!(op, Op::DPdx | Op::DPdy | Op::Fwidth) {
            self.require(Capability::DerivativeControl);
        }
        self.plain(op, ty, args)
    }

    fn subgroup(&mut self, op: Subgroup, ty: TypeId, args: &[Value]) -> Id {
        use Capability::*;
        let (opcode, capability) = match op {
            Subgroup::Elect => (Op::GroupNonUniformElect, GroupNonUniform),
            Subgroup::All => (Op::GroupNonUniformAll, GroupNonUniformVote),
            Subgroup::Any => (Op::GroupNonUniformAny, GroupNonUniformVote),
            Subgroup::Ballot => (Op::GroupNonUniformBallot, GroupNonUniformBallot),
            Subgroup::Broadcast => (Op::GroupNonUniformBroadcast, GroupNonUniformBallot),
            Subgroup::BroadcastFirst => (Op::GroupNonUniformBroadcastFirst, GroupNonUniformBallot),
            Subgroup::Shuffle => (Op::GroupNonUniformShuffle, GroupNonUniformShuffle),
            Subgroup::ShuffleXor => (Op::GroupNonUniformShuffleXor, GroupNonUniformShuffle),
            Subgroup::ShuffleUp => (Op::GroupNonUniformShuffleUp, GroupNonUniformShuffleRelative),
            Subgroup::ShuffleDown => (Op::GroupNonUniformShuffleDown, GroupNonUniformShuffleRelative),
            Subgroup::QuadBroadcast => (Op::GroupNonUniformQuadBroadcast, GroupNonUniformQuad),
            Subgroup::QuadSwap => (Op::GroupNonUniformQuadSwap, GroupNonUniformQuad),
            Subgroup::Reduce(op, _) => {
                (reduction(op, ty.component().unwrap_or(Scalar::U32)), GroupNonUniformArithmetic)
            }
        };
        self.require(capability);
        let scope = self.number(Scope::Subgroup as u32);
        let operation = match op {
            Subgroup::Reduce(_, Scan::All) => GroupOperation::Reduce,
            Subgroup::Reduce(_, Scan::Inclusive) => GroupOperation::InclusiveScan,
            Subgroup::Reduce(_, Scan::Exclusive) => GroupOperation::ExclusiveScan,
            _ => return self.compute(opcode, ty, [scope], args, []),
        };
        self.compute(opcode, ty, [scope, operation as u32], args, [])
    }
}

fn reduction(op: Reduction, scalar: Scalar) -> Op {
    let [float, signed, unsigned] = match op {
        Reduction::Add => [Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd],
        Reduction::Mul => [Op::GroupNonUniformFMul, Op::GroupNonUniformIMul, Op::GroupNonUniformIMul],
        Reduction::Min => [Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin],
        Reduction::Max => [Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax],
        Reduction::And => [Op::GroupNonUniformBitwiseAnd; 3],
        Reduction::Or => [Op::GroupNonUniformBitwiseOr; 3],
        Reduction::Xor => [Op::GroupNonUniformBitwiseXor; 3],
    };
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed_int() => signed,
        _ => unsigned,
    }
}
