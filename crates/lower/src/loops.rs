//! Loop bounding: a driver may assume that every loop ends, and drop bounds checks on that basis.

use shc_base::arena::List;
use shc_ir::Kind;
use shc_ir::alu::Alu;
use shc_sema::program::{Node, NodeId, NodeKind, Operand};
use shc_types::{Op, Scalar, TypeId};

use crate::Lowering;
use crate::place::PlaceId;

/// The low and high words of a 64-bit count.
const COUNTER: TypeId = TypeId::vector(2, Scalar::U32);

impl Lowering<'_> {
    /// A new count of turns for the loop at `start`, if it needs one.
    pub(super) fn loop_counter(&mut self, start: NodeId) -> Option<PlaceId> {
        if !self.options.loop_bounding || self.counts_up(start).is_some() {
            return None;
        }
        let zero = self.zero(COUNTER);
        Some(self.temporary(COUNTER, Some(zero)))
    }

    pub(super) fn count_turn(&mut self, counter: PlaceId) {
        let turns = self.load(counter);
        let (low, high, zero) = (self.extract(turns, 0), self.extract(turns, 1), self.u32(0));
        let (both, full) = (self.b.alu(Alu::BitwiseAnd, TypeId::U32, &[low, high]), self.u32(u32::MAX));
        let more = self.b.alu(Alu::INotEqual, TypeId::BOOL, &[both, full]);
        self.break_unless(more);
        let low = self.by_number(Alu::IAdd, low, 1);
        let carries = self.b.alu(Alu::IEqual, TypeId::BOOL, &[low, zero]);
        let carried = self.by_number(Alu::IAdd, high, 1);
        let high = self.b.alu(Alu::Select, TypeId::U32, &[carries, carried, high]);
        let turns = self.b.push(Kind::Construct, COUNTER, &[low, high]);
        self.store(counter, turns);
    }

    /// Recognises `for (..; i < n; i++)` on an integer variable that nothing else in the loop can change. It ends
    /// before `i` wraps, whatever `n` does.
    fn counts_up(&self, start: NodeId) -> Option<()> {
        let program = self.program;
        let kind = |operand: Operand| Some(program.nodes[operand.as_node()?].kind);
        let binary = |operand, wanted| match kind(operand)? {
            NodeKind::Op { op, args } if op == wanted => {
                match (&program.operands[args], kind(program.operands[args][0])?) {
                    (&[_, right], NodeKind::Load { pointer }) => Some((pointer, right)),
                    _ => None,
                }
            }
            _ => None,
        };
        let inside = loop_contents(&program.nodes[List::new(start.index() + 1..program.nodes.len())]);
        let condition = inside.iter().find_map(|node| match node.kind {
            NodeKind::BreakUnless { condition } => Some(Some(condition)),
            NodeKind::Loop { .. } => Some(None),
            _ => None,
        })??;
        let (variable, _) = binary(condition, Op::Lt)?;
        let [earlier @ .., Node { kind: NodeKind::Store { pointer, value }, .. }] = inside else { return None };
        let (added_to, step) = binary(*value, Op::Add)?;
        let update = earlier.iter().rev().take(3).any(|node| matches!(node.kind, NodeKind::Continuing));
        let counts = update && *pointer == variable && added_to == variable;
        let names = |operand: &Operand| operand.as_node() == Some(variable);
        // Only a variable declared just before the loop is sure to have no pointer to it yet.
        let since = &program.nodes[List::new(variable.index()..(start.index() + 1).max(variable.index()))];
        let leaks = |node: &Node| match node.kind {
            NodeKind::Store { pointer, .. } => pointer == variable,
            NodeKind::Let { value, .. } => names(&value),
            NodeKind::Call { args, .. } => program.operands[args].iter().any(names),
            _ => false,
        };
        let is_local = matches!(program.nodes[variable].kind, NodeKind::Var { .. }) && since.len() <= 2;
        (counts && is_local && self.b.store.integer(step.as_constant()?)? == 1 && !earlier.iter().any(leaks))
            .then_some(())
    }
}

/// The start of `nodes`, up to the end of the loop that they are in.
fn loop_contents(nodes: &[Node]) -> &[Node] {
    let mut depth = 1u32;
    let end = nodes.iter().position(|node| {
        depth += u32::from(matches!(node.kind, NodeKind::Loop { .. }));
        depth -= u32::from(matches!(node.kind, NodeKind::EndLoop { .. }));
        depth == 0
    });
    &nodes[..end.unwrap_or(0)]
}
