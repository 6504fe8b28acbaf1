//! Calls and parameters. A pointer or a handle is taken apart into its [`Shape`] and the values that are passed, and
//! the callee's instance for that shape puts it together again.

use shc_ir::{InstId, Kind, Value};
use shc_sema::program::{self, Operand};
use shc_types::{AddressSpace, Type, TypeId};

use super::bytes::Bytes;
use super::place::{Place, PlaceId, Step};
use super::{FunctionLowering, Slot};
use crate::code::Values;
use crate::module::{Piece, Shape, Task};

impl FunctionLowering<'_, '_, '_> {
    pub(super) fn call(&mut self, id: program::FunctionId, operands: &[Operand]) -> Value {
        let function = &self.program.functions[id];
        let (mut shape, mut args) = (Shape::new(), Values::new());
        for (&operand, param) in operands.iter().zip(&self.program.nodes[function.params]) {
            let mut place = match self.slot(operand) {
                Slot::Place(place) => place,
                Slot::Held(handle) if self.places[handle].space == AddressSpace::Handle => handle,
                _ => {
                    args.push(self.value(operand));
                    continue;
                }
            };
            let store = self.code.store();
            if let (Type::Buffer(_), Some(seen)) = (store.ty(self.places[place].ty), store.pointee(param.ty)) {
                place = self.narrow(place, seen);
            }
            self.pass(place, &mut shape, &mut args);
            shape.push(Piece::Stop);
        }
        self.call_instance(Task::Source(id), shape, function.result, &args)
    }

    /// Calls one of the functions that lowering makes up to work on a place.
    pub(super) fn call_helper(&mut self, task: Task, place: PlaceId, value: Option<Value>, result: TypeId) -> Value {
        let (mut shape, mut args) = (Shape::new(), Values::new());
        self.pass(place, &mut shape, &mut args);
        args.extend(value);
        self.call_instance(task, shape, result, &args)
    }

    pub(super) fn call_instance(&mut self, task: Task, shape: Shape, result: TypeId, args: &[Value]) -> Value {
        let callee = self.module.instance(self.code.store_mut(), task, shape, result);
        self.code.push(Kind::Call(callee), result, args)
    }

    /// Takes a place apart into its shape and the values that [`Self::receive`] rebuilds it from.
    fn pass(&mut self, place: PlaceId, shape: &mut Shape, args: &mut Values) {
        let Place { step, ty, space, .. } = self.places[place];
        if let Step::Member(outer, _) | Step::Element(outer, _) | Step::Bytes(outer, _) = step {
            self.pass(outer, shape, args);
        }
        shape.push(match step {
            Step::Variable(variable) => match variable.as_global() {
                Some(global) if space != AddressSpace::Private || self.program.has_aliasing => Piece::Global(global),
                _ => match self.program.has_aliasing.then(|| args.iter().position(|&arg| arg == variable)).flatten() {
                    Some(position) => Piece::Again(position as u32),
                    None => {
                        args.push(variable);
                        Piece::Passed(self.type_of_variable(variable))
                    }
                },
            },
            Step::Member(_, index) => Piece::Part(index),
            Step::Element(whole, index) => {
                match (self.code.store().ty(self.places[whole].ty), self.code.known(index)) {
                    // As a parameter, the index would make the module ask for non-uniform indexing.
                    (Type::BindingArray { .. }, Some(index)) => Piece::Part(index),
                    _ => {
                        args.push(self.code.reinterpret(index, TypeId::U32));
                        Piece::Element
                    }
                }
            }
            Step::Bytes(_, bytes) => {
                args.push(bytes.position(self.code, 1));
                args.extend(bytes.end);
                Piece::Bytes { ty, is_view: bytes.end.is_some() }
            }
        });
    }

    /// Makes the parameters for the next pointer of a shape.
    pub(super) fn receive(&mut self, shape: &mut impl Iterator<Item = Piece>) -> PlaceId {
        let number = |this: &mut Self| this.code.push(Kind::Param, TypeId::U32, &[]);
        let variable = match shape.next() {
            Some(Piece::Passed(pointer)) => self.code.push(Kind::Param, pointer, &[]),
            // Parameters are a function's first instructions.
            Some(Piece::Again(position)) => Value::inst(InstId::new(position as usize)),
            Some(Piece::Global(global)) => Value::global(global),
            _ => unreachable!("a shape starts with a variable"),
        };
        let mut place = self.root(variable);
        for piece in shape {
            place = match piece {
                Piece::Part(index) => self.part(place, index),
                Piece::Element => {
                    let index = number(self);
                    self.element(place, index)
                }
                Piece::Bytes { ty, is_view } => {
                    let (variable, end) = (Some(number(self)), is_view.then(|| number(self)));
                    let bytes = match self.code.store().info(ty) {
                        // A buffer's own offset is always zero.
                        info if matches!(info.ty, Type::Buffer(_)) => Bytes::start(end),
                        info => Bytes { fixed: 0, variable, granule: info.align, end },
                    };
                    self.within(place, Step::Bytes(place, bytes), ty)
                }
                Piece::Stop => break,
                Piece::Passed(_) | Piece::Again(_) | Piece::Global(_) => unreachable!("a pointer has one variable"),
            };
        }
        place
    }

    pub(super) fn parameters(&mut self, function: &program::Function, shape: &mut impl Iterator<Item = Piece>) {
        for id in function.params.ids() {
            let ty = self.program.nodes[id].ty;
            self.slots[id] = match self.code.store().ty(ty) {
                Type::Pointer { .. } => Slot::Place(self.receive(shape)),
                ty if ty.is_handle() || matches!(ty, Type::BindingArray { .. }) => Slot::Held(self.receive(shape)),
                _ => Slot::Value(self.code.push(Kind::Param, ty, &[])),
            };
        }
        // Parameters come first in the IR, so room for spilling them is made afterwards.
        for id in function.params.ids() {
            if let Slot::Value(value) = self.slots[id] {
                self.slots[id] = self.result(value, self.program.nodes[id].ty);
            }
        }
    }
}
