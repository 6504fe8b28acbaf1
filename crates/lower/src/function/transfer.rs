//! Loads and stores, in pieces where SPIR-V cannot do them whole.
//!
//! That is so where memory has another type than its values: for words, and for a workgroup variable whose type a buffer
//! shares. A store is also taken apart if it would otherwise write padding. Long arrays are moved by a loop, and large
//! values by a function, so that the code for each use stays small.

use shc_ir::{Kind, Value};
use shc_types::{AddressSpace, Traits, Type, TypeId};

use super::FunctionLowering;
use super::place::{Place, PlaceId, Step};
use crate::module::Task;

impl FunctionLowering<'_, '_, '_> {
    /// Whether the place's type in memory is not the type of its values.
    #[inline]
    pub(super) fn has_other_form(&self, place: &Place) -> bool {
        matches!(place.step, Step::Bytes(..))
            || place.space == AddressSpace::Workgroup
                && self.options.target.values_keep_layout()
                && self.module.ir.layouts.is_shared_with_workgroup(place.ty)
    }

    #[inline]
    fn is_stored_in_pieces(&self, place: &Place) -> bool {
        self.has_other_form(place)
            || place.space == AddressSpace::Storage && self.code.store().is(place.ty, Traits::HAS_PADDING)
    }

    #[inline]
    pub(super) fn load(&mut self, mut place: PlaceId) -> Value {
        if self.places[place].space == AddressSpace::Immediate {
            place = self.without_varying_index(place);
        }
        let Place { step, ty, space, volatile, .. } = self.places[place];
        if let (AddressSpace::Uniform, Step::Element(vector, index)) = (space, step)
            && self.places[vector].ty.is_vector()
        {
            // Qualcomm's drivers get a load of one component wrong.
            let vector = self.load(vector);
            self.code.component(vector, index)
        } else if !self.has_other_form(&self.places[place]) {
            let pointer = self.pointer(place);
            self.code.push(if volatile { Kind::LoadVolatile } else { Kind::Load }, ty, &[pointer])
        } else if self.code.store().info(ty).size > self.module.cutoffs.inline_transfer.into() {
            self.call_helper(Task::Load, place, None, ty)
        } else {
            self.load_pieces(place)
        }
    }

    /// The same data, in a copy if an index on the way may vary. Drivers read push constants with scalar loads, which
    /// give every invocation one result.
    fn without_varying_index(&mut self, place: PlaceId) -> PlaceId {
        let (whole, index) = match self.places[place].step {
            Step::Variable(_) | Step::Bytes(..) => return place,
            Step::Member(whole, index) => (whole, self.code.u32(index)),
            Step::Element(whole, index) => (whole, index),
        };
        let mut copy = self.without_varying_index(whole);
        if copy == whole {
            if self.is_uniform(index) {
                return place;
            }
            let value = self.load(whole);
            copy = self.temporary(self.places[whole].ty, Some(value));
        }
        self.element(copy, index)
    }

    /// A store of the source, which a discarded invocation must not make visible.
    #[inline]
    pub(super) fn assign(&mut self, place: PlaceId, value: Value) {
        if self.discard_flag.is_some() && self.places[place].space == AddressSpace::Storage {
            self.unless_discarded(|this| this.store(place, value));
        } else {
            self.store(place, value);
        }
    }

    #[inline]
    pub(super) fn store(&mut self, place: PlaceId, value: Value) {
        if !self.is_stored_in_pieces(&self.places[place]) {
            let pointer = self.pointer(place);
            self.code.effect(Kind::Store, &[pointer, value]);
        } else if self.code.store().info(self.places[place].ty).size > self.module.cutoffs.inline_transfer.into() {
            self.call_helper(Task::Store, place, Some(value), TypeId::VOID);
        } else {
            self.store_pieces(place, value);
        }
    }

    /// The element count of an array that is moved by a loop.
    fn long_array(&self, ty: TypeId) -> Option<u32> {
        let is_array = matches!(self.code.store().ty(ty), Type::Array { .. });
        let is_large = self.code.store().info(ty).size > self.module.cutoffs.unrolled_bytes.into();
        self.code
            .store()
            .part_count(ty)
            .filter(|&count| is_array && count > if is_large { 1 } else { self.module.cutoffs.unrolled_elements })
    }

    /// Recurses as deep as the type, which the front end limits.
    pub(super) fn load_pieces(&mut self, place: PlaceId) -> Value {
        let Place { step, ty, .. } = self.places[place];
        if !self.has_other_form(&self.places[place]) {
            return self.load(place);
        }
        match (step, self.long_array(ty)) {
            _ if self.is_over_budget() => self.code.zero(ty),
            (Step::Bytes(words, bytes), _) if ty.lanes().is_some() => self.load_bytes(words, bytes, ty),
            (_, Some(count)) => {
                let (copy, range) = (self.temporary(ty, None), [0, count, 1].map(|number| self.code.u32(number)));
                self.count(range, |this, index| {
                    let (from, to) = (this.element(place, index), this.element(copy, index));
                    let element = this.load_pieces(from);
                    this.store(to, element);
                });
                self.load(copy)
            }
            (_, None) => self.assemble(ty, |this, index| {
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
                let (copy, range) =
                    (self.temporary(ty, Some(value)), [0, count, 1].map(|number| self.code.u32(number)));
                self.count(range, |this, index| {
                    let (from, to) = (this.element(copy, index), this.element(place, index));
                    let element = this.load(from);
                    this.store_pieces(to, element);
                });
            }
            (_, None) => (0..self.code.store().part_count(ty).unwrap_or(0)).for_each(|index| {
                let (to, part) = (self.part(place, index), self.code.extract(value, index));
                self.store_pieces(to, part);
            }),
        }
    }
}
