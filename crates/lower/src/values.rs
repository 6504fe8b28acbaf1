//! Operands, constants and the small constructions that every part of lowering uses.

use shc_base::Symbol;
use shc_ir::alu::Alu;
use shc_ir::{Kind, Source, Value};
use shc_sema::program::{self, Operand};
use shc_types::{Access, AddressSpace, Scalar, Text, Type, TypeId};
use smallvec::SmallVec;

use crate::{Lowering, Slot};

pub(super) type Values = SmallVec<[Value; 8]>;

/// Copying a name up to this long is cheaper than looking for an earlier copy.
const LONGEST_COPIED_NAME: usize = 64;

impl Lowering<'_> {
    #[inline]
    pub(super) fn slot(&self, operand: Operand) -> Slot {
        match operand.source() {
            program::Source::Const(value) => Slot::Value(value.into()),
            program::Source::Node(node) => self.slots[node.index()],
        }
    }

    #[inline]
    pub(super) fn value(&mut self, operand: Operand) -> Value {
        match self.slot(operand) {
            Slot::Value(value) | Slot::Spillable(value, _) => value,
            Slot::Held(place) => self.load(place),
            Slot::Place(_) | Slot::Unset => unreachable!("a checked program uses only values here"),
        }
    }

    #[inline]
    pub(super) fn values(&mut self, operands: &[Operand]) -> Values {
        let mut values = Values::new();
        for &operand in operands {
            values.push(self.value(operand));
        }
        values
    }

    #[inline]
    pub(super) fn type_of(&self, value: Value) -> TypeId {
        match value.source() {
            Source::Const(id) => self.b.store.type_of(id),
            Source::Inst(id) => self.b.body.insts[id].ty,
            Source::Global(id) => self.module.globals[id].pointer,
            Source::Spec(id) => self.b.specs[id].ty,
        }
    }

    pub(super) fn name(&mut self, symbol: Symbol) -> Text {
        let text = self.program.names.text(symbol);
        if text.len() <= LONGEST_COPIED_NAME {
            return self.b.store.add_text(text);
        }
        *self.long_names.entry(symbol).or_insert_with(|| self.b.store.add_text(text))
    }

    #[inline]
    pub(super) fn pointer_type(&mut self, space: AddressSpace, access: Access, pointee: TypeId) -> TypeId {
        self.b.store.intern(Type::Pointer { space, access, pointee })
    }

    /// The type of a part of a composite type.
    #[inline]
    pub(super) fn part_type(&self, whole: TypeId, index: u32) -> TypeId {
        self.b.store.part_type(whole, index).expect("only composites are taken apart")
    }

    #[inline]
    pub(super) fn u32(&mut self, number: u32) -> Value {
        match self.small_numbers.get_mut(number as usize) {
            Some(known) => *known.get_or_insert_with(|| self.b.store.u32(number)),
            None => self.b.store.u32(number),
        }
        .into()
    }

    pub(super) fn f32(&mut self, number: f32) -> Value {
        self.b.store.scalar(Scalar::F32, number.to_bits().into()).into()
    }

    pub(super) fn zero(&mut self, ty: TypeId) -> Value {
        self.b.store.zero(ty).into()
    }

    /// The bits of a constant integer.
    #[inline]
    pub(super) fn known(&self, value: Value) -> Option<u32> {
        self.b.store.integer(value.as_constant()?).map(|number| number as u32)
    }

    /// An operation on unsigned scalars, whose right operand is a number.
    pub(super) fn by_number(&mut self, op: Alu, left: Value, right: u32) -> Value {
        let right = self.u32(right);
        self.b.alu(op, TypeId::U32, &[left, right])
    }

    /// A 32-bit integer or a vector of them, with the signedness of `ty`.
    pub(super) fn reinterpret(&mut self, value: Value, ty: TypeId) -> Value {
        match (self.known(value), ty.component()) {
            _ if self.type_of(value) == ty => value,
            (Some(bits), Some(scalar)) if ty.is_scalar() => self.b.store.scalar(scalar, bits.into()).into(),
            _ => self.b.alu(Alu::Bitcast, ty, &[value]),
        }
    }

    /// A scalar repeated to the size of `shape`, if that is a vector. Anything else stays as it is.
    #[inline]
    pub(super) fn splat(&mut self, value: Value, shape: TypeId) -> Value {
        let ty = self.type_of(value);
        let (true, Some(lanes @ 2..), Some(scalar)) = (ty.is_scalar(), shape.lanes(), ty.component()) else {
            return value;
        };
        let vector = TypeId::vector(lanes, scalar);
        match value.as_constant() {
            Some(constant) => self.b.store.splat(vector, constant).into(),
            None => self.b.push(Kind::Construct, vector, &[value; 4][..lanes.into()]),
        }
    }

    #[inline]
    pub(super) fn extract(&mut self, whole: Value, index: u32) -> Value {
        match whole.as_constant() {
            Some(constant) => self.b.store.part(constant, index).into(),
            None => self.b.builder.push(Kind::Extract(index), self.part_type(self.type_of(whole), index), &[whole]),
        }
    }

    /// The component of a vector at an index that is in range.
    pub(super) fn component(&mut self, vector: Value, index: Value) -> Value {
        let ty = self.part_type(self.type_of(vector), 0);
        match self.known(index) {
            Some(index) => self.extract(vector, index),
            None => self.b.push(Kind::ExtractDynamic, ty, &[vector, index]),
        }
    }

    /// Whether a value is surely the same in all invocations: one computed from constants, uniform buffers and
    /// immediates alone.
    pub(super) fn is_uniform(&self, value: Value) -> bool {
        let (mut pending, mut budget): (Values, _) = (smallvec::smallvec![value], self.cutoffs.uniform_search);
        while let Some(value) = pending.pop() {
            match value.source() {
                Source::Const(_) | Source::Spec(_) => {}
                Source::Global(id) => {
                    if !matches!(self.module.globals[id].space, AddressSpace::Uniform | AddressSpace::Immediate) {
                        return false;
                    }
                }
                Source::Inst(id) => {
                    use Kind::*;
                    let inst = &self.b.body.insts[id];
                    let follows =
                        matches!(inst.kind, Alu(_) | Extract(_) | ExtractDynamic | Shuffle(_) | Access | Load);
                    if !follows || budget == 0 {
                        return false;
                    }
                    budget -= 1;
                    pending.extend_from_slice(self.b.body.args(inst));
                }
            }
        }
        true
    }

    /// A composite whose parts `make` gives, by position.
    pub(super) fn construct(&mut self, ty: TypeId, mut make: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let parts: Values = (0..self.b.store.part_count(ty).unwrap_or(0)).map(|index| make(self, index)).collect();
        self.b.push(Kind::Construct, ty, &parts)
    }

    /// Joins the components of a vector with `op`.
    pub(super) fn reduce(&mut self, op: Alu, ty: TypeId, vector: Value) -> Value {
        let first = self.extract(vector, 0);
        (1..self.type_of(vector).lanes().unwrap_or(1)).fold(first, |total, lane| {
            let next = self.extract(vector, lane.into());
            self.b.alu(op, ty, &[total, next])
        })
    }

    #[inline]
    pub(super) fn marker(&mut self, kind: Kind, args: &[Value]) {
        self.block += 1;
        self.b.effect(kind, args);
    }

    /// Runs `then` only if `condition` holds.
    pub(super) fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        self.marker(Kind::If, &[condition]);
        then(self);
        self.end_then(&[]);
        self.end_else(&[]);
    }

    /// Ends the first block of an `If`, yielding `values` unless it has an exit already.
    pub(super) fn end_then(&mut self, values: &[Value]) {
        if !self.b.is_closed() {
            self.b.effect(Kind::Yield, values);
        }
        self.marker(Kind::Else, &[]);
    }

    pub(super) fn end_else(&mut self, values: &[Value]) {
        if !self.b.is_closed() {
            self.b.effect(Kind::Yield, values);
        }
        self.marker(Kind::End, &[]);
    }
}
