//! The pass over a function's nodes.

use shc_base::Symbol;
use shc_base::arena::List;
use shc_ir::{Kind, Local, Ray, Value};
use shc_sema::program::{Node, NodeId, NodeKind, Operand, OverrideId, Phase, Program};
use shc_types::{Access, AddressSpace, Traits, Type, TypeId};

use super::place::Place;
use super::{FunctionLowering, Slot};

/// What came of a node.
pub(super) enum Outcome {
    Value(Value),
    Slot(Slot),
    /// It has no result, and may have ended its block.
    Statement,
    /// The nodes before this one are done with.
    ResumeAt(usize),
}

impl FunctionLowering<'_, '_, '_> {
    pub(super) fn nodes(&mut self, nodes: List<Node>) {
        let (mut next, end) = (nodes.range().start, nodes.range().end);
        while next < end && !self.is_over_budget() {
            let (id, node) = (NodeId::new(next), &self.program.nodes[NodeId::new(next)]);
            self.code.move_to(node.span.start);
            next += 1;
            if node.phase == Phase::Override
                && let Some(value) = self.module.pipeline.constant(Operand::node(id))
            {
                self.slots[id] = Slot::Value(value.into());
                continue;
            }
            match self.node(id, node) {
                Outcome::Value(value) => self.slots[id] = self.result(value, node.ty),
                Outcome::Slot(slot) => self.slots[id] = slot,
                Outcome::Statement if self.code.is_closed() => next = end_of_block(self.program, next, end),
                Outcome::Statement => {}
                Outcome::ResumeAt(later) => next = later,
            }
        }
    }

    #[inline(always)]
    fn node(&mut self, id: NodeId, node: &Node) -> Outcome {
        let operands = &self.program.operands;
        match node.kind {
            NodeKind::Param { index, name } => return Outcome::Slot(self.named(name, self.slots[id], Some(index))),
            NodeKind::Global(global) => return Outcome::Slot(Slot::Place(self.global_place(global))),
            NodeKind::Override(id) => return Outcome::Value(self.override_value(id)),
            NodeKind::Var { name, init } => return Outcome::Slot(self.variable(name, init, node.ty)),
            NodeKind::Let { name, value } => return Outcome::Slot(self.named(name, self.slot(value), None)),
            NodeKind::Load { pointer } => return self.read(pointer, node.ty),
            NodeKind::Member { base, index } => return Outcome::Slot(self.member_of(self.slots[base], index)),
            NodeKind::Index { base, index } => return Outcome::Slot(self.element_of(base, index, node)),
            NodeKind::Swizzle { base, components } => {
                let base = self.value(Operand::node(base));
                return Outcome::Value(self.code.push(Kind::Shuffle(components), node.ty, &[base, base]));
            }
            NodeKind::Op { op, args } => return self.operation(op, node.ty, &operands[args]),
            NodeKind::Call { function, args } => return Outcome::Value(self.call(function, &operands[args])),
            NodeKind::ShortCircuit { continues_if, left, end } => {
                return Outcome::ResumeAt(self.start_short_circuit(id, continues_if, left, end));
            }
            NodeKind::EndShortCircuit { start, right } => return Outcome::Value(self.end_short_circuit(start, right)),

            NodeKind::Store { pointer, value } => {
                let value = self.value(value);
                self.assign(self.place_of(Operand::node(pointer)), value);
            }
            NodeKind::If { condition, .. } => {
                let condition = self.value(condition);
                self.code.open(Kind::If, &[condition]);
            }
            NodeKind::Else => self.code.next_block(Kind::Else, &[]),
            NodeKind::Switch { selector, .. } => {
                let selector = self.value(selector);
                self.code.open(Kind::Switch, &[selector]);
            }
            NodeKind::Case { values, default } => {
                let values = self.values(&operands[values]);
                self.code.next_block(Kind::Case { default }, &values);
            }
            NodeKind::Loop { .. } => {
                self.before_loop(id);
                self.code.open(Kind::Loop, &[]);
            }
            NodeKind::BreakUnless { condition } => {
                let condition = self.value(condition);
                self.code.break_unless(condition);
            }
            NodeKind::Continuing => self.code.next_block(Kind::Continuing, &[]),
            NodeKind::EndLoop { break_if: Some(condition) } if !self.code.is_closed() => {
                let condition = self.value(condition);
                self.code.exit(Kind::BreakIf, &[condition]);
                self.code.close();
            }
            NodeKind::EndIf | NodeKind::EndSwitch | NodeKind::EndLoop { .. } => self.code.close(),
            NodeKind::Break => self.code.exit(Kind::Break, &[]),
            NodeKind::Continue => self.code.exit(Kind::Continue, &[]),
            NodeKind::Return { value } => {
                let value = value.map(|value| self.value(value));
                self.leave(value);
            }
            NodeKind::Print { format, args } => self.print(format, &operands[args]),
            NodeKind::Discard => self.discard(),
            // What it marks follows an exit, and is skipped with the rest of that block.
            NodeKind::Unreachable { .. } => {}
        }
        Outcome::Statement
    }

    #[inline]
    pub(super) fn holds_array(&self, ty: TypeId) -> bool {
        ty.component().is_none() && self.code.store().is(ty, Traits::HAS_ARRAY)
    }

    /// The slot for a new value.
    #[inline]
    pub(super) fn result(&mut self, value: Value, ty: TypeId) -> Slot {
        if self.holds_array(ty) && value.as_inst().is_some() {
            Slot::Spillable(value, self.code.reserve())
        } else {
            Slot::Value(value)
        }
    }

    /// An array that cannot change is not copied, since most uses want one element. A handle is loaded where it is
    /// used, so that it is never a function's parameter.
    #[inline]
    fn read(&mut self, pointer: NodeId, ty: TypeId) -> Outcome {
        let place = self.place_of(Operand::node(pointer));
        let Place { space, access, volatile, .. } = self.places[place];
        if space == AddressSpace::Handle || access == Access::Read && !volatile && self.holds_array(ty) {
            Outcome::Slot(Slot::Held(place))
        } else {
            Outcome::Value(self.load(place))
        }
    }

    fn override_value(&mut self, id: OverrideId) -> Value {
        let value = self.module.overrides[id].expect("the pipeline has the overrides that it uses");
        match value.as_global() {
            Some(_) => self.code.push(Kind::Load, self.program.overrides[id].ty, &[value]),
            None => value,
        }
    }

    fn variable(&mut self, name: Symbol, init: Option<Operand>, pointer: TypeId) -> Slot {
        let ty = self.code.store().pointee(pointer).expect("a variable is a pointer");
        let initial = match (init, self.code.store().ty(ty)) {
            (Some(init), _) => self.value(init),
            (None, opaque @ (Type::RayQuery { .. } | Type::HitObject)) => return self.opaque_variable(opaque, pointer),
            (None, _) => self.code.zero(ty),
        };
        let variable = self.code.push(Kind::Var, pointer, &[initial]);
        if self.options.debug_info {
            self.declare(name, variable, ty, None);
        }
        Slot::Place(self.root(variable))
    }

    fn opaque_variable(&mut self, ty: Type, pointer: TypeId) -> Slot {
        let variable = self.code.push(Kind::Var, pointer, &[]);
        if ty == Type::HitObject {
            self.code.effect(Kind::Ray(Ray::HitRecordEmpty), &[variable]);
        } else {
            self.declare_query(variable);
        }
        Slot::Place(self.root(variable))
    }

    fn print(&mut self, format: Symbol, operands: &[Operand]) {
        let (text, args) = (self.module.name(self.code.store_mut(), format), self.values(operands));
        let format = self.module.ir.formats.add(text);
        self.unless_discarded(|this| this.code.effect(Kind::Print(format), &args));
    }

    /// Shows a `let` or a parameter to the debugger, and passes its slot on.
    #[inline]
    fn named(&mut self, name: Symbol, slot: Slot, param: Option<u32>) -> Slot {
        if self.options.debug_info {
            let value = match slot {
                Slot::Value(value) | Slot::Spillable(value, _) => value,
                Slot::Held(place) if self.places[place].space != AddressSpace::Handle => self.load(place),
                Slot::Held(_) | Slot::Place(_) | Slot::Unset => return slot,
            };
            let ty = self.code.type_of(value);
            if self.code.store().is(ty, Traits::CONSTRUCTIBLE) {
                self.declare(name, value, ty, param);
            }
        }
        slot
    }

    fn declare(&mut self, name: Symbol, value: Value, ty: TypeId, param: Option<u32>) {
        let name = self.module.name(self.code.store_mut(), name);
        let local = self.module.ir.debug.locals.add(Local { name, ty, param });
        self.code.effect(Kind::Declare(local), &[value]);
    }
}

/// The node from `start` on that ends the current block, or else `end`.
fn end_of_block(program: &Program, start: usize, end: usize) -> usize {
    let mut depth = 0u32;
    let ends_block = |index: &usize| match program.nodes[NodeId::new(*index)].kind {
        NodeKind::If { .. } | NodeKind::Switch { .. } | NodeKind::Loop { .. } => {
            depth += 1;
            false
        }
        NodeKind::EndIf | NodeKind::EndSwitch | NodeKind::EndLoop { .. } if depth > 0 => {
            depth -= 1;
            false
        }
        NodeKind::EndIf | NodeKind::EndSwitch | NodeKind::EndLoop { .. } => true,
        NodeKind::Else | NodeKind::Case { .. } | NodeKind::Continuing => depth == 0,
        _ => false,
    };
    (start..end).find(ends_block).unwrap_or(end)
}
