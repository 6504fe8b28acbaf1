//! Variables, loads and stores, atomics and barriers.

use rspirv::spirv::{MemorySemantics, Op, Scope, StorageClass};
use shc_ir::{Atomic, Memory, Value};
use shc_types::{AddressSpace, Scalar, TypeId};

use super::{FunctionWriter, NO_RESULT};
use crate::Requirement;
use crate::words::Id;

impl FunctionWriter<'_, '_> {
    /// An initializer runs once in a call, so it serves only for a constant outside loops.
    pub(super) fn variable(&mut self, pointer: TypeId, initial: Option<Value>) -> Id {
        let (pointer, id, class) = (self.module.ty(pointer), self.module.id(), StorageClass::Function as u32);
        let is_once = !self.flow.is_in_loop() && initial.is_some_and(|initial| initial.as_constant().is_some());
        self.variables += 1;
        match initial.map(|initial| self.operand(initial)) {
            Some(initial) if is_once => self.module.functions.op(Op::Variable, [pointer, id, class, initial]),
            initial => {
                self.module.functions.op(Op::Variable, [pointer, id, class]);
                initial.into_iter().for_each(|initial| self.code.op(Op::Store, [id, initial]));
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
        let (space, _) = self.module.ir.target_of(self.type_of(pointer))?;
        self.module.has_other_form(ty, space).then(|| self.module.type_in(ty, space))
    }

    #[inline]
    pub(super) fn load(&mut self, ty: TypeId, pointer: Value) -> Id {
        let Some(form) = self.form_behind(pointer, ty) else { return self.plain(Op::Load, ty, &[pointer]) };
        let (pointer, loaded) = (self.operand(pointer), self.module.id());
        self.code.op(Op::Load, [form, loaded, pointer]);
        self.compute(Op::CopyLogical, ty, [loaded], &[], [])
    }

    #[inline]
    pub(super) fn store(&mut self, pointer: Value, value: Value) -> Id {
        let mut stored = self.operand(value);
        if !self.module.target.values_keep_layout()
            && let Some(form) = self.form_behind(pointer, self.type_of(value))
        {
            let copy = self.module.id();
            self.code.op(Op::CopyLogical, [form, copy, std::mem::replace(&mut stored, copy)]);
        }
        let pointer = self.operand(pointer);
        self.code.op(Op::Store, [pointer, stored]);
        NO_RESULT
    }

    pub(super) fn array_length(&mut self, member: u32, ty: TypeId, args: &[Value]) -> Id {
        let &[variable, descriptor] = args else { return self.compute(Op::ArrayLength, ty, [], args, [member]) };
        // Lowering has made the descriptor's index the same in every invocation that runs this.
        let (space, array) = self.module.ir.target_of(self.type_of(variable)).expect("a variable is a pointer");
        let buffer = self.module.type_in(self.module.store.part_type(array, 0).expect("it is a binding array"), space);
        let (pointer, chain) = (self.module.pointer_to(StorageClass::StorageBuffer, buffer), self.module.id());
        if descriptor.as_inst().is_some() {
            self.module.require(Requirement::StorageBufferArrayDynamicIndexing);
        }
        let operands = [pointer, chain, self.operand(variable), self.operand(descriptor)];
        self.code.op(Op::AccessChain, operands);
        self.compute(Op::ArrayLength, ty, [chain], &[], [member])
    }

    pub(super) fn atomic(&mut self, op: Atomic, ty: TypeId, args: &[Value]) -> Id {
        let is_local = matches!(self.module.ir.target_of(self.type_of(args[0])), Some((AddressSpace::Workgroup, _)));
        let scope = if is_local { Scope::Workgroup } else { Scope::Device };
        let (pointer, scope) = (self.operand(args[0]), self.module.number(scope as u32));
        let relaxed = self.module.number(MemorySemantics::RELAXED.bits());
        let op = match (op, ty.component().is_some_and(Scalar::is_signed_int)) {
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

    pub(super) fn barrier(&mut self, memory: Memory) -> Id {
        self.module.uses.has_barrier[memory as usize] = true;
        let semantics = match memory {
            Memory::Workgroup => MemorySemantics::WORKGROUP_MEMORY,
            Memory::Storage => MemorySemantics::UNIFORM_MEMORY,
            Memory::Texture => MemorySemantics::IMAGE_MEMORY,
        };
        let scope = self.module.number(Scope::Workgroup as u32);
        let semantics = self.module.number((semantics | MemorySemantics::ACQUIRE_RELEASE).bits());
        self.effect(Op::ControlBarrier, &[scope, scope, semantics])
    }
}
