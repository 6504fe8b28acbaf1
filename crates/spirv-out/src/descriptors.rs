//! Indexing binding arrays: NonUniform goes on whatever an index that may vary between invocations selects.
//!
//! An index is known not to vary if it is computed from constants, uniform buffers and immediates alone.

use rspirv::spirv::{Capability, Decoration};
use shc_ir::{Effect, Inst, InstId, Kind, Value};
use shc_types::{AddressSpace, Texture, TextureClass, Type, TypeId};

use crate::Writer;
use crate::words::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Variation {
    Uniform,
    Varying,
    /// A descriptor, or a pointer through one, that was chosen by a varying index.
    NonUniformDescriptor,
}

impl Writer<'_> {
    fn is_handle(&self, ty: TypeId) -> bool {
        matches!(self.module.store.ty(ty), Type::Texture(_) | Type::Sampler { .. })
    }

    /// Starts a function, and says whether it needs tracking.
    pub(crate) fn begin_variation(&mut self) -> bool {
        if !self.variables.has_binding_array {
            return false;
        }
        self.f.variation.clear();
        self.f.variation.resize(self.body().insts.len(), Variation::Varying);
        // A caller may pass any element of any array.
        for (index, param) in self.body().params().iter().enumerate() {
            if self.is_handle(param.ty) {
                self.mark(InstId::new(index));
            }
        }
        true
    }

    fn variation(&self, value: Value) -> Variation {
        value.as_inst().and_then(|id| self.f.variation.get(id.index()).copied()).unwrap_or(Variation::Uniform)
    }

    fn mark(&mut self, inst: InstId) {
        self.f.variation[inst.index()] = Variation::NonUniformDescriptor;
        self.require(Capability::ShaderNonUniform);
        self.decorate(self.f.ids[inst.index()], Decoration::NonUniform);
    }

    pub(crate) fn track_variation(&mut self, id: InstId, inst: &Inst) {
        let args = self.body().args(inst);
        let most = args.iter().map(|&arg| self.variation(arg)).max().unwrap_or(Variation::Varying);
        let is_uniform = match (inst.kind, args) {
            (Kind::Access, &[variable, index, ..]) if self.selects_non_uniformly(variable, index) => {
                return self.mark(id);
            }
            (Kind::Load, _) if most == Variation::NonUniformDescriptor && self.is_handle(inst.ty) => {
                return self.mark(id);
            }
            (Kind::Load, &[pointer]) => matches!(
                self.module.target_of(self.type_of(pointer)),
                Some((AddressSpace::Uniform | AddressSpace::Immediate | AddressSpace::Handle, _))
            ),
            (kind, _) => kind.effect() == Effect::Pure,
        };
        if is_uniform && most == Variation::Uniform {
            self.f.variation[id.index()] = Variation::Uniform;
        }
    }

    /// Also declares the capabilities that indexing a binding array this way needs.
    fn selects_non_uniformly(&mut self, variable: Value, index: Value) -> bool {
        use Capability::*;
        let store = &self.module.store;
        let Some(global) = variable.as_global().map(|global| &self.module.globals[global]) else { return false };
        let (Type::BindingArray { element, .. }, Some(_)) = (store.ty(global.ty), index.as_inst()) else {
            return false;
        };
        let (dynamic, non_uniform) = match (global.space, store.ty(element)) {
            (AddressSpace::Uniform, _) => (UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing),
            (AddressSpace::Storage, _) => (StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing),
            (_, Type::Texture(Texture { class: TextureClass::Storage(..), .. })) => {
                (StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing)
            }
            _ => (SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing),
        };
        let varies = self.variation(index) != Variation::Uniform;
        self.require(dynamic);
        if varies {
            self.require(non_uniform);
        }
        varies
    }

    /// Marks a texture combined with a sampler if either is marked.
    pub(crate) fn combine_variation(&mut self, combined: Id, parts: &[Value]) {
        if parts.iter().any(|&part| self.variation(part) == Variation::NonUniformDescriptor) {
            self.decorate(combined, Decoration::NonUniform);
        }
    }
}
