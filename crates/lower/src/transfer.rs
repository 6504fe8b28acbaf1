//! Loads and stores, in pieces where SPIR-V cannot do them whole.

use shc_ir::{Kind, Value};
use shc_types::{AddressSpace, Traits, Type, TypeId};

use crate::Lowering;
use crate::calls::Task;
use crate::place::{Place, PlaceId, Step};

/// Longer arrays are moved by a loop.
const LONGEST_UNROLLED: u32 = 4;
/// So are larger ones, or the code for arrays of short arrays would multiply at each level.
const LARGEST_UNROLLED: u64 = 1024;
/// Larger values that must be moved in pieces are moved by a function, so that each use stays small.
const LARGEST_INLINE: u64 = 64;

impl Lowering<'_> {
    /// Whether the place's type in memory is not the type of its values.
    #[inline]
    pub(super) fn has_other_form(&self, place: &Place) -> bool {
        matches!(place.step, Step::Bytes(..))
            || place.space == AddressSpace::Workgroup
                && self.options.target.values_keep_layout()
                && self.module.layouts.is_shared_with_workgroup(place.ty)
    }

    #[inline]
    fn is_stored_in_pieces(&self, place: &Place) -> bool {
        self.has_other_form(place)
            || place.space == AddressSpace::Storage && self.b.store.is(place.ty, Traits::HAS_PADDING)
    }

    #[inline]
    pub(super) fn load(&mut self, place: PlaceId) -> Value {
        let ty = self.places[place].ty;
        if !self.has_other_form(&self.places[place]) {
            let pointer = self.pointer(place);
            self.b.push(Kind::Load, ty, &[pointer])
        } else if self.b.store.info(ty).size > LARGEST_INLINE {
            self.call_transfer(Task::Load, place, None)
        } else {
            self.load_pieces(place)
        }
    }

    /// A store of the source, which a discarded invocation must not make visible.
    #[inline]
    pub(super) fn assign(&mut self, place: PlaceId, value: Value) {
        if self.guards_writes && self.places[place].space == AddressSpace::Storage {
            self.unless_discarded(|this| this.store(place, value));
        } else {
            self.store(place, value);
        }
    }

    #[inline]
    pub(super) fn store(&mut self, place: PlaceId, value: Value) {
        if !self.is_stored_in_pieces(&self.places[place]) {
            let pointer = self.pointer(place);
            self.b.effect(Kind::Store, &[pointer, value]);
        } else if self.b.store.info(self.places[place].ty).size > LARGEST_INLINE {
            self.call_transfer(Task::Store, place, Some(value));
        } else {
            self.store_pieces(place, value);
        }
    }

    /// The element count of an array that is moved by a loop.
    fn long_array(&self, ty: TypeId) -> Option<u32> {
        let is_array = matches!(self.b.store.ty(ty), Type::Array { .. });
        let is_large = self.b.store.info(ty).size > LARGEST_UNROLLED;
        self.b.store.part_count(ty).filter(|&count| is_array && count > if is_large { 1 } else { LONGEST_UNROLLED })
    }

    /// Recurses as deep as the type, which the front end limits.
    pub(super) fn load_pieces(&mut self, place: PlaceId) -> Value {
        let Place { step, ty, .. } = self.places[place];
        if !self.has_other_form(&self.places[place]) {
            return self.load(place);
        }
        match (step, self.long_array(ty)) {
            _ if self.is_over_budget() => self.zero(ty),
            (Step::Bytes(words, bytes), _) if ty.lanes().is_some() => self.load_bytes(words, bytes, ty),
            (_, Some(count)) => {
                let (copy, range) = (self.temporary(ty, None), [0, count, 1].map(|number| self.u32(number)));
                self.count(range, |this, index| {
                    let (from, to) = (this.element(place, index), this.element(copy, index));
                    let element = this.load_pieces(from);
                    this.store(to, element);
                });
                self.load(copy)
            }
            (_, None) => self.construct(ty, |this, index| {
                let part = this.part(place, index);
                this.load_pieces(part)
            }),
        }
    }

    pub(super) fn store_pieces(&mut self, place: PlaceId, value: Value) {
        let Place { step, ty, .. } = self.places[place];
        if !self.is_stored_in_pieces(&self.places[place]) {
            return self.store(place, value);
        }
        match (step, self.long_array(ty)) {
            _ if self.is_over_budget() => {}
            (Step::Bytes(words, bytes), _) if ty.lanes().is_some() => self.store_bytes(words, bytes, value),
            (_, Some(count)) => {
                let (copy, range) = (self.temporary(ty, Some(value)), [0, count, 1].map(|number| self.u32(number)));
                self.count(range, |this, index| {
                    let (from, to) = (this.element(copy, index), this.element(place, index));
                    let element = this.load(from);
                    this.store_pieces(to, element);
                });
            }
            (_, None) => (0..self.b.store.part_count(ty).unwrap_or(0)).for_each(|index| {
                let (to, part) = (self.part(place, index), self.extract(value, index));
                self.store_pieces(to, part);
            }),
        }
    }
}
