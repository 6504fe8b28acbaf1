//! Variables, loads, stores and barriers.

use shc_ir::{GlobalId, Memory, Value};
use shc_types::{Access, AddressSpace, Type, TypeId};
use spirv::{MemoryAccess, MemorySemantics, Op, Scope, StorageClass};

use super::{FunctionWriter, NO_RESULT};
use crate::Requirement;
use crate::module::Use;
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
        let (form, start) = (self.form_behind(pointer, ty), self.code.words.len());
        let Some(form) = form else {
            let loaded = self.plain(Op::Load, ty, &[pointer]);
            self.order_access(start, pointer, MemoryAccess::MAKE_POINTER_VISIBLE);
            return loaded;
        };
        let (address, loaded) = (self.operand(pointer), self.module.id());
        self.code.op(Op::Load, [form, loaded, address]);
        self.order_access(start, pointer, MemoryAccess::MAKE_POINTER_VISIBLE);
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
        let (address, start) = (self.operand(pointer), self.code.words.len());
        self.code.op(Op::Store, [address, stored]);
        self.finish_write(start, pointer)
    }

    /// The module-scope variable that a pointer points into.
    #[inline]
    pub(super) fn root(&self, pointer: Value) -> Option<GlobalId> {
        self.body.split_pointer(pointer).0.as_global()
    }

    #[inline]
    pub(super) fn record_write(&mut self, pointer: Value) {
        let is_resource = |&global: &GlobalId| self.module.ir.globals[global].binding.is_some();
        if let Some(global) = self.root(pointer).filter(is_resource) {
            self.module.uses.record(Use::Write(global));
        }
    }

    /// Completes the instruction at `start`, the last so far, which writes through `pointer`.
    #[inline]
    pub(super) fn finish_write(&mut self, start: usize, pointer: Value) -> Id {
        self.record_write(pointer);
        self.order_access(start, pointer, MemoryAccess::MAKE_POINTER_AVAILABLE);
        NO_RESULT
    }

    /// Under the Vulkan memory model, barriers order only the accesses that are marked as not private. This marks the
    /// instruction at `start`, the last so far. `coherence` is what it needs as well if the variable is `@coherent`.
    #[inline]
    pub(super) fn order_access(&mut self, start: usize, pointer: Value, coherence: MemoryAccess) {
        let Some(global) = self.module.has_vulkan_memory_model().then(|| self.root(pointer)).flatten() else { return };
        let global = &self.module.ir.globals[global];
        let is_shared = match self.module.store.ty(global.pointer) {
            Type::Pointer { space: AddressSpace::Storage, access, .. } => access != Access::Read,
            _ => matches!(global.space, AddressSpace::Workgroup),
        };
        let mut access = MemoryAccess::NON_PRIVATE_POINTER;
        access.set(MemoryAccess::VOLATILE, global.volatile);
        if global.coherent || global.volatile {
            let scope = self.module.number(Scope::QueueFamily as u32);
            self.code.extend_instruction(start, &[(access | coherence).bits(), scope]);
        } else if is_shared {
            self.code.extend_instruction(start, &[access.bits()]);
        }
    }

    /// A pointer to one element of the array that `variable` holds.
    pub(super) fn chain(&mut self, class: StorageClass, element: Id, variable: Id, index: Value) -> Id {
        let (pointer, chain, index) = (self.module.pointer_to(class, element), self.module.id(), self.operand(index));
        self.code.op(Op::AccessChain, [pointer, chain, variable, index]);
        chain
    }

    pub(super) fn array_length(&mut self, member: u32, ty: TypeId, args: &[Value]) -> Id {
        let &[variable, descriptor] = args else { return self.compute(Op::ArrayLength, ty, [], args, [member]) };
        // Lowering has made the descriptor's index the same in every invocation that runs this.
        if descriptor.as_inst().is_some() {
            self.module.require(Requirement::StorageBufferArrayDynamicIndexing);
        }
        let (space, array) = self.module.ir.target_of(self.type_of(variable)).expect("a variable is a pointer");
        let buffer = self.module.store.part_type(array, 0).expect("it is a binding array");
        let (buffer, variable) = (self.module.type_in(buffer, space), self.operand(variable));
        let chain = self.chain(StorageClass::StorageBuffer, buffer, variable, descriptor);
        self.compute(Op::ArrayLength, ty, [chain], &[], [member])
    }

    pub(super) fn barrier(&mut self, scope: Scope, ordered: &[Memory]) -> Id {
        let mut semantics = MemorySemantics::ACQUIRE_RELEASE;
        for &memory in ordered {
            self.module.uses.record(Use::Barrier(memory));
            semantics |= match memory {
                Memory::Workgroup => MemorySemantics::WORKGROUP_MEMORY,
                Memory::Storage => MemorySemantics::UNIFORM_MEMORY,
                Memory::Texture => MemorySemantics::IMAGE_MEMORY,
            };
        }
        if self.module.has_vulkan_memory_model() {
            semantics |= MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE;
        }
        self.module.requirements.extend((scope == Scope::Subgroup).then_some(Requirement::GroupNonUniform));
        let (scope, semantics) = (self.module.number(scope as u32), self.module.number(semantics.bits()));
        self.effect(Op::ControlBarrier, &[scope, scope, semantics])
    }
}
