//! The pass over a function's nodes, and its control flow.

use shc_base::Symbol;
use shc_base::arena::List;
use shc_ir::alu::Alu;
use shc_ir::{Kind, Local, Value};
use shc_sema::program::{Node, NodeId, NodeKind, Operand, Phase};
use shc_types::{Access, AddressSpace, Op, Traits, TypeId};

use crate::place::Place;
use crate::{Lowering, Slot};

/// An open `if`, `switch` or loop of the source.
#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    /// Its latest marker.
    marker: Kind,
    /// The positions of the regions that a `break` and a `continue` inside it refer to.
    breaks: Option<usize>,
    continues: Option<usize>,
    end_is_reached: bool,
    continuing_is_reached: bool,
}

impl Lowering<'_> {
    pub(super) fn nodes(&mut self, nodes: List<Node>) {
        let (mut index, end) = (nodes.range().start, nodes.range().end);
        while index < end && !self.is_over_budget() {
            let (id, node) = (NodeId::new(index), &self.program.nodes[NodeId::new(index)]);
            self.b.at = node.span.start;
            index += 1;
            if node.phase == Phase::Override
                && let Some(value) = self.pipeline.constant(Operand::node(id))
            {
                self.slots[id.index()] = Slot::Value(value.into());
            } else if let NodeKind::ShortCircuit { continues_if, left, end } = node.kind {
                index = self.start_short_circuit(id, continues_if, left, end);
            } else if let Some(slot) = self.expression(id, node) {
                self.slots[id.index()] = slot;
            } else {
                self.statement(node);
                if self.b.is_closed() {
                    index = self.skip_dead(index, end);
                }
            }
        }
    }

    /// The node from `index` on that ends the current block.
    fn skip_dead(&self, index: usize, end: usize) -> usize {
        let mut depth = 0u32;
        let ends_block = |index: &usize| match self.program.nodes[NodeId::new(*index)].kind {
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
        (index..end).find(ends_block).unwrap_or(end)
    }

    /// Lowers a node that cannot end its block, or gives nothing for any other.
    #[inline]
    fn expression(&mut self, id: NodeId, node: &Node) -> Option<Slot> {
        let value = match node.kind {
            NodeKind::Param { index, name } => return Some(self.named(name, self.slots[id.index()], Some(index))),
            NodeKind::Global(global) => return Some(Slot::Place(self.global_place(global))),
            NodeKind::Var { name, init } => return Some(self.variable(name, init, node.ty)),
            NodeKind::Let { name, value } => return Some(self.named(name, self.slot(value), None)),
            NodeKind::Member { base, index } => return Some(self.member_of(self.slots[base.index()], index)),
            NodeKind::Index { base, index } => return Some(self.element_of(base, index, node)),
            NodeKind::Store { pointer, value } => {
                let value = self.value(value);
                self.assign(self.place_of(Operand::node(pointer)), value);
                return Some(Slot::Unset);
            }
            NodeKind::Op { op: op @ (Op::BufferView | Op::BufferArrayView), args } => {
                return Some(Slot::Place(self.view(op, &self.program.operands[args], node.ty)));
            }
            NodeKind::Override(id) => self.override_value(id),
            NodeKind::Load { pointer } => {
                let place = self.place_of(Operand::node(pointer));
                // An array that cannot change is not copied, since most uses want one element. A handle is loaded
                // where it is used, so that it is never a function's parameter.
                let Place { space, access, .. } = self.places[place];
                if space == AddressSpace::Handle || access == Access::Read && self.holds_array(node.ty) {
                    return Some(Slot::Held(place));
                }
                self.load(place)
            }
            NodeKind::Swizzle { base, components } => {
                let base = self.value(Operand::node(base));
                self.b.push(Kind::Shuffle(components), node.ty, &[base, base])
            }
            NodeKind::Op { op, args } => match self.operation(op, node.ty, &self.program.operands[args]) {
                Some(value) => value,
                None => return Some(Slot::Unset),
            },
            NodeKind::Call { function, args } => self.call(function, &self.program.operands[args]),
            NodeKind::EndShortCircuit { start, right } => self.end_short_circuit(start, right),
            _ => return None,
        };
        Some(self.result(value, node.ty))
    }

    #[inline]
    pub(super) fn holds_array(&self, ty: TypeId) -> bool {
        ty.component().is_none() && self.b.store.is(ty, Traits::HAS_ARRAY)
    }

    /// The slot for a new value.
    #[inline]
    pub(super) fn result(&mut self, value: Value, ty: TypeId) -> Slot {
        if !self.holds_array(ty) || value.as_inst().is_none() {
            return Slot::Value(value);
        }
        let spill = self.b.body.insts.next_id();
        self.b.effect(Kind::Nop, &[]);
        Slot::Spillable(value, spill)
    }

    fn variable(&mut self, name: Symbol, init: Option<Operand>, pointer: TypeId) -> Slot {
        let ty = self.b.store.pointee(pointer).expect("a variable is a pointer");
        let initial = match init {
            Some(init) => self.value(init),
            None => self.zero(ty),
        };
        let variable = self.b.push(Kind::Var, pointer, &[initial]);
        if self.options.debug_info {
            self.declare(name, variable, ty, None);
        }
        Slot::Place(self.root(variable))
    }

    #[inline]
    fn named(&mut self, name: Symbol, slot: Slot, param: Option<u32>) -> Slot {
        if self.options.debug_info {
            let value = match slot {
                Slot::Value(value) | Slot::Spillable(value, _) => value,
                Slot::Held(place) if self.places[place].space != AddressSpace::Handle => self.load(place),
                Slot::Held(_) | Slot::Place(_) | Slot::Unset => return slot,
            };
            let ty = self.type_of(value);
            if self.b.store.is(ty, Traits::CONSTRUCTIBLE) {
                self.declare(name, value, ty, param);
            }
        }
        slot
    }

    fn declare(&mut self, name: Symbol, value: Value, ty: TypeId, param: Option<u32>) {
        let name = self.name(name);
        let local = self.module.debug.locals.add(Local { name, ty, param });
        self.b.effect(Kind::Declare(local), &[value]);
    }

    fn statement(&mut self, node: &Node) {
        match node.kind {
            NodeKind::If { condition: operand, .. } | NodeKind::Switch { selector: operand, .. } => {
                let value = self.value(operand);
                self.open(if matches!(node.kind, NodeKind::If { .. }) { Kind::If } else { Kind::Switch }, &[value]);
            }
            NodeKind::Else => self.next_block(Kind::Else, &[]),
            NodeKind::Case { values, default } => {
                let values = self.values(&self.program.operands[values]);
                self.next_block(Kind::Case { default }, &values);
            }
            NodeKind::Loop { .. } => self.open(Kind::Loop, &[]),
            NodeKind::BreakUnless { condition } => {
                let condition = self.value(condition);
                self.break_unless(condition);
            }
            NodeKind::Continuing => {
                self.next_block(Kind::Continuing, &[]);
                if !self.region().continuing_is_reached {
                    self.b.effect(Kind::Repeat, &[]);
                }
            }
            NodeKind::EndLoop { break_if: Some(condition) } if !self.b.is_closed() => {
                let condition = self.value(condition);
                self.b.effect(Kind::BreakIf, &[condition]);
                self.region().end_is_reached = true;
                self.close();
            }
            NodeKind::EndIf | NodeKind::EndSwitch | NodeKind::EndLoop { .. } => self.close(),
            NodeKind::Break => self.exit(Kind::Break),
            NodeKind::Continue => self.exit(Kind::Continue),
            NodeKind::Return { value } => {
                let value = value.map(|value| self.value(value));
                self.leave(value);
            }
            NodeKind::Discard => self.discard(),
            _ => {}
        }
    }

    fn region(&mut self) -> &mut Region {
        self.regions.last_mut().expect("a checked program's markers nest")
    }

    fn open(&mut self, marker: Kind, args: &[Value]) {
        self.marker(marker, args);
        let (this, outer) = (Some(self.regions.len()), self.regions.last());
        let breaks = if marker == Kind::If { outer.and_then(|outer| outer.breaks) } else { this };
        let continues = if marker == Kind::Loop { this } else { outer.and_then(|outer| outer.continues) };
        self.regions.push(Region { marker, breaks, continues, end_is_reached: false, continuing_is_reached: false });
    }

    /// Gives the current block the exit of falling off its end, if it has none, and starts the region's next.
    fn next_block(&mut self, marker: Kind, args: &[Value]) {
        if !self.b.is_closed() {
            match self.region().marker {
                Kind::If | Kind::Else => self.exit(Kind::Yield),
                Kind::Case { .. } => self.exit(Kind::Break),
                Kind::Loop => self.exit(Kind::Continue),
                Kind::Continuing => self.b.effect(Kind::Repeat, &[]),
                _ => {}
            }
        }
        self.marker(marker, args);
        self.region().marker = marker;
    }

    fn close(&mut self) {
        if self.region().marker == Kind::If {
            self.next_block(Kind::Else, &[]);
        }
        self.next_block(Kind::End, &[]);
        if self.regions.pop().is_some_and(|region| !region.end_is_reached) {
            self.b.effect(Kind::Unreachable, &[]);
        }
    }

    fn exit(&mut self, kind: Kind) {
        let target = match kind {
            Kind::Break => self.region().breaks,
            Kind::Continue => self.region().continues,
            _ => self.regions.len().checked_sub(1),
        };
        if let Some(region) = target.map(|target| &mut self.regions[target]) {
            region.continuing_is_reached |= kind == Kind::Continue;
            region.end_is_reached |= kind != Kind::Continue;
        }
        self.b.effect(kind, &[]);
    }

    pub(super) fn break_unless(&mut self, condition: Value) {
        self.marker(Kind::If, &[condition]);
        self.end_then(&[]);
        self.exit(Kind::Break);
        self.marker(Kind::End, &[]);
    }

    /// Runs `body` for each u32 from `first` up to, but without, `limit`.
    pub(super) fn count(&mut self, [first, limit, step]: [Value; 3], body: impl FnOnce(&mut Self, Value)) {
        self.open(Kind::Loop, &[first]);
        let index = self.b.push(Kind::Phi(0), TypeId::U32, &[]);
        let more = self.b.alu(Alu::ULessThan, TypeId::BOOL, &[index, limit]);
        self.break_unless(more);
        body(self, index);
        self.next_block(Kind::Continuing, &[]);
        let next = self.b.alu(Alu::IAdd, TypeId::U32, &[index, step]);
        self.b.effect(Kind::Repeat, &[next]);
        self.close();
    }

    pub(super) fn leave(&mut self, value: Option<Value>) {
        match self.entry {
            Some((entry, _)) => self.leave_entry(entry, value),
            None => self.b.effect(Kind::Return, value.as_slice()),
        }
    }
}
