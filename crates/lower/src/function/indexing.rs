//! Members and elements of pointers and of values, and the bounds checks on their indices.

use shc_ir::alu::Alu;
use shc_ir::{InstId, Kind, Source, Value};
use shc_sema::program::{Node, Operand};
use shc_types::{Access, AddressSpace, Count, Traits, Type, TypeId};
use smallvec::smallvec;

use super::bytes::offset_of;
use super::place::{Place, PlaceId, Step};
use super::{FunctionLowering, Slot};
use crate::code::Values;

impl FunctionLowering<'_, '_, '_> {
    #[inline]
    pub(super) fn member_of(&mut self, base: Slot, index: u32) -> Slot {
        match base {
            Slot::Place(place) => Slot::Place(self.part(place, index)),
            Slot::Held(place) => Slot::Held(self.part(place, index)),
            Slot::Spillable(value, room) if self.holds_array(self.code.part_type(self.code.type_of(value), index)) => {
                let memory = self.spill(value, room);
                Slot::Held(self.part(memory, index))
            }
            Slot::Value(value) | Slot::Spillable(value, _) => Slot::Value(self.code.extract(value, index)),
            Slot::Unset => unreachable!("a checked program takes members of values and pointers"),
        }
    }

    /// The `node` that is `base[index]`.
    pub(super) fn element_of(&mut self, base: Operand, index: Operand, node: &Node) -> Slot {
        let (slot, index) = (self.slot(base), self.value(index));
        match slot {
            Slot::Place(place) => {
                let element = self.any_element(place, index, node);
                Slot::Place(self.unwrap(element, self.code.store().pointee(node.ty).unwrap_or(node.ty)))
            }
            Slot::Held(place) => Slot::Held(self.any_element(place, index, node)),
            Slot::Value(value) | Slot::Spillable(value, _) => self.element_of_value(slot, value, index),
            Slot::Unset => unreachable!("a checked program indexes values and pointers"),
        }
    }

    /// SPIR-V indexes only vectors as values, so anything else is put in memory.
    fn element_of_value(&mut self, slot: Slot, value: Value, index: Value) -> Slot {
        let (ty, constant) = (self.code.type_of(value), value.as_constant());
        let index = self.clamp(index, self.code.store().part_count(ty).unwrap_or(1));
        let memory = match (self.code.known(index), constant, slot) {
            (Some(index), ..) => return self.member_of(slot, index),
            (_, Some(constant), _) if matches!(self.code.store().value(constant), shc_consteval::Value::Splat(_)) => {
                return self.member_of(slot, 0);
            }
            _ if ty.is_vector() => return Slot::Value(self.code.component(value, index)),
            (_, Some(constant), _) => {
                let table = self.module.table(self.code.store_mut(), constant);
                self.root(table)
            }
            (.., Slot::Spillable(_, room)) => self.spill(value, room),
            _ => self.temporary(ty, Some(value)),
        };
        Slot::Held(self.element(memory, index))
    }

    /// Puts a value in memory where it was made, so that a loop which indexes it does not copy it each turn.
    fn spill(&mut self, value: Value, room: InstId) -> PlaceId {
        let pointer = self.code.pointer_type(AddressSpace::Function, Access::ReadWrite, self.code.type_of(value));
        let variable = self.code.fill(room, Kind::Var, pointer, &[value]);
        self.root(variable)
    }

    fn any_element(&mut self, whole: PlaceId, index: Value, node: &Node) -> PlaceId {
        match self.code.store().ty(self.places[whole].ty) {
            Type::BindingArray { .. } => self.descriptor(whole, index, node),
            _ => self.checked_element(whole, index),
        }
    }

    /// An element of a vector, a matrix or an array, at any index.
    pub(super) fn checked_element(&mut self, whole: PlaceId, index: Value) -> PlaceId {
        let Place { step, ty, .. } = self.places[whole];
        let known = self.code.known(index);
        let index = match (self.code.store().part_count(ty), self.code.store().ty(ty)) {
            (Some(count), _) => self.clamp(index, count),
            // A view's words are checked one by one, and every binding has room for one element.
            _ if !self.options.bounds_checks || matches!(step, Step::Bytes(..)) || known == Some(0) => index,
            (_, Type::Array { element, count: Count::Runtime }) if self.device_checks(element) => self.unchecked(index),
            _ => {
                let length = self.length(whole);
                self.clamp_to_length(index, length)
            }
        };
        self.element(whole, index)
    }

    /// Whether the device gives WGSL's meaning to an index past the end of a buffer. An atomic there yields an
    /// undefined value, where WGSL promises zero or the buffer's own data.
    fn device_checks(&self, element: TypeId) -> bool {
        self.options.robust_buffer_access2 && !self.code.store().is(element, Traits::HAS_ATOMIC)
    }

    /// An index as it is, except that SPIR-V reads it as signed and refuses a negative constant.
    pub(super) fn unchecked(&mut self, index: Value) -> Value {
        self.code.known(index).map_or(index, |number| self.code.u32(number.min(i32::MAX as u32)))
    }

    /// An index below `count`. Read as unsigned, a negative one is too large.
    pub(super) fn clamp(&mut self, index: Value, count: u32) -> Value {
        match self.code.known(index) {
            Some(number) => self.code.u32(number.min(count - 1)),
            None if count == 1 => self.code.u32(0),
            None if self.options.bounds_checks => self.code.by_number(Alu::UMin, index, count - 1),
            None => index,
        }
    }

    pub(super) fn clamp_to_length(&mut self, index: Value, length: Value) -> Value {
        let last = self.code.by_number(Alu::ISub, length, 1);
        let index = self.code.known(index).map_or(index, |number| self.code.u32(number));
        self.code.alu(Alu::UMin, TypeId::U32, &[index, last])
    }

    /// The element count of an array.
    pub(super) fn length(&mut self, array: PlaceId) -> Value {
        let Place { step, ty, .. } = self.places[array];
        match (self.code.store().ty(ty), step) {
            (Type::Array { count: Count::Fixed(count), .. }, _) => self.code.u32(count),
            (Type::Array { count: Count::Override(size), .. }, _) => self.module.declared_size(size),
            (_, Step::Bytes(_, bytes)) => {
                let stride = offset_of(self.code, ty, 1);
                bytes.elements_to_end(self.code, stride)
            }
            (_, Step::Member(buffer, member)) => self.member_length(array, buffer, member),
            (_, Step::Variable(_) | Step::Element(..)) => unreachable!("a runtime-sized array ends a structure"),
        }
    }

    /// Whether an index is surely the same in all invocations: one computed from constants, uniform buffers and
    /// immediates alone.
    pub(super) fn is_uniform(&self, index: Value) -> bool {
        use Kind::{Access, Alu, Extract, ExtractDynamic, Load, Shuffle};
        let (mut pending, mut budget): (Values, _) = (smallvec![index], self.module.cutoffs.uniform_search);
        while let Some(value) = pending.pop() {
            match value.source() {
                Source::Const(_) | Source::Spec(_) => {}
                Source::Global(id) => {
                    if !matches!(self.module.ir.globals[id].space, AddressSpace::Uniform | AddressSpace::Immediate) {
                        return false;
                    }
                }
                Source::Inst(id) => {
                    let inst = &self.code.body().insts[id];
                    if budget == 0
                        || !matches!(inst.kind, Alu(_) | Extract(_) | ExtractDynamic | Shuffle(_) | Access | Load)
                    {
                        return false;
                    }
                    budget -= 1;
                    pending.extend_from_slice(self.code.body().args(inst));
                }
            }
        }
        true
    }
}
