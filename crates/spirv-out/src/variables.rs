//! Module-scope variables.

use rspirv::spirv::{Capability, Decoration, Op};
use shc_ir::{Global, GlobalId, Memory, Module};
use shc_types::{Access, AddressSpace, Count, Texture, TextureClass, Traits, Type, TypeId};

use crate::types::storage_class;
use crate::words::Id;
use crate::{Limit, Writer};

#[derive(Debug)]
pub(crate) struct Variables {
    pub(crate) globals: Vec<Id>,
    pub(crate) io: Vec<Id>,
    /// The variables that a shader can write, with the barrier that orders them.
    shared: Vec<(Id, Memory)>,
    /// Indexed by [`Memory`].
    pub(crate) has_barrier: [bool; Memory::ALL.len()],
    pub(crate) has_binding_array: bool,
}

impl Variables {
    pub(crate) fn new(module: &Module) -> Self {
        let (globals, io) = (vec![0; module.globals.len()], vec![0; module.io.len()]);
        let is_array = |global: &Global| matches!(module.store.ty(global.ty), Type::BindingArray { .. });
        let has_binding_array = module.globals.iter().any(is_array);
        Self { globals, io, shared: Vec::new(), has_barrier: Default::default(), has_binding_array }
    }
}

impl Writer<'_> {
    #[inline]
    pub(crate) fn global(&mut self, global: GlobalId) -> Id {
        self.interfaces.uses_global(global);
        if self.variables.globals[global.index()] == 0 {
            self.variables.globals[global.index()] = self.declare_global(&self.module.globals[global]);
        }
        self.variables.globals[global.index()]
    }

    fn declare_global(&mut self, global: &Global) -> Id {
        let (pointer, options) = (self.ty(global.pointer), &self.module.options);
        let is_zeroed = options.has_workgroup_initializers();
        let initial = match global.space {
            AddressSpace::Workgroup if is_zeroed => {
                let ty = self.type_in(global.ty, global.space);
                Some(self.declare_typed(Op::ConstantNull, ty, &[]))
            }
            _ => global.initial.map(|initial| self.constant(initial)),
        };
        let operands = [storage_class(global.space) as u32, initial.unwrap_or(0)];
        let id = self.declare_typed(Op::Variable, pointer, &operands[..1 + usize::from(initial.is_some())]);
        if let Some(binding) = global.binding {
            self.decorate_with(id, Decoration::DescriptorSet, binding.group);
            self.decorate_with(id, Decoration::Binding, binding.binding);
        }
        let mut content = global.ty;
        if let Type::BindingArray { element, count } = self.module.store.ty(global.ty) {
            content = element;
            if count == Count::Runtime {
                self.require(Capability::RuntimeDescriptorArray);
            }
        }
        self.decorate_access(id, global, content);
        self.require_16_bit_access(global.space, content);
        if self.debug.is_some() {
            self.describe_global(id, global);
        }
        id
    }

    fn decorate_access(&mut self, id: Id, global: &Global, content: TypeId) {
        let (access, memory) = match (self.module.store.ty(global.pointer), self.module.store.ty(content)) {
            (_, Type::Texture(Texture { class: TextureClass::Storage(_, access), .. })) => (access, Memory::Texture),
            (Type::Pointer { space: AddressSpace::Storage, access, .. }, _) => (access, Memory::Storage),
            _ => return,
        };
        match access {
            Access::Read => return self.decorate(id, Decoration::NonWritable),
            Access::Write => self.decorate(id, Decoration::NonReadable),
            Access::ReadWrite => {}
        }
        self.variables.shared.push((id, memory));
    }

    fn require_16_bit_access(&mut self, space: AddressSpace, content: TypeId) {
        let capability = match space {
            AddressSpace::Storage => Capability::StorageBuffer16BitAccess,
            AddressSpace::Uniform => Capability::UniformAndStorageBuffer16BitAccess,
            AddressSpace::Immediate => Capability::StoragePushConstant16,
            _ => return,
        };
        let store = &self.module.store;
        // The only 16-bit integers in memory are the words of a `buffer`.
        let word = store.part_type(content, 0).and_then(|words| store.part_type(words, 0)?.component());
        if store.is(content, Traits::HAS_F16) || word.is_some_and(|word| word.bits() == 16) {
            self.require(capability);
        }
    }

    /// Only a barrier lets one invocation see or overwrite another's plain writes, so only then must they be coherent.
    pub(crate) fn finish_variables(&mut self) {
        for (id, memory) in std::mem::take(&mut self.variables.shared) {
            if self.variables.has_barrier[memory as usize] {
                self.decorate(id, Decoration::Coherent);
            }
        }
        let count = self.variables.globals.iter().chain(&self.variables.io).filter(|&&id| id != 0).count();
        self.check(Limit::GLOBALS, count);
    }
}
