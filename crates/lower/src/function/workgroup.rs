//! Zeroing a task shader's payload, and workgroup memory unless the device is trusted to do that by an initializer.
//!
//! Each variable is cut into pieces that one store can clear. The invocations share out the elements of the arrays
//! around a piece, and pieces with as many elements share a loop.

use shc_base::Sort;
use shc_ir::alu::Alu;
use shc_ir::{Atomic, Kind, Memory, Value};
use shc_types::{AddressSpace, BuiltinValue, Stage, Traits, Type, TypeId};
use smallvec::SmallVec;

use super::FunctionLowering;
use super::place::PlaceId;
use crate::module::Entry;

#[derive(Clone, Debug)]
struct Piece {
    variable: PlaceId,
    /// A member's index, or nothing for every element of an array.
    path: SmallVec<[Option<u32>; 4]>,
    /// The product of the lengths of the arrays on the path, without one that is a specialization constant.
    count: u32,
    symbolic: Option<Value>,
}

impl FunctionLowering<'_, '_, '_> {
    pub(super) fn zero_workgroup_memory(&mut self, entry: Entry) {
        if !self.options.zero_workgroup_memory {
            return;
        }
        let invocations = self.known_invocations(entry);
        let mut pieces = Vec::new();
        let source = &self.program.entry_points[entry.source];
        for &id in &self.program.global_lists[source.globals] {
            let is_zeroed = match self.program.globals[id].space {
                AddressSpace::Workgroup => !self.options.has_workgroup_initializers(),
                space => space == AddressSpace::TaskPayload && source.stage == Stage::Task,
            };
            if let Some(global) = self.module.globals[id].filter(|_| is_zeroed) {
                let variable = self.root(Value::global(global));
                let whole = Piece { variable, path: SmallVec::new(), count: 1, symbolic: None };
                self.cut(whole, variable, invocations.unwrap_or(u32::MAX), &mut pieces);
            }
        }
        if pieces.is_empty() {
            return;
        }
        pieces.order_by(|piece| (piece.symbolic, piece.count));
        let first = self.builtin_input(entry, BuiltinValue::LocalInvocationIndex, TypeId::U32);
        let step = self.invocations(entry);
        for group in pieces.chunk_by(|one, other| (one.symbolic, one.count) == (other.symbolic, other.count)) {
            let Piece { count, symbolic, .. } = group[0];
            let clear = |this: &mut Self, index| group.iter().for_each(|piece| this.clear(piece, index));
            let limit = match symbolic {
                Some(length) => self.code.by_number(Alu::IMul, length, count),
                None => self.code.u32(count),
            };
            match invocations.filter(|_| symbolic.is_none()) {
                Some(invocations) if count == invocations => clear(self, first),
                Some(invocations) if count < invocations => {
                    let has_work = self.code.alu(Alu::ULessThan, TypeId::BOOL, &[first, limit]);
                    self.when(has_work, |this| clear(this, first));
                }
                _ => self.count([first, limit, step], clear),
            }
        }
        self.code.effect(Kind::Barrier(Memory::Workgroup), &[]);
    }

    fn known_invocations(&mut self, entry: Entry) -> Option<u32> {
        let size = self.record(entry).workgroup_size;
        size.iter().try_fold(1u32, |total, &extent| Some(total.saturating_mul(self.code.known(extent)?)))
    }

    /// How many invocations a workgroup has.
    pub(super) fn invocations(&mut self, entry: Entry) -> Value {
        if let Some(count) = self.known_invocations(entry) {
            return self.code.u32(count);
        }
        let [x, y, z] = self.record(entry).workgroup_size;
        let area = self.code.alu(Alu::IMul, TypeId::U32, &[x, y]);
        self.code.alu(Alu::IMul, TypeId::U32, &[area, z])
    }

    /// Cuts up `piece`, of which `first` is the first instance.
    fn cut(&mut self, mut piece: Piece, first: PlaceId, invocations: u32, pieces: &mut Vec<Piece>) {
        let place = self.places[first];
        let info = *self.code.store().info(place.ty);
        let is_small = info.size <= self.module.cutoffs.zeroed_piece.into() && piece.count >= invocations;
        let is_whole = info.traits.contains(Traits::CONSTRUCTIBLE)
            && (is_small || !info.traits.contains(Traits::HAS_ARRAY))
            && !self.has_other_form(&place);
        self.module.instances.spent += 1 + piece.path.len();
        match info.ty {
            _ if self.is_over_budget() => {}
            Type::Struct(id) if !is_whole => (0..self.code.store().members(id).len() as u32).for_each(|index| {
                let (mut member, first) = (piece.clone(), self.part(first, index));
                member.path.push(Some(index));
                self.cut(member, first, invocations, pieces);
            }),
            Type::Array { .. } if !is_whole => {
                let (length, first) = (self.length(first), self.part(first, 0));
                match self.code.known(length) {
                    Some(length) => piece.count = piece.count.saturating_mul(length),
                    None => piece.symbolic = Some(length),
                }
                piece.path.push(None);
                self.cut(piece, first, invocations, pieces);
            }
            _ => pieces.push(piece),
        }
    }

    /// Clears the instance of `piece` that has this position among all of them.
    fn clear(&mut self, piece: &Piece, position: Value) {
        let (mut place, mut inner, mut is_outermost) = (piece.variable, piece.count, true);
        for &step in &piece.path {
            if let Some(member) = step {
                place = self.part(place, member);
                continue;
            }
            let length = self.code.store().part_count(self.places[place].ty).unwrap_or(1);
            inner = (inner / length).max(1);
            let mut index = if inner == 1 { position } else { self.code.by_number(Alu::UDiv, position, inner) };
            if !std::mem::take(&mut is_outermost) {
                index = self.code.by_number(Alu::UMod, index, length);
            }
            place = self.element(place, index);
        }
        if let Type::Atomic(scalar) = self.code.store().ty(self.places[place].ty) {
            let zero = self.code.zero(TypeId::scalar(scalar));
            self.atomic(Atomic::Store, TypeId::VOID, place, &[zero]);
        } else {
            let zero = self.code.zero(self.places[place].ty);
            self.store(place, zero);
        }
    }
}
