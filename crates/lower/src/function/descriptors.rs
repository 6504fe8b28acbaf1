//! Binding arrays: keeping an index among the descriptors that are bound, and asking a buffer of one for its length.

use shc_base::{Diagnostic, Remedy, Span};
use shc_ir::alu::Alu;
use shc_ir::{BindingCount, Kind, Value};
use shc_sema::program::{Node, NodeKind};
use shc_types::{Binding, Count, Type, TypeId};

use super::FunctionLowering;
use super::place::{PlaceId, Step};
use crate::codes;
use crate::module::Task;

/// The search for a descriptor settles this many bits of its index in each of its nested loops.
const DIGIT_BITS: u32 = 4;
/// How many descriptors that search is shaped for if the count is unknown. It finds later ones too, more slowly.
const ASSUMED_DESCRIPTORS: u32 = 4096;

impl FunctionLowering<'_, '_, '_> {
    /// The descriptor at any index, for the `node` that asks for it.
    pub(super) fn descriptor(&mut self, array: PlaceId, index: Value, node: &Node) -> PlaceId {
        if let Type::BindingArray { count: Count::Override(size), .. } = self.code.store().ty(self.places[array].ty) {
            let count = self.module.declared_size(size);
            let index =
                if self.options.bounds_checks { self.clamp_to_length(index, count) } else { self.unchecked(index) };
            return self.element(array, index);
        }
        let index = match (self.descriptor_count(array), self.code.known(index)) {
            (Some(BindingCount::Fixed(count)), Some(number)) if number >= count.get() && self.has_early_index(node) => {
                self.refusal =
                    self.refusal.take().or_else(|| Some(self.past_count(array, number, count.get(), node.span)));
                index
            }
            (Some(BindingCount::Fixed(count)), _) => self.clamp(index, count.get()),
            (None, None) if self.options.bounds_checks => {
                self.refusal = self.refusal.take().or_else(|| Some(self.needs_count(array, node.span)));
                index
            }
            (Some(BindingCount::Unchecked) | None, _) => self.unchecked(index),
        };
        self.element(array, index)
    }

    fn descriptor_count(&self, array: PlaceId) -> Option<BindingCount> {
        match self.code.store().ty(self.places[array].ty) {
            Type::BindingArray { count: Count::Fixed(count), .. } => count.try_into().ok().map(BindingCount::Fixed),
            Type::BindingArray { count: Count::Runtime, .. } => self.options.binding_count(self.declaration(array).0),
            _ => None,
        }
    }

    /// The binding that the source gives to a binding array, and where its name stands.
    fn declaration(&self, array: PlaceId) -> (Binding, Span) {
        let Step::Variable(variable) = self.places[array].step else { unreachable!("nothing holds a binding array") };
        let source = variable.as_global().map(|global| self.module.binding_arrays[&global]);
        source.and_then(|source| Some((source.binding?, source.name.span))).expect("a binding array is a resource")
    }

    /// Whether the index is a const-expression or an override-expression, for which out of range is an error.
    fn has_early_index(&self, node: &Node) -> bool {
        matches!(node.kind, NodeKind::Index { index, .. } if self.module.pipeline.constant(index).is_some())
    }

    #[cold]
    fn past_count(&self, array: PlaceId, index: u32, count: u32, span: Span) -> Diagnostic {
        let message = format!("index {index} is out of range for a binding array that was given {count} descriptors");
        Diagnostic::error(codes::BINDING_COUNT, span, message).label(self.declaration(array).1, "declared here")
    }

    #[cold]
    fn needs_count(&self, array: PlaceId, span: Span) -> Diagnostic {
        let (Binding { group, binding }, declared) = self.declaration(array);
        let message = "this index cannot be kept in range, since the length of the binding array is unknown";
        Diagnostic::error(codes::BINDING_COUNT, span, message)
            .label(declared, "declared without a length")
            .remedy(Remedy::GiveBindingCount { group, binding })
    }

    /// The element count of the runtime-sized array that is this member of a buffer.
    pub(super) fn member_length(&mut self, array: PlaceId, buffer: PlaceId, member: u32) -> Value {
        match self.places[buffer].step {
            Step::Element(_, index) if !self.is_uniform(index) => {
                self.call_helper(Task::Length, array, None, TypeId::U32)
            }
            Step::Element(buffers, index) => {
                let buffers = self.pointer(buffers);
                self.code.push(Kind::ArrayLength(member), TypeId::U32, &[buffers, index])
            }
            _ => {
                let buffer = self.pointer(buffer);
                self.code.push(Kind::ArrayLength(member), TypeId::U32, &[buffer])
            }
        }
    }

    /// The length of an array in a buffer that each invocation chose for itself.
    ///
    /// Asked through a `NonUniform` descriptor, SwiftShader crashes and lavapipe gives all invocations one buffer's
    /// length. So loops count up to the index, a digit at a time, and ask with their counter, which is uniform.
    pub(super) fn search_length(&mut self, array: PlaceId) -> Value {
        let Step::Member(buffer, member) = self.places[array].step else { unreachable!("the array ends a buffer") };
        let Step::Element(buffers, index) = self.places[buffer].step else { unreachable!("the buffer is one of many") };
        let count = match self.descriptor_count(buffers) {
            Some(BindingCount::Fixed(count)) => count.get(),
            Some(BindingCount::Unchecked) | None => ASSUMED_DESCRIPTORS,
        };
        let highest_digit = (count - 1).checked_ilog2().unwrap_or(0) / DIGIT_BITS;
        let (first, buffers) = (self.code.u32(0), self.pointer(buffers));
        let found = self.temporary(TypeId::U32, Some(first));
        self.search_digit(index, first, highest_digit, &|this, uniform_index| {
            let length = this.code.push(Kind::ArrayLength(member), TypeId::U32, &[buffers, uniform_index]);
            this.store(found, length);
        });
        self.load(found)
    }

    /// Counts from `first` in steps of this digit, and runs `visit` once the counters add up to `wanted`.
    fn search_digit(&mut self, wanted: Value, first: Value, digit: u32, visit: &dyn Fn(&mut Self, Value)) {
        let step = self.code.u32(1 << (digit * DIGIT_BITS));
        self.code.open(Kind::Loop, &[first]);
        let start = self.code.push(Kind::Phi(0), TypeId::U32, &[]);
        let ahead = self.code.alu(Alu::ISub, TypeId::U32, &[wanted, start]);
        let is_near = self.code.alu(Alu::ULessThan, TypeId::BOOL, &[ahead, step]);
        self.when(is_near, |this| match digit {
            0 => visit(this, start),
            _ => this.search_digit(wanted, start, digit - 1, visit),
        });
        self.code.next_block(Kind::Continuing, &[]);
        let next = self.code.alu(Alu::IAdd, TypeId::U32, &[start, step]);
        self.code.exit(Kind::BreakIf, &[is_near, next]);
        self.code.close();
    }
}
