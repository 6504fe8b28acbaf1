//! Indexing binding arrays: NonUniform goes on whatever an index that may vary between invocations selects.
//!
//! An index is known not to vary if it is computed from constants, uniform buffers and immediates alone.

use shc_base::arena::SideTable;
use shc_ir::{Body, Global, InstId, Kind, Module, Value};
use shc_types::{AddressSpace, Dimension, Texture, TextureClass, Type};
use spirv::Decoration;

use crate::Requirement;
use crate::module::ModuleWriter;
use crate::words::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Variation {
    Uniform,
    Varying,
    /// A descriptor, or a pointer through one, that was chosen by a varying index.
    NonUniformDescriptor,
}

#[derive(Debug, Default)]
pub(super) struct Descriptors {
    /// Found out when the first function begins.
    has_binding_array: Option<bool>,
    /// Empty if the module has no binding array.
    variations: SideTable<InstId, Variation>,
}

impl Descriptors {
    pub(super) fn begin(&mut self, ir: &Module, body: &Body) {
        let is_array = |global: &Global| matches!(ir.store.ty(global.ty), Type::BindingArray { .. });
        if *self.has_binding_array.get_or_insert_with(|| ir.globals.iter().any(is_array)) {
            self.variations.reset(body.insts.len(), Variation::Varying);
        }
    }

    #[inline]
    pub(super) fn is_active(&self) -> bool {
        !self.variations.is_empty()
    }

    fn variation(&self, value: Value) -> Variation {
        value.as_inst().and_then(|id| self.variations.get(id).copied()).unwrap_or(Variation::Uniform)
    }

    /// Follows an instruction that has just been written with the id `result`.
    pub(super) fn track(&mut self, module: &mut ModuleWriter<'_>, body: &Body, id: InstId, result: Id) {
        let (ir, inst) = (module.ir, &body.insts[id]);
        let args = body.args(inst);
        let most = args.iter().map(|&arg| self.variation(arg)).max().unwrap_or(Variation::Varying);
        self.variations[id] = match (inst.kind, args) {
            (Kind::Access, &[variable, index, ..]) if self.selects_non_uniformly(module, variable, index) => {
                Variation::NonUniformDescriptor
            }
            (Kind::Load, &[pointer]) => match ir.target_of(ir.type_of(body, pointer)) {
                Some((AddressSpace::Handle, _)) => most,
                Some((AddressSpace::Uniform | AddressSpace::Immediate, _)) => most.min(Variation::Varying),
                _ => Variation::Varying,
            },
            (kind, _) if kind.is_pure() => most.min(Variation::Varying),
            _ => Variation::Varying,
        };
        if self.variations[id] == Variation::NonUniformDescriptor {
            module.require(Requirement::ShaderNonUniform);
            module.decorate(result, Decoration::NonUniform);
        }
    }

    /// Also records what indexing a binding array this way requires.
    fn selects_non_uniformly(&self, module: &mut ModuleWriter<'_>, variable: Value, index: Value) -> bool {
        let global = variable.as_global().filter(|_| index.as_inst().is_some());
        let Some(global) = global.map(|global| &module.ir.globals[global]) else { return false };
        let Type::BindingArray { element, .. } = module.store.ty(global.ty) else { return false };
        let varies = self.variation(index) != Variation::Uniform;
        if let Some((dynamic, non_uniform)) = indexing(global.space, module.store.ty(element)) {
            module.require(dynamic);
            module.requirements.extend(varies.then_some(non_uniform));
        }
        varies
    }

    /// Marks what is made from descriptors, such as a texture combined with a sampler, if any of them is marked.
    pub(super) fn combine(&self, module: &mut ModuleWriter<'_>, combined: Id, parts: &[Value]) {
        if parts.iter().any(|&part| self.variation(part) == Variation::NonUniformDescriptor) {
            module.decorate(combined, Decoration::NonUniform);
        }
    }
}

/// What a run-time index into a binding array requires, and what one that varies requires as well.
fn indexing(space: AddressSpace, element: Type) -> Option<(Requirement, Requirement)> {
    use Requirement::*;
    Some(match (space, element) {
        (_, Type::AccelerationStructure { .. }) => return None,
        (_, Type::Texture(Texture { dimension: Dimension::Buffer, .. })) => {
            (StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing)
        }
        (AddressSpace::Uniform, _) => (UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing),
        (AddressSpace::Storage, _) => (StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing),
        (_, Type::Texture(Texture { class: TextureClass::Storage(..), .. })) => {
            (StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing)
        }
        (_, Type::Texture(_) | Type::Sampler { .. }) => {
            (SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing)
        }
        (_, other) => unreachable!("no binding array holds {other:?}"),
    })
}
