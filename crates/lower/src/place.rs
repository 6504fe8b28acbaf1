//! Pointers, as a variable and a path into it. Indices are evaluated and clamped where the source has them, and one
//! access chain is made where memory is used.

use shc_base::arena::Id;
use shc_consteval as consteval;
use shc_ir::alu::Alu;
use shc_ir::{InstId, Kind, Value};
use shc_sema::program::{self, Node, Operand};
use shc_types::{Access, AddressSpace, Count, Traits, Type, TypeId};

use crate::bytes::Bytes;
use crate::values::Values;
use crate::{Lowering, Slot};

pub(super) type PlaceId = Id<Place>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) step: Step,
    /// The type of what is stored there.
    pub(super) ty: TypeId,
    pub(super) space: AddressSpace,
    pub(super) access: Access,
    /// Its access chain, and the block that has it.
    chain: Option<(Value, u32)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Variable(Value),
    Member(PlaceId, u32),
    /// The index is in range.
    Element(PlaceId, Value),
    /// Some bytes of an array of words.
    Bytes(PlaceId, Bytes),
}

impl Lowering<'_> {
    #[inline]
    pub(super) fn place_of(&self, pointer: Operand) -> PlaceId {
        match self.slot(pointer) {
            Slot::Place(place) => place,
            _ => unreachable!("a checked program uses only pointers here"),
        }
    }

    /// The whole of a variable.
    #[inline]
    pub(super) fn root(&mut self, variable: Value) -> PlaceId {
        let Type::Pointer { space, access, pointee: ty } = self.b.store.ty(self.type_of(variable)) else {
            unreachable!("a variable is a pointer")
        };
        self.places.add(Place { step: Step::Variable(variable), ty, space, access, chain: None })
    }

    pub(super) fn temporary(&mut self, ty: TypeId, initial: Option<Value>) -> PlaceId {
        let pointer = self.pointer_type(AddressSpace::Function, Access::ReadWrite, ty);
        let variable = self.b.push(Kind::Var, pointer, initial.as_slice());
        self.root(variable)
    }

    /// A place in the same memory as `other`.
    #[inline]
    pub(super) fn within(&mut self, other: PlaceId, step: Step, ty: TypeId) -> PlaceId {
        self.places.add(Place { step, ty, chain: None, ..self.places[other] })
    }

    #[inline]
    pub(super) fn global_place(&mut self, id: program::GlobalId) -> PlaceId {
        let global = self.globals[id.index()].expect("the pipeline lists the variables that it uses");
        let root = self.root(Value::global(global));
        self.unwrap(root, self.program.globals[id].ty)
    }

    /// Goes from what a variable or descriptor is declared as to the data, which has type `source` in WGSL.
    #[inline]
    fn unwrap(&mut self, mut place: PlaceId, source: TypeId) -> PlaceId {
        if self.places[place].ty == source {
            return place;
        }
        if let Type::Struct(_) = self.b.store.ty(self.places[place].ty) {
            place = self.part(place, 0);
        }
        match self.b.store.ty(source) {
            Type::Buffer(_) | Type::Array { count: Count::Fixed(_), .. } | Type::Struct(_) | Type::Matrix { .. }
                if self.places[place].ty != source =>
            {
                self.all_bytes(place, source)
            }
            _ => place,
        }
    }

    /// A member, or an element whose index is known to be in range.
    #[inline]
    pub(super) fn part(&mut self, whole: PlaceId, index: u32) -> PlaceId {
        let Place { step, ty, .. } = self.places[whole];
        let part = self.part_type(ty, index);
        let step = match (step, self.b.store.ty(ty)) {
            (Step::Bytes(words, bytes), _) => Step::Bytes(words, bytes.plus(self.offset_of(ty, index))),
            (_, Type::Struct(_)) => Step::Member(whole, index),
            _ => Step::Element(whole, self.u32(index)),
        };
        self.within(whole, step, part)
    }

    /// An element whose index is known to be in range.
    pub(super) fn element(&mut self, whole: PlaceId, index: Value) -> PlaceId {
        if let Some(index) = self.known(index) {
            return self.part(whole, index);
        }
        let Place { step, ty, .. } = self.places[whole];
        let step = match step {
            Step::Bytes(words, bytes) => Step::Bytes(words, self.plus_elements(bytes, index, self.offset_of(ty, 1))),
            _ => Step::Element(whole, index),
        };
        self.within(whole, step, self.part_type(ty, 0))
    }

    /// An element at any index.
    pub(super) fn checked_element(&mut self, whole: PlaceId, index: Value) -> PlaceId {
        let Place { step, ty, .. } = self.places[whole];
        let index = match (self.b.store.part_count(ty), self.b.store.ty(ty)) {
            (Some(count), _) => self.clamp(index, count),
            // A view's words are checked one by one, and every binding has room for one element.
            _ if !self.options.bounds_checks || matches!(step, Step::Bytes(..)) || self.known(index) == Some(0) => {
                index
            }
            (_, Type::Array { element, count: Count::Runtime }) if self.device_checks(element) => {
                // SPIR-V reads an index as signed, and refuses a negative constant.
                self.known(index).map_or(index, |number| self.u32(number.min(i32::MAX as u32)))
            }
            _ => {
                let length = self.length(whole);
                let last = self.by_number(Alu::ISub, length, 1);
                let index = self.known(index).map_or(index, |number| self.u32(number));
                self.b.alu(Alu::UMin, TypeId::U32, &[index, last])
            }
        };
        self.element(whole, index)
    }

    /// Whether the device gives WGSL's meaning to an index past the end of a buffer. An atomic there yields an
    /// undefined value, where WGSL promises zero or the buffer's own data.
    fn device_checks(&self, element: TypeId) -> bool {
        self.options.robust_buffer_access2 && !self.b.store.is(element, Traits::HAS_ATOMIC)
    }

    /// An index below `count`. Read as unsigned, a negative one is too large.
    pub(super) fn clamp(&mut self, index: Value, count: u32) -> Value {
        match self.known(index) {
            Some(number) => self.u32(number.min(count - 1)),
            None if count == 1 => self.u32(0),
            None if self.options.bounds_checks => self.by_number(Alu::UMin, index, count - 1),
            None => index,
        }
    }

    /// The element count of an array.
    pub(super) fn length(&mut self, array: PlaceId) -> Value {
        let Place { step, ty, .. } = self.places[array];
        match (self.b.store.ty(ty), step) {
            (Type::Array { count: Count::Fixed(count), .. }, _) => self.u32(count),
            (Type::Array { count: Count::Override(size), .. }, _) => {
                self.module.sizes[size.0 as usize].expect("declaring a variable evaluates its size")
            }
            (_, Step::Bytes(_, bytes)) => self.elements_in(bytes, self.offset_of(ty, 1)),
            (_, Step::Member(buffer, member)) => self.member_length(array, buffer, member),
            _ => unreachable!("a runtime-sized array ends a structure"),
        }
    }

    /// The pointer to a place that is not made of bytes.
    #[inline]
    pub(super) fn pointer(&mut self, id: PlaceId) -> Value {
        match self.places[id] {
            Place { step: Step::Variable(variable), .. } => variable,
            Place { chain: Some((chain, block)), .. } if block == self.block => chain,
            _ => self.access_chain(id),
        }
    }

    fn access_chain(&mut self, id: PlaceId) -> Value {
        let (mut path, mut current) = (Values::new(), id);
        loop {
            let (outer, index) = match self.places[current].step {
                Step::Variable(variable) => break path.push(variable),
                Step::Member(outer, index) => (outer, self.u32(index)),
                Step::Element(outer, index) => (outer, index),
                Step::Bytes(..) => unreachable!("bytes are moved word by word"),
            };
            path.push(index);
            current = outer;
        }
        path.reverse();
        let Place { space, access, ty, .. } = self.places[id];
        let pointer = self.pointer_type(space, access, ty);
        let chain = self.b.push(Kind::Access, pointer, &path);
        self.places[id].chain = Some((chain, self.block));
        chain
    }

    #[inline]
    pub(super) fn member_of(&mut self, base: Slot, index: u32) -> Slot {
        match base {
            Slot::Place(place) => Slot::Place(self.part(place, index)),
            Slot::Held(place) => Slot::Held(self.part(place, index)),
            Slot::Spillable(value, spill) if self.holds_array(self.part_type(self.type_of(value), index)) => {
                let memory = self.spill(value, spill);
                Slot::Held(self.part(memory, index))
            }
            Slot::Value(value) | Slot::Spillable(value, _) => Slot::Value(self.extract(value, index)),
            Slot::Unset => unreachable!("a checked program takes members of values and pointers"),
        }
    }

    /// The `node` that is `base[index]`.
    pub(super) fn element_of(&mut self, base: Operand, index: Operand, node: &Node) -> Slot {
        let (slot, index, source) = (self.slot(base), self.value(index), node.ty);
        let value = match slot {
            Slot::Place(place) => {
                let element = self.any_element(place, index, node);
                let source = self.b.store.pointee(source).unwrap_or(source);
                return Slot::Place(self.unwrap(element, source));
            }
            Slot::Held(place) => return Slot::Held(self.any_element(place, index, node)),
            _ => self.value(base),
        };
        let ty = self.type_of(value);
        let index = self.clamp(index, self.b.store.part_count(ty).unwrap_or(1));
        let constant = value.as_constant();
        let memory = match (self.known(index), constant, slot) {
            (Some(index), ..) => return self.member_of(slot, index),
            (_, Some(constant), _) if matches!(self.b.store.value(constant), consteval::Value::Splat(_)) => {
                return self.member_of(slot, 0);
            }
            _ if ty.is_vector() => return Slot::Value(self.b.push(Kind::ExtractDynamic, source, &[value, index])),
            (_, Some(constant), _) => self.table(constant),
            (.., Slot::Spillable(_, spill)) => self.spill(value, spill),
            _ => self.temporary(ty, Some(value)),
        };
        Slot::Held(self.element(memory, index))
    }

    fn any_element(&mut self, whole: PlaceId, index: Value, node: &Node) -> PlaceId {
        match self.b.store.ty(self.places[whole].ty) {
            Type::BindingArray { .. } => self.descriptor(whole, index, node.span),
            _ => self.checked_element(whole, index),
        }
    }

    /// Puts a value in memory where it was made, so that a loop which indexes it does not copy it each turn.
    fn spill(&mut self, value: Value, spill: InstId) -> PlaceId {
        if self.b.body.insts[spill].kind == Kind::Nop {
            let pointer = self.pointer_type(AddressSpace::Function, Access::ReadWrite, self.type_of(value));
            (self.b.body.insts[spill].kind, self.b.body.insts[spill].ty) = (Kind::Var, pointer);
            self.b.set_args(spill, &[value]);
        }
        self.root(Value::inst(spill))
    }
}
