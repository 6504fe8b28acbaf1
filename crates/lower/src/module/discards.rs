//! Whether `discard` needs a flag. It leaves a helper invocation, which still feeds its neighbours' derivatives.
//!
//! Before Vulkan 1.3, demotion is an optional feature. There the invocation is killed if nothing later could tell
//! the difference. Otherwise it sets a flag, makes no more visible writes, and is killed when it returns.
//!
//! From Vulkan 1.3 on it is demoted. But every atomic then yields an undefined value, so the flag is used there too if a
//! loop that may spin on one can follow.

use shc_base::arena::SideTable;
use shc_ir::GlobalId;
use shc_sema::program::{Function, FunctionId, NodeKind, Program};
use shc_types::{Access, TypeId};

use super::ModuleLowering;
use crate::code::Code;
use crate::recipe::recipe;

#[derive(Debug)]
pub(crate) struct DiscardFlag {
    pub variable: GlobalId,
    /// The functions that may run after it is set.
    pub guards: SideTable<FunctionId, bool>,
}

/// What a stretch of code and its callees may do.
#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    discards: bool,
    /// It does something that calls for the flag if a `discard` came before.
    observes: bool,
    reads_atomic: bool,
    needs_flag: bool,
}

impl Summary {
    fn then(&mut self, next: Self) {
        self.needs_flag |= next.needs_flag || self.discards && next.observes;
        self.discards |= next.discards;
        self.observes |= next.observes;
        self.reads_atomic |= next.reads_atomic;
    }
}

struct OpenLoop {
    before: Summary,
    in_continuing: bool,
}

impl ModuleLowering<'_> {
    pub(super) fn declare_discard_flag(&mut self, code: &mut Code<'_>) {
        let (program, pipeline) = (self.program, self.pipeline);
        let entries = || pipeline.entry_points.iter().map(|&id| program.entry_points[id].function);
        if !entries().any(|entry| self.survey.functions[entry].discards) {
            return;
        }
        let mut summaries = SideTable::filled(program.functions.len(), Summary::default());
        for &id in &pipeline.functions {
            summaries[id] =
                summarize(program, &program.functions[id], &summaries, self.options.target.has_vulkan_1_3());
        }
        if !entries().any(|entry| summaries[entry].needs_flag) {
            return;
        }
        let mut guards = SideTable::filled(program.functions.len(), false);
        entries().for_each(|entry| guards[entry] = summaries[entry].discards);
        for &caller in pipeline.functions.iter().rev() {
            program.callees(caller).for_each(|callee| guards[callee] |= guards[caller]);
        }
        let unset = code.store_mut().bool(false);
        let variable = self.private(code.store_mut(), "shc_discarded", TypeId::BOOL, Access::ReadWrite, Some(unset));
        self.discard_flag = Some(DiscardFlag { variable, guards });
    }
}

fn summarize(
    program: &Program,
    function: &Function,
    callees: &SideTable<FunctionId, Summary>,
    demotes: bool,
) -> Summary {
    let (mut summary, mut loops) = (Summary::default(), Vec::<OpenLoop>::new());
    for node in &program.nodes[function.body] {
        match node.kind {
            NodeKind::Discard => {
                // SPIR-V lets nothing leave a continuing block, so there it cannot be a kill.
                summary.needs_flag |= !demotes && loops.iter().any(|open| open.in_continuing);
                summary.discards = true;
            }
            NodeKind::Op { op, .. } => summary.then(Summary {
                observes: !demotes && recipe(op).sees_helpers(),
                reads_atomic: recipe(op).reads_atomic(),
                ..Summary::default()
            }),
            NodeKind::Call { function, .. } => summary.then(callees[function]),
            NodeKind::Loop { .. } => {
                loops.push(OpenLoop { before: std::mem::take(&mut summary), in_continuing: false })
            }
            NodeKind::Continuing => loops.last_mut().into_iter().for_each(|open| open.in_continuing = true),
            NodeKind::EndLoop { .. } => {
                let mut turn = std::mem::replace(&mut summary, loops.pop().map(|open| open.before).unwrap_or_default());
                turn.observes |= demotes && turn.reads_atomic;
                // The end of one turn comes before the start of the next.
                summary.then(turn);
                summary.then(turn);
            }
            _ => {}
        }
    }
    summary
}
