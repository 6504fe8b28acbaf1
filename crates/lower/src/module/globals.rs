//! Module-scope variables: those of the source, and the private ones that lowering adds.

use shc_base::Diagnostic;
use shc_consteval::{Store, ValueId};
use shc_ir::{Global, GlobalId, Value};
use shc_sema::program;
use shc_types::{Access, AddressSpace, Count, Type, TypeId};

use super::ModuleLowering;
use super::buffers::{self, BufferTypes};
use crate::code::Code;

impl<'a> ModuleLowering<'a> {
    pub(super) fn declare_globals(&mut self, code: &mut Code<'_>) -> Result<(), Diagnostic> {
        let (program, ids, mut buffers) = (self.program, &self.pipeline.globals, BufferTypes::default());
        // Whether a structure can be a Block depends on every buffer, so all contents come first.
        let mut contents = Vec::with_capacity(ids.len());
        for global in ids.iter().map(|&id| &program.globals[id]) {
            let content = self.content_type(code, global, &mut buffers)?;
            if buffers::is_buffer(global.space) {
                self.ir.layouts.add_buffer(code.store(), content);
            }
            contents.push(content);
        }
        self.ir.globals.reserve(ids.len());
        for (&id, content) in ids.iter().zip(contents) {
            let (source, mut ty) = (&program.globals[id], content);
            if buffers::is_buffer(source.space) {
                // SPIRV-Cross declares no type for a Block, so it cannot translate a value that has one.
                let may_be_block = ty == descriptor_type(code.store(), source) && !self.survey.is_value_type(ty);
                ty = buffers.block(code.store_mut(), &mut self.ir.layouts, ty, may_be_block);
            } else if source.space == AddressSpace::Workgroup {
                self.ir.layouts.add_workgroup(code.store(), ty);
            }
            if let Type::BindingArray { count, .. } = code.store().ty(source.ty) {
                self.binding_arrays.insert(self.ir.globals.next_id(), source);
                let count = self.count_of(code, count, 1)?;
                ty = code.store_mut().intern(Type::BindingArray { element: ty, count });
            }
            let global = self.declare_global(code, source, ty);
            self.ir.globals[global].needs_standard_layout = self.options.uniform_buffer_standard_layout
                && source.space == AddressSpace::Uniform
                && !buffers.fits_uniform(code.store(), content);
            self.globals[id] = Some(global);
        }
        Ok(())
    }

    fn declare_global(&mut self, code: &mut Code<'_>, source: &program::Global, ty: TypeId) -> GlobalId {
        let remapped =
            |binding| self.options.remap.iter().find(|pair| pair.0 == binding).map_or(binding, |pair| pair.1);
        let binding = source.binding.map(remapped);
        let initial = match source.init {
            Some(init) => self.pipeline.constant(init.value),
            None => (source.space == AddressSpace::Private).then(|| code.store_mut().zero(ty)),
        };
        let name = self.name(code.store_mut(), source.name.symbol);
        let (pointer, at) = (code.pointer_type(source.space, source.access, ty), source.name.span.start);
        let program::Global { coherent, volatile, .. } = *source;
        self.ir.globals.add(Global {
            binding,
            initial,
            coherent,
            volatile,
            at,
            ..Global::new(name, source.space, ty, pointer)
        })
    }

    /// The type of a variable's data in the IR, or that of one descriptor of a binding array.
    fn content_type(
        &mut self,
        code: &mut Code<'_>,
        global: &program::Global,
        buffers: &mut BufferTypes,
    ) -> Result<TypeId, Diagnostic> {
        let (ty, is_uniform) = (descriptor_type(code.store(), global), global.space == AddressSpace::Uniform);
        let (element, count) = match code.store().ty(ty) {
            Type::Array { element, count: count @ Count::Override(_) } => (element, self.count_of(code, count, 1)?),
            Type::Buffer(size) => {
                let word = buffers::word_type(global, &self.survey);
                (word, self.count_of(code, size, code.store().info(word).size as u32)?)
            }
            _ if is_uniform
                && !self.options.uniform_buffer_standard_layout
                && !buffers.fits_uniform(code.store(), ty) =>
            {
                return Ok(buffers::uniform_words(code.store_mut(), ty));
            }
            _ => return Ok(ty),
        };
        Ok(code.store_mut().intern(Type::Array { element, count }))
    }

    /// A private variable that the source does not have.
    pub(super) fn private(
        &mut self,
        store: &mut Store,
        name: &str,
        ty: TypeId,
        access: Access,
        initial: Option<ValueId>,
    ) -> GlobalId {
        let (name, space) = (store.add_text(name), AddressSpace::Private);
        let pointer = store.intern(Type::Pointer { space, access, pointee: ty });
        self.ir.globals.add(Global { initial, ..Global::new(name, space, ty, pointer) })
    }

    /// A variable that holds a constant, so that it can be indexed at run time.
    pub fn table(&mut self, store: &mut Store, constant: ValueId) -> Value {
        let (known, ty) = (self.tables.get(&constant).copied(), store.type_of(constant));
        let global = known.unwrap_or_else(|| self.private(store, "shc_table", ty, Access::Read, Some(constant)));
        self.tables.insert(constant, global);
        Value::global(global)
    }

    /// The variable in which entry points that shuffle put the subgroup size less one.
    pub fn last_lane(&mut self, store: &mut Store) -> Value {
        let known = self.last_lane;
        let global =
            known.unwrap_or_else(|| self.private(store, "shc_last_lane", TypeId::U32, Access::ReadWrite, None));
        Value::global(*self.last_lane.insert(global))
    }
}

/// The type of a variable in the source, or of one element if it is a binding array.
fn descriptor_type(store: &Store, global: &program::Global) -> TypeId {
    if let Type::BindingArray { element, .. } = store.ty(global.ty) { element } else { global.ty }
}
