//! `discard`, which leaves a helper invocation that still feeds its neighbours' derivatives.
//!
//! Before Vulkan 1.3, demotion is an optional feature. There the invocation is killed if nothing later could tell
//! the difference. Otherwise it sets a flag, makes no more visible writes, and is killed when it returns.
//!
//! From Vulkan 1.3 on it is demoted. An atomic then yields an undefined value, which could keep a loop spinning, so
//! the flag is set too if one may follow.

use shc_ir::alu::Alu;
use shc_ir::{GlobalId, Kind, Value};
use shc_sema::program::{self, NodeKind, Use};
use shc_types::{Access, TypeId};

use crate::{Lowering, builtins};

#[derive(Debug, Default)]
pub(super) struct Discards {
    flag: Option<GlobalId>,
    /// Which of the program's functions may run after the flag is set. Empty if there is no flag.
    guarded: Vec<bool>,
}

impl Discards {
    pub(super) fn guards(&self, function: program::FunctionId) -> bool {
        self.guarded.get(function.index()) == Some(&true)
    }
}

/// What a function and its callees may do.
#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    discards: bool,
    /// It does something that calls for the flag if a `discard` came before.
    observes: bool,
    needs_flag: bool,
}

impl Summary {
    fn then(&mut self, next: Self) {
        self.needs_flag |= next.needs_flag || self.discards && next.observes;
        self.discards |= next.discards;
        self.observes |= next.observes;
    }
}

impl Lowering<'_> {
    pub(super) fn plan_discards(&mut self) {
        let program = self.program;
        let entries = || self.pipeline.entry_points.iter().map(|&id| &program.entry_points[id]);
        if !entries().any(|entry| self.survey.functions[entry.function].discards) {
            return;
        }
        let mut summaries = vec![Summary::default(); program.functions.len()];
        for &id in &self.pipeline.functions {
            summaries[id.index()] = self.summarize(&program.functions[id], &summaries);
        }
        if !entries().any(|entry| summaries[entry.function.index()].needs_flag) {
            return;
        }
        let mut guarded = vec![false; program.functions.len()];
        entries().for_each(|entry| guarded[entry.function.index()] = summaries[entry.function.index()].discards);
        for &caller in self.pipeline.functions.iter().rev() {
            for used in &program.uses[program.functions[caller].uses] {
                if let Use::Function(callee) = used {
                    guarded[callee.index()] |= guarded[caller.index()];
                }
            }
        }
        let unset = self.b.store.bool(false);
        let flag = self.private("shc_discarded", TypeId::BOOL, Access::ReadWrite, Some(unset));
        self.discards = Discards { flag: Some(flag), guarded };
    }

    fn summarize(&self, function: &program::Function, summaries: &[Summary]) -> Summary {
        let demotes = self.options.target.has_vulkan_1_3();
        let observes = if demotes { builtins::modifies_atomic } else { builtins::sees_helpers };
        // For each open loop: what came before it, and whether its continuing block has begun.
        let (mut summary, mut loops) = (Summary::default(), Vec::<(Summary, bool)>::new());
        for node in &self.program.nodes[function.body] {
            match node.kind {
                NodeKind::Discard => {
                    // SPIR-V lets nothing leave a continuing block.
                    summary.needs_flag |= !demotes && loops.iter().any(|&(_, continuing)| continuing);
                    summary.discards = true;
                }
                NodeKind::Op { op, .. } if observes(op) => {
                    summary.then(Summary { observes: true, ..Summary::default() });
                }
                NodeKind::Call { function, .. } => summary.then(summaries[function.index()]),
                NodeKind::Loop { .. } => loops.push((std::mem::take(&mut summary), false)),
                NodeKind::Continuing => loops.last_mut().into_iter().for_each(|open| open.1 = true),
                NodeKind::EndLoop { .. } => {
                    let turn = std::mem::replace(&mut summary, loops.pop().unwrap_or_default().0);
                    summary.then(turn);
                    summary.then(turn);
                }
                _ => {}
            }
        }
        summary
    }

    pub(super) fn discard(&mut self) {
        if let Some(flag) = self.discards.flag {
            let set = self.b.store.bool(true).into();
            self.b.effect(Kind::Store, &[Value::global(flag), set]);
        }
        if self.options.target.has_vulkan_1_3() {
            self.b.effect(Kind::Demote, &[]);
        } else if self.discards.flag.is_none() {
            self.b.effect(Kind::Kill, &[]);
        }
    }

    /// Whether the invocation has been discarded, if it may have been.
    fn is_discarded(&mut self) -> Option<Value> {
        let flag = self.discards.flag.filter(|_| self.guards_writes)?;
        Some(self.b.push(Kind::Load, TypeId::BOOL, &[Value::global(flag)]))
    }

    fn is_discarded_but_not_demoted(&mut self) -> Option<Value> {
        if self.options.target.has_vulkan_1_3() { None } else { self.is_discarded() }
    }

    pub(super) fn kill_if_discarded(&mut self) {
        if let Some(discarded) = self.is_discarded_but_not_demoted() {
            self.when(discarded, |this| this.b.effect(Kind::Kill, &[]));
        }
    }

    pub(super) fn unless_discarded(&mut self, write: impl FnOnce(&mut Self)) {
        let Some(discarded) = self.is_discarded_but_not_demoted() else { return write(self) };
        let alive = self.b.alu(Alu::LogicalNot, TypeId::BOOL, &[discarded]);
        self.when(alive, write);
    }

    /// The result of `write`, which has type `ty`, or else `otherwise`.
    pub(super) fn unless_discarded_or(
        &mut self,
        ty: TypeId,
        otherwise: Value,
        write: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let Some(discarded) = self.is_discarded() else { return write(self) };
        let results = usize::from(ty != TypeId::VOID);
        self.marker(Kind::If, &[discarded]);
        self.end_then(&[otherwise][..results]);
        let result = write(self);
        self.end_else(&[result][..results]);
        if results == 0 { result } else { self.b.push(Kind::Phi(0), ty, &[]) }
    }
}
