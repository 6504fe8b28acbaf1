//! Module-scope variables.

use rspirv::spirv::{Decoration, Op};
use shc_consteval::Store;
use shc_ir::{Global, GlobalId, Memory};
use shc_types::{Access, AddressSpace, Count, Texture, TextureClass, Traits, Type, TypeId};

use super::{ModuleWriter, Use, storage_class};
use crate::words::Id;
use crate::{Limit, Requirement, debug};

/// The type behind one descriptor.
fn content(store: &Store, global: &Global) -> TypeId {
    if let Type::BindingArray { element, .. } = store.ty(global.ty) { element } else { global.ty }
}

/// The access mode of a storage buffer or storage texture, and the kind of barrier that orders it.
fn storage_access(store: &Store, global: &Global) -> Option<(Access, Memory)> {
    match (store.ty(global.pointer), store.ty(content(store, global))) {
        (_, Type::Texture(Texture { class: TextureClass::Storage(_, access), .. })) => Some((access, Memory::Texture)),
        (Type::Pointer { space: AddressSpace::Storage, access, .. }, _) => Some((access, Memory::Storage)),
        _ => None,
    }
}

fn sixteen_bit_access(store: &Store, global: &Global) -> Option<Requirement> {
    let requirement = match global.space {
        AddressSpace::Storage => Requirement::StorageBuffer16BitAccess,
        AddressSpace::Uniform => Requirement::UniformAndStorageBuffer16BitAccess,
        AddressSpace::Immediate => Requirement::StoragePushConstant16,
        AddressSpace::Function | AddressSpace::Private | AddressSpace::Workgroup | AddressSpace::Handle => return None,
    };
    let content = content(store, global);
    // The only 16-bit integers in memory are the words of a `buffer`.
    let word = store.part_type(content, 0).and_then(|words| store.part_type(words, 0)?.component());
    (store.is(content, Traits::HAS_F16) || word.is_some_and(|word| word.bits() == 16)).then_some(requirement)
}

impl ModuleWriter<'_> {
    #[inline]
    pub(super) fn global(&mut self, global: GlobalId) -> Id {
        self.uses.record(Use::Global(global));
        self.globals[global].get().unwrap_or_else(|| {
            self.declared_globals.push(global);
            let id = self.declare_global(&self.ir.globals[global]);
            self.globals[global].set(id)
        })
    }

    fn declare_global(&mut self, global: &Global) -> Id {
        let (pointer, class) = (self.ty(global.pointer), storage_class(global.space) as u32);
        let id = match self.initializer(global) {
            Some(initializer) => self.declare_typed(Op::Variable, pointer, &[class, initializer]),
            None => self.declare_typed(Op::Variable, pointer, &[class]),
        };
        if let Some(binding) = global.binding {
            self.decorate_with(id, Decoration::DescriptorSet, binding.group);
            self.decorate_with(id, Decoration::Binding, binding.binding);
        }
        match storage_access(self.store, global) {
            Some((Access::Read, _)) => self.decorate(id, Decoration::NonWritable),
            Some((Access::Write, _)) => self.decorate(id, Decoration::NonReadable),
            Some((Access::ReadWrite, _)) | None => {}
        }
        if let Type::BindingArray { count: Count::Runtime, .. } = self.store.ty(global.ty) {
            self.require(Requirement::RuntimeDescriptorArray);
        }
        self.requirements.extend(sixteen_bit_access(self.store, global));
        self.requirements.extend(global.needs_standard_layout.then_some(Requirement::StandardLayout));
        self.name(id, global.name);
        debug::with(self, |describer| describer.global(id, global));
        id
    }

    fn initializer(&mut self, global: &Global) -> Option<Id> {
        if global.space != AddressSpace::Workgroup || !self.ir.options.has_workgroup_initializers() {
            return global.initial.map(|initial| self.constant(initial));
        }
        self.require(Requirement::WorkgroupInitializer);
        let ty = self.type_in(global.ty, global.space);
        Some(self.declare_typed(Op::ConstantNull, ty, &[]))
    }

    /// Only a barrier lets one invocation see or overwrite another's plain writes, so only then must they be coherent.
    pub(super) fn finish_variables(&mut self) {
        for index in 0..self.declared_globals.len() {
            let global = self.declared_globals[index];
            if let Some((access, memory)) = storage_access(self.store, &self.ir.globals[global])
                && access != Access::Read
                && self.uses.has_barrier[memory as usize]
            {
                let id = self.globals[global].get().expect("it is declared");
                self.decorate(id, Decoration::Coherent);
            }
        }
        let io = self.io.values().iter().filter(|id| id.get().is_some()).count();
        self.check(Limit::GLOBALS, self.declared_globals.len() + io);
    }
}
