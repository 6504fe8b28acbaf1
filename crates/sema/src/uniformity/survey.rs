//! A quick scan that spares most functions a graph.

use shc_base::arena::List;
use shc_types::TypeId;

use super::graph::Vertex;
use super::rules::{Memory, memory};
use super::{Analysis, Requirement};
use crate::builtins::{UniformArguments, Uniformity, class, uniformity};
use crate::program::{FunctionId, Node, NodeId, NodeKind};

impl Analysis<'_> {
    /// Notes what a function calls, and says whether it needs a graph. It does not if its requirements are all on
    /// control flow that is plainly that of its start. Then the most severe of them is recorded here.
    pub(super) fn survey(&mut self, function: FunctionId) -> bool {
        let program = self.program;
        let body = program.functions[function].body.range();
        let first_callee = self.callees.len();
        let (mut depth, mut has_returned, mut needs_graph) = (0u32, false, false);
        let mut strongest: Option<Requirement> = None;
        // How many nodes and callees precede the end of the top-level statement with the latest requirement.
        let (mut end, mut is_end_open) = ((body.start, first_callee), false);
        let mut next = body.start;
        while next < body.end {
            let call = NodeId::new(next);
            let node = &program.nodes[call];
            next += 1;
            let (severity, cause, has_arguments) = match node.kind {
                NodeKind::Op { op, .. } if uniformity(op) != Uniformity::None => {
                    self.uses_subgroups |= matches!(uniformity(op), Uniformity::Subgroup | Uniformity::Matrix);
                    let Some(severity) = self.severity(op, node.span) else { continue };
                    (severity, None, class(op).uniform_arguments != UniformArguments::None)
                }
                NodeKind::Call { function: callee, .. } => {
                    self.callees.add(callee);
                    let demands = self.summaries[callee].demands;
                    let Some(first) = demands.ids().next() else { continue };
                    (self.requirements[self.demands[first].requirement].severity, Some(first), demands.len() > 1)
                }
                NodeKind::If { .. }
                | NodeKind::Switch { .. }
                | NodeKind::Loop { .. }
                | NodeKind::ShortCircuit { .. } => {
                    depth += 1;
                    continue;
                }
                NodeKind::EndIf | NodeKind::EndSwitch | NodeKind::EndLoop { .. } | NodeKind::EndShortCircuit { .. } => {
                    depth -= 1;
                    if depth == 0 && is_end_open {
                        (end, is_end_open) = ((next, self.callees.len()), false);
                    }
                    continue;
                }
                NodeKind::Return { .. } => {
                    has_returned = true;
                    continue;
                }
                NodeKind::Unreachable { until } => {
                    next = until.index();
                    continue;
                }
                _ => continue,
            };
            needs_graph |= depth > 0 || has_returned || has_arguments;
            (end, is_end_open) = ((next, self.callees.len()), depth > 0);
            if strongest.is_none_or(|strongest| severity > strongest.severity) {
                strongest = Some(Requirement { vertex: Vertex::UNIFORM, severity, call, argument: None, cause });
            }
        }
        let summary = &mut self.summaries[function];
        // Nothing calls an entry point, so what follows its last requirement cannot matter.
        let (last_node, last_callee) = if summary.entry.is_some() { end } else { (body.end, self.callees.len()) };
        (summary.body, summary.callees) = (List::new(body.start..last_node), List::new(first_callee..last_callee));
        let declared = &program.functions[function];
        let is_local = |param: &Node| memory(self.store, param.ty) == Some(Memory::Local);
        if declared.result == TypeId::VOID && !program.nodes[declared.params].iter().any(is_local) {
            summary.effects = Some(List::EMPTY);
        }
        self.requirements.extend(strongest.filter(|_| !needs_graph && summary.entry.is_none()));
        needs_graph
    }
}
