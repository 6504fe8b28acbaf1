//! The types that Vulkan needs buffers to have: a Block around each, and words where WGSL's layout is not allowed.

use rustc_hash::FxHashMap;
use shc_base::arena::SideTable;
use shc_consteval::Store;
use shc_ir::Layouts;
use shc_sema::program;
use shc_types::{Access, AddressSpace, Count, Member, Scalar, Type, TypeId};

use super::survey::Survey;

/// A word of a uniform buffer.
const UNIFORM_WORD: TypeId = TypeId::vector(4, Scalar::U32);
/// Its size, and what the uniform layout rounds the alignment of arrays, matrices and structures up to.
const UNIFORM_ALIGN: u64 = 16;
/// Checking a structure again is cheaper than remembering it, unless it is deeper or has more members than this.
const RECHECKED_DEPTH: u16 = 2;
const RECHECKED_MEMBERS: usize = 32;

pub(super) fn is_buffer(space: AddressSpace) -> bool {
    match space {
        AddressSpace::Uniform | AddressSpace::Storage | AddressSpace::Immediate => true,
        AddressSpace::Function | AddressSpace::Private | AddressSpace::Workgroup | AddressSpace::Handle => false,
        AddressSpace::TaskPayload | AddressSpace::RayPayload | AddressSpace::IncomingRayPayload => false,
    }
}

/// What a `buffer` is an array of. A store of 16 bits must leave the two bytes beside it alone, and a
/// cooperative matrix's stride must be a whole number of words.
pub(super) fn word_type(buffer: &program::Global, survey: &Survey) -> TypeId {
    match (buffer.space, buffer.access) {
        (AddressSpace::Uniform, _) => UNIFORM_WORD,
        (_, access) if survey.tiles_16_bit_arrays || access == Access::ReadWrite && survey.stores_16_bit_views => {
            TypeId::scalar(Scalar::U16)
        }
        _ => TypeId::U32,
    }
}

/// The words that hold a `ty` in a uniform buffer. The host need bind no more than its size, so if that ends within a
/// word, the result is a structure of the whole words and a shorter vector.
pub(super) fn uniform_words(store: &mut Store, ty: TypeId) -> TypeId {
    let size = store.info(ty).size;
    let (count, lanes) = ((size / UNIFORM_ALIGN) as u32, (size % UNIFORM_ALIGN).div_ceil(4) as u8);
    let words = store.intern(Type::Array { element: UNIFORM_WORD, count: Count::Fixed(count.max(1)) });
    if lanes == 0 {
        return words;
    }
    let (tail, align) = (TypeId::vector(lanes, Scalar::U32), UNIFORM_ALIGN as u32);
    let members = [
        Member { name: store.add_text("words"), ty: words, offset: 0 },
        Member { name: store.add_text("tail"), ty: tail, offset: count * align },
    ];
    let name = store.add_text("shc_words");
    store.add_struct(name, &members[usize::from(count == 0)..], align, size.next_multiple_of(UNIFORM_ALIGN))
}

/// Answers that hold for every buffer of a module.
#[derive(Default)]
pub(super) struct BufferTypes {
    fits_uniform: FxHashMap<TypeId, bool>,
    wrappers: SideTable<TypeId, Option<TypeId>>,
}

impl BufferTypes {
    /// Whether WGSL's layout of a type meets Vulkan's rule of extended alignment.
    pub fn fits_uniform(&mut self, store: &Store, ty: TypeId) -> bool {
        let Type::Struct(id) = store.ty(ty) else {
            let repeated = store.part_type(ty, 0).filter(|_| !ty.is_vector());
            return repeated.is_none_or(|part| {
                store.info(part).stride().is_multiple_of(UNIFORM_ALIGN) && self.fits_uniform(store, part)
            });
        };
        if let Some(&known) = self.fits_uniform.get(&ty) {
            return known;
        }
        let mut free = 0;
        let fits = store.members(id).iter().all(|member| {
            let (offset, is_simple) = (u64::from(member.offset), member.ty.lanes().is_some());
            let placed = offset >= free && (is_simple || offset.is_multiple_of(UNIFORM_ALIGN));
            free = if is_simple { 0 } else { (offset + store.info(member.ty).size).next_multiple_of(UNIFORM_ALIGN) };
            placed && self.fits_uniform(store, member.ty)
        });
        if store.info(ty).depth > RECHECKED_DEPTH || store.members(id).len() > RECHECKED_MEMBERS {
            self.fits_uniform.insert(ty, fits);
        }
        fits
    }

    /// A structure that can be a Block: `ty` itself if it may and no other buffer holds it, or else a wrapper.
    pub fn block(&mut self, store: &mut Store, layouts: &mut Layouts, ty: TypeId, may_be_block: bool) -> TypeId {
        let info = *store.info(ty);
        if may_be_block && matches!(info.ty, Type::Struct(_)) && layouts.is_outermost(ty) {
            return ty;
        }
        self.wrappers.grow(store.type_count(), None);
        *self.wrappers[ty].get_or_insert_with(|| {
            let (name, member) = (store.add_text("shc_block"), store.add_text("data"));
            let wrapper = store.add_struct(name, &[Member { name: member, ty, offset: 0 }], info.align, info.size);
            layouts.add_buffer(store, wrapper);
            wrapper
        })
    }
}
