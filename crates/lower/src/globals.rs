//! Module-scope variables, and the types that Vulkan needs them to have.

use rustc_hash::FxHashMap;
use shc_base::Diagnostic;
use shc_consteval::ValueId;
use shc_ir::{Global, GlobalId, Value};
use shc_sema::program::{self, NodeKind};
use shc_types::{Access, AddressSpace, Count, Member, Op, Scalar, Traits, Type, TypeId};

use crate::Lowering;
use crate::place::PlaceId;

/// What the uniform layout rounds the alignment of arrays, matrices and structures up to.
const UNIFORM_ALIGN: u64 = 16;

fn is_buffer(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::Uniform | AddressSpace::Storage | AddressSpace::Immediate)
}

/// Answers that hold for every variable of a module.
#[derive(Default)]
struct Memo {
    fits_uniform: FxHashMap<TypeId, bool>,
    views_f16: Option<bool>,
    wrappers: Vec<Option<TypeId>>,
}

impl Lowering<'_> {
    pub(super) fn declare_globals(&mut self) -> Result<(), Diagnostic> {
        let (program, ids, mut memo) = (self.program, &self.pipeline.globals, Memo::default());
        let mut contents = Vec::with_capacity(ids.len());
        for global in ids.iter().map(|&id| &program.globals[id]) {
            let content = self.content_type(global, &mut memo)?;
            if is_buffer(global.space) {
                self.module.layouts.add_buffer(self.b.store, content);
            }
            contents.push(content);
        }
        self.module.globals.reserve(ids.len());
        for (&id, mut ty) in ids.iter().zip(contents) {
            let source = &program.globals[id];
            if is_buffer(source.space) {
                ty = self.block_type(ty, source.ty, &mut memo);
            } else if source.space == AddressSpace::Workgroup {
                self.module.layouts.add_workgroup(self.b.store, ty);
            }
            if let (Type::BindingArray { count, .. }, Some(binding)) = (self.b.store.ty(source.ty), source.binding) {
                self.binding_arrays.insert(self.module.globals.next_id(), (binding, source.name.span));
                let count = self.count_of(count, 1)?;
                ty = self.b.store.intern(Type::BindingArray { element: ty, count });
            }
            self.globals[id.index()] = Some(self.declare_global(source, ty));
        }
        Ok(())
    }

    fn declare_global(&mut self, source: &program::Global, ty: TypeId) -> GlobalId {
        let remapped =
            |binding| self.options.remap.iter().find(|pair| pair.0 == binding).map_or(binding, |pair| pair.1);
        let binding = source.binding.map(remapped);
        let initial = match source.init {
            Some(init) => self.pipeline.constant(init.value),
            None => (source.space == AddressSpace::Private).then(|| self.b.store.zero(ty)),
        };
        let (name, pointer) = (self.name(source.name.symbol), self.pointer_type(source.space, source.access, ty));
        let at = source.name.span.start;
        self.module.globals.add(Global { name, space: source.space, ty, pointer, binding, initial, at })
    }

    /// A private variable that the source does not have.
    pub(super) fn private(&mut self, name: &str, ty: TypeId, access: Access, initial: Option<ValueId>) -> GlobalId {
        let (name, space) = (self.b.store.add_text(name), AddressSpace::Private);
        let pointer = self.pointer_type(space, access, ty);
        self.module.globals.add(Global { name, space, ty, pointer, binding: None, initial, at: 0 })
    }

    /// A constant in memory, where it can be indexed at run time.
    pub(super) fn table(&mut self, constant: ValueId) -> PlaceId {
        let global =
            self.tables.get(&constant).copied().unwrap_or_else(|| {
                self.private("shc_table", self.b.store.type_of(constant), Access::Read, Some(constant))
            });
        self.tables.insert(constant, global);
        self.root(Value::global(global))
    }

    /// The type of a variable's data in the IR, or that of one descriptor of a binding array.
    fn content_type(&mut self, global: &program::Global, memo: &mut Memo) -> Result<TypeId, Diagnostic> {
        let ty = match self.b.store.ty(global.ty) {
            Type::BindingArray { element, .. } => element,
            _ => global.ty,
        };
        let is_uniform = global.space == AddressSpace::Uniform;
        let size = match self.b.store.ty(ty) {
            Type::Array { element, count: count @ Count::Override(_) } => {
                let count = self.count_of(count, 1)?;
                return Ok(self.b.store.intern(Type::Array { element, count }));
            }
            Type::Buffer(size) => size,
            _ if is_uniform && !self.options.uniform_buffer_standard_layout && !self.fits_uniform(ty, memo) => {
                let size = self.b.store.info(ty).size;
                if !size.is_multiple_of(UNIFORM_ALIGN) {
                    return Ok(self.words_with_tail(size));
                }
                Count::Fixed(size as u32)
            }
            _ => return Ok(ty),
        };
        let element = match global.access {
            _ if is_uniform => TypeId::vector(4, Scalar::U32),
            Access::ReadWrite if *memo.views_f16.get_or_insert_with(|| self.views_f16()) => TypeId::scalar(Scalar::U16),
            _ => TypeId::U32,
        };
        let count = self.count_of(size, self.b.store.info(element).size as u32)?;
        Ok(self.b.store.intern(Type::Array { element, count }))
    }

    /// Whole words and then a shorter one, since the host need bind no more than `size` bytes.
    fn words_with_tail(&mut self, size: u64) -> TypeId {
        let (count, lanes) = ((size / UNIFORM_ALIGN) as u32, (size % UNIFORM_ALIGN).div_ceil(4) as u8);
        let store = &mut *self.b.store;
        let words =
            store.intern(Type::Array { element: TypeId::vector(4, Scalar::U32), count: Count::Fixed(count.max(1)) });
        let members = [
            Member { name: store.add_text("words"), ty: words, offset: 0 },
            Member {
                name: store.add_text("tail"),
                ty: TypeId::vector(lanes, Scalar::U32),
                offset: count * UNIFORM_ALIGN as u32,
            },
        ];
        let name = store.add_text("shc_words");
        store.add_struct(
            name,
            &members[usize::from(count == 0)..],
            UNIFORM_ALIGN as u32,
            size.next_multiple_of(UNIFORM_ALIGN),
        )
    }

    /// Whether some view could store an f16, which must leave the two bytes beside it alone.
    fn views_f16(&self) -> bool {
        self.program.nodes.iter().any(|node| {
            matches!(node.kind, NodeKind::Op { op: Op::BufferView | Op::BufferArrayView, .. })
                && matches!(self.b.store.ty(node.ty), Type::Pointer { access: Access::ReadWrite, pointee, .. }
                    if self.b.store.is(pointee, Traits::HAS_F16))
        })
    }

    /// Whether WGSL's layout of a type meets Vulkan's rule of extended alignment.
    fn fits_uniform(&self, ty: TypeId, memo: &mut Memo) -> bool {
        let store = &*self.b.store;
        let id = match store.ty(ty) {
            Type::Matrix { .. } | Type::Array { .. } => {
                let part = self.part_type(ty, 0);
                return store.info(part).stride().is_multiple_of(UNIFORM_ALIGN) && self.fits_uniform(part, memo);
            }
            Type::Struct(id) => id,
            _ => return true,
        };
        if let Some(&known) = memo.fits_uniform.get(&ty) {
            return known;
        }
        let mut free = 0;
        let fits = store.members(id).iter().all(|member| {
            let (offset, is_simple) = (u64::from(member.offset), member.ty.lanes().is_some());
            let placed = offset >= free && (is_simple || offset.is_multiple_of(UNIFORM_ALIGN));
            free = if is_simple { 0 } else { (offset + store.info(member.ty).size).next_multiple_of(UNIFORM_ALIGN) };
            placed && self.fits_uniform(member.ty, memo)
        });
        if store.info(ty).depth > 2 || store.members(id).len() > 32 {
            memo.fits_uniform.insert(ty, fits);
        }
        fits
    }

    /// A structure that can be a Block: the source's own if no other buffer holds it, and no value has its type.
    /// SPIRV-Cross declares no type for a Block, so it cannot translate such a value.
    fn block_type(&mut self, ty: TypeId, source: TypeId, memo: &mut Memo) -> TypeId {
        let info = *self.b.store.info(ty);
        let is_own =
            ty == source || matches!(self.b.store.ty(source), Type::BindingArray { element, .. } if element == ty);
        if matches!(info.ty, Type::Struct(_))
            && is_own
            && self.module.layouts.is_outermost(ty)
            && !self.survey.is_value_type(ty)
        {
            return ty;
        }
        if memo.wrappers.len() <= ty.index() {
            memo.wrappers.resize(self.b.store.type_count(), None);
        }
        *memo.wrappers[ty.index()].get_or_insert_with(|| {
            let (name, member) = (self.b.store.add_text("shc_block"), self.b.store.add_text("data"));
            let wrapper =
                self.b.store.add_struct(name, &[Member { name: member, ty, offset: 0 }], info.align, info.size);
            self.module.layouts.add_buffer(self.b.store, wrapper);
            wrapper
        })
    }
}
