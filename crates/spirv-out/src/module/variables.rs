//! Module-scope variables.

use shc_base::arena::SideTable;
use shc_consteval::Store;
use shc_ir::{Global, GlobalId, Memory};
use shc_types::{Access, AddressSpace, Count, Scalar, Texture, TextureClass, Traits, Type, TypeId};
use spirv::{Decoration, Op, StorageClass};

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
        AddressSpace::TaskPayload | AddressSpace::RayPayload | AddressSpace::IncomingRayPayload => return None,
    };
    store.is(content(store, global), Traits::HAS_16_BITS).then_some(requirement)
}

impl ModuleWriter<'_> {
    #[inline]
    pub(super) fn global(&mut self, global: GlobalId) -> Id {
        self.uses.record(Use::Global(global));
        self.globals[global].get().unwrap_or_else(|| {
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
            Some((Access::ReadWrite | Access::Atomic, _)) | None => {}
        }
        for (is_declared, decoration) in
            [(global.coherent, Decoration::Coherent), (global.volatile, Decoration::Volatile)]
        {
            if is_declared && !self.has_vulkan_memory_model() {
                self.decorate(id, decoration);
            }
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

    /// Only a barrier lets one invocation see or overwrite another's plain writes. So a variable must be coherent only
    /// if some entry point both writes it and has a barrier for its kind of memory. `reached` is what one of them uses.
    pub(super) fn make_coherent(&mut self, reached: &[Use], is_coherent: &mut SideTable<GlobalId, bool>) {
        let mut has_barrier = [false; Memory::ALL.len()];
        for &used in reached {
            if let Use::Barrier(memory) = used {
                has_barrier[memory as usize] = !self.has_vulkan_memory_model();
            }
        }
        for &used in reached {
            if let Use::Write(global) = used
                && let Some((_, memory)) = storage_access(self.store, &self.ir.globals[global])
                && has_barrier[memory as usize]
                && !std::mem::replace(&mut is_coherent[global], true)
            {
                let id = self.global(global);
                self.decorate(id, Decoration::Coherent);
            }
        }
    }

    pub(crate) fn hit_attributes(&mut self) -> Id {
        self.uses.record(Use::HitAttributes);
        self.hit_attributes.get().unwrap_or_else(|| {
            let (class, ty) = (StorageClass::HitObjectAttributeEXT, self.ty(TypeId::vector(2, Scalar::F32)));
            let pointer = self.pointer_to(class, ty);
            let id = self.declare_typed(Op::Variable, pointer, &[class as u32]);
            self.hit_attributes.set(id)
        })
    }

    pub(super) fn check_variable_count(&mut self) {
        let variables = self.globals.values().iter().chain(self.io.values()).chain([&self.hit_attributes]);
        self.check(Limit::GLOBALS, variables.filter(|id| id.get().is_some()).count());
    }
}
