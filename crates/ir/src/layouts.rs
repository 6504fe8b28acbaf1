//! Which arrays and structures carry an explicit layout.
//!
//! SPIR-V needs offsets and strides on the types of buffers and forbids them in workgroup memory. Where
//! [`Target::values_keep_layout`](crate::Target::values_keep_layout), values have the buffers' types, so workgroup
//! memory needs a second, plain form of each type that holds one; no IR loads or stores that form whole.

use shc_consteval::Store;
use shc_types::{Type, TypeId};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    struct Facts: u8 {
        const IN_BUFFER = 1;
        const NESTED_IN_BUFFER = 1 << 1;
        const IN_WORKGROUP = 1 << 2;
        const HOLDS_BUFFER_TYPE = 1 << 3;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Layouts(Vec<Facts>);

/// The element of an array, or the members of a structure.
fn parts(store: &Store, ty: TypeId) -> impl Iterator<Item = TypeId> {
    let (element, members) = match store.ty(ty) {
        Type::Array { element, .. } => (Some(element), [].as_slice()),
        Type::Struct(id) => (None, store.members(id)),
        _ => (None, [].as_slice()),
    };
    element.into_iter().chain(members.iter().map(|member| member.ty))
}

impl Layouts {
    #[inline]
    fn has(&self, ty: TypeId, facts: Facts) -> bool {
        self.0.get(ty.index()).is_some_and(|known| known.contains(facts))
    }

    /// Records a fact of an array or structure, and says whether it is new.
    fn learn(&mut self, store: &Store, ty: TypeId, facts: Facts) -> bool {
        if self.has(ty, facts) || !matches!(store.ty(ty), Type::Array { .. } | Type::Struct(_)) {
            return false;
        }
        if self.0.len() <= ty.index() {
            self.0.resize(store.type_count(), Facts::empty());
        }
        self.0[ty.index()] |= facts;
        true
    }

    pub fn add_buffer(&mut self, store: &Store, ty: TypeId) {
        if self.learn(store, ty, Facts::IN_BUFFER) {
            for part in parts(store, ty) {
                self.learn(store, part, Facts::NESTED_IN_BUFFER);
                self.add_buffer(store, part);
            }
        }
    }

    /// To be called once every buffer has been added.
    pub fn add_workgroup(&mut self, store: &Store, ty: TypeId) {
        if self.learn(store, ty, Facts::IN_WORKGROUP) {
            parts(store, ty).for_each(|part| self.add_workgroup(store, part));
            if self.is_in_buffer(ty) || parts(store, ty).any(|part| self.is_shared_with_workgroup(part)) {
                self.learn(store, ty, Facts::HOLDS_BUFFER_TYPE);
            }
        }
    }

    #[inline]
    pub fn is_in_buffer(&self, ty: TypeId) -> bool {
        self.has(ty, Facts::IN_BUFFER)
    }

    /// Whether it is a structure of a buffer that no other holds, and so can be a Block.
    #[inline]
    pub fn is_outermost(&self, ty: TypeId) -> bool {
        self.is_in_buffer(ty) && !self.has(ty, Facts::NESTED_IN_BUFFER)
    }

    /// Whether it is in workgroup memory, and it or a part of it is in a buffer too.
    #[inline]
    pub fn is_shared_with_workgroup(&self, ty: TypeId) -> bool {
        self.has(ty, Facts::HOLDS_BUFFER_TYPE)
    }
}
