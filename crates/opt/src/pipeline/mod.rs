//! The order of the passes. After one look at the whole module, each function goes through them once:
//!
//! ```text
//! inline -> simplify -> dead_zeroing -> dead_code -> narrow_loads -> bound_loops
//! ```
//!
//! None recurses or repeats, so the time is in proportion to the code. Callees go first, so that their callers can copy
//! them. A function that stays a call is *deferred* until after its callers, so that it knows what they pass.

use shc_ir::{Body, FunctionId, InstId, Loops, Module, RegionTree};

use crate::analysis::ModuleFacts;
use crate::analysis::call_graph::Inlining;
use crate::analysis::induction::loops_not_plainly_finite;
use crate::passes::dead_code::DeadCode;
use crate::passes::dead_zeroing::DeadZeroing;
use crate::passes::inline::Inliner;
use crate::passes::simplify::Simplifier;
use crate::passes::{bound_loops, narrow_loads};

/// Makes the module smaller and quicker without changing what it does, and then does what [`legalize`] does.
pub fn optimize(module: &mut Module) {
    let mut pipeline = Pipeline::new(module);
    let (mut deferred, early): (Vec<_>, Vec<_>) = (pipeline.module.callees_first.iter())
        .filter(|&&function| pipeline.facts.calls[function].inlining != Inlining::Moved)
        .partition(|&&function| pipeline.facts.calls[function].is_deferred);
    early.into_iter().for_each(|function| pipeline.optimize(function));
    while let Some(function) = deferred.pop() {
        if pipeline.facts.calls[function].is_entry || pipeline.simplifier.arguments.of(function).is_some() {
            pipeline.optimize(function);
        }
    }
    pipeline.facts.calls.unreached(pipeline.module).for_each(|id| pipeline.module.functions[id].body = Body::default());
}

/// Does only what a module needs even when it is not to be optimised: bounding its loops.
pub fn legalize(module: &mut Module) {
    if !module.options.loop_bounding {
        return;
    }
    let (mut tree, mut loops) = (RegionTree::default(), Loops::default());
    for id in module.functions.ids() {
        let function = &module.functions[id];
        tree.compute(&function.body);
        loops.compute(&function.body, &tree);
        let unproved: Vec<_> = loops_not_plainly_finite(&module.store, &function.body, &tree, &loops).collect();
        if !unproved.is_empty() {
            let body = bound_loops::run(&mut module.store, &function.body, &tree, function.result, &unproved);
            debug_check(module, id, &body, "bound_loops");
            module.functions[id].body = body;
        }
    }
}

struct Pipeline<'m> {
    module: &'m mut Module,
    facts: ModuleFacts,
    inliner: Inliner,
    simplifier: Simplifier,
    dead_zeroing: DeadZeroing,
    dead_code: DeadCode,
    /// The regions of the latest body.
    tree: RegionTree,
    /// Its loops that are not known to end.
    unproved_loops: Vec<InstId>,
}

impl<'m> Pipeline<'m> {
    fn new(module: &'m mut Module) -> Self {
        Self {
            facts: ModuleFacts::of(module),
            module,
            inliner: Inliner::default(),
            simplifier: Simplifier::default(),
            dead_zeroing: DeadZeroing::default(),
            dead_code: DeadCode::default(),
            tree: RegionTree::default(),
            unproved_loops: Vec::new(),
        }
    }

    fn optimize(&mut self, function: FunctionId) {
        let mut body = self.inliner.run(self.module, &self.facts, function);
        debug_check(self.module, function, &body, "inline");
        self.tree.compute(&body);
        self.simplify(function, &mut body);
        self.remove_dead_zeroing(function, &mut body);
        self.remove_dead_code(function, &mut body);
        self.narrow_loads(function, &mut body);
        self.bound_loops(function, &mut body);
        self.facts.calls.note_optimized(function, &body, self.dead_code.has_effects, &self.dead_code.callees);
        self.module.functions[function].body = body;
        if self.facts.calls[function].inlining == Inlining::Copied {
            // Otherwise each copy would take time for the instructions that were erased.
            self.module.functions[function].body = self.inliner.copy(self.module, &self.facts, function);
        }
    }

    fn simplify(&mut self, function: FunctionId, body: &mut Body) {
        (*body, self.unproved_loops) = self.simplifier.run(self.module, &self.facts, function, body, &self.tree);
        debug_check(self.module, function, body, "simplify");
        self.tree.compute(body);
    }

    fn remove_dead_zeroing(&mut self, function: FunctionId, body: &mut Body) {
        // A debugger may show a variable at any time.
        if !self.module.options.debug_info {
            let (module, calls, tree) = (&*self.module, &self.facts.calls, &self.tree);
            self.dead_zeroing.of_locals(module, calls, body, tree, &self.simplifier.zeroed_arrays);
            self.dead_zeroing.of_workgroup(module, calls, function, body, tree);
            debug_check(self.module, function, body, "dead_zeroing");
        }
    }

    fn remove_dead_code(&mut self, function: FunctionId, body: &mut Body) {
        self.dead_code.run(body, &self.tree, &self.facts.calls);
        self.unproved_loops.retain(|&start| self.dead_code.uses[start] > 0);
        debug_check(self.module, function, body, "dead_code");
    }

    /// Follows [`Self::remove_dead_code`], whose counts of uses it takes.
    fn narrow_loads(&mut self, function: FunctionId, body: &mut Body) {
        narrow_loads::run(self.module, body, &self.tree, &self.dead_code.extracts, &mut self.dead_code.uses);
        debug_check(self.module, function, body, "narrow_loads");
    }

    fn bound_loops(&mut self, function: FunctionId, body: &mut Body) {
        if self.module.options.loop_bounding && !self.unproved_loops.is_empty() {
            self.tree.compute(body);
            let result = self.module.functions[function].result;
            *body = bound_loops::run(&mut self.module.store, body, &self.tree, result, &self.unproved_loops);
            debug_check(self.module, function, body, "bound_loops");
        }
    }
}

#[inline]
fn debug_check(module: &Module, function: FunctionId, body: &Body, pass: &str) {
    if cfg!(debug_assertions)
        && let Err(fault) = shc_ir::check_body(module, &module.functions[function], body)
    {
        panic!("after {pass}: {fault}");
    }
}

#[cfg(test)]
mod tests;
