//! `&&` and `||`, which branch around their right side unless running it does no harm.

use shc_base::arena::List;
use shc_ir::alu::Alu;
use shc_ir::{Gates, Kind, Value};
use shc_sema::program::{Node, NodeId, NodeKind, Operand};
use shc_types::{AddressSpace, Op, Type, TypeId};

use super::{FunctionLowering, Slot};
use crate::recipe::recipe;

impl FunctionLowering<'_, '_, '_> {
    /// Returns the node to go on from. The slot of `start` holds the left value if no branch was opened.
    pub(super) fn start_short_circuit(
        &mut self,
        start: NodeId,
        continues_if: bool,
        left: Operand,
        end: NodeId,
    ) -> usize {
        if let Some(value) = self.module.pipeline.constant(Operand::node(end)) {
            self.slots[end] = Slot::Value(value.into());
            return end.index() + 1;
        }
        let left = self.value(left);
        let right = &self.program.nodes[List::new(start.index() + 1..end.index())];
        let eager = right.len() <= self.module.cutoffs.eager_operand as usize
            && right.iter().all(|node| self.is_harmless(node));
        self.slots[start] = if eager { Slot::Value(left) } else { Slot::Unset };
        if !eager {
            self.code.open(Kind::If, &[left]);
            if !continues_if {
                self.code.yield_and_else(left);
            }
        }
        start.index() + 1
    }

    pub(super) fn end_short_circuit(&mut self, start: NodeId, right: Operand) -> Value {
        let NodeKind::ShortCircuit { continues_if, left, .. } = self.program.nodes[start].kind else {
            unreachable!("a short-circuit operator ends where it started")
        };
        let right = self.value(right);
        if let Slot::Value(left) = self.slots[start] {
            let op = if continues_if { Alu::LogicalAnd } else { Alu::LogicalOr };
            return self.code.alu(op, TypeId::BOOL, &[left, right]);
        }
        if !continues_if {
            return self.code.yield_and_close(right);
        }
        self.code.yield_and_else(right);
        let left = match self.slot(left) {
            Slot::Value(left) => left,
            _ => self.code.bool(false),
        };
        self.code.yield_and_close(left)
    }

    /// Whether running a node that the source would skip is cheap, defined, and free of races.
    fn is_harmless(&self, node: &Node) -> bool {
        match node.kind {
            NodeKind::Load { pointer } => self.can_always_load(pointer),
            NodeKind::Index { index, .. } => self.options.bounds_checks || index.as_constant().is_some(),
            NodeKind::Op { op: Op::Div | Op::Rem, .. } => !self.options.gates.contains(Gates::TRUSTED_DIVISION),
            NodeKind::Op { op: Op::ArrayLength, .. } => self.module.binding_arrays.is_empty(),
            NodeKind::Op { op, .. } => recipe(op).is_arithmetic(),
            NodeKind::Call { .. } => false,
            _ => true,
        }
    }

    /// The left side may be what keeps an unchecked index in range, or away from a descriptor that is not bound.
    fn can_always_load(&self, mut pointer: NodeId) -> bool {
        let may_dangle = match self.code.store().ty(self.program.nodes[pointer].ty) {
            Type::Pointer { space: AddressSpace::Storage | AddressSpace::Workgroup, .. } => return false,
            Type::Pointer { space: AddressSpace::Uniform, .. } if !self.module.binding_arrays.is_empty() => true,
            _ => !self.options.bounds_checks,
        };
        if !may_dangle {
            return true;
        }
        while let NodeKind::Member { base, .. } = self.program.nodes[pointer].kind {
            pointer = base;
        }
        matches!(self.program.nodes[pointer].kind, NodeKind::Var { .. } | NodeKind::Global(_))
    }
}
