//! The rules that need every function's body and the call graph.

mod aliasing;
mod call_graph;
mod stages;

use shc_base::arena::SideTable;
use shc_base::{Diagnostic, Dialect, MAX_DIAGNOSTICS, Span, quote};
use shc_consteval::Store;
use shc_frontend::ast::Ident;
use shc_types::Stages;

use crate::codes;
use crate::program::{FunctionId, Node, NodeKind, Program, Rule};

/// What the checker noticed on its way, so that an analysis with nothing to find is skipped.
#[derive(Debug, Default)]
pub struct Facts {
    /// The stages that have all of a function's own builtin calls and statements.
    pub stages: SideTable<FunctionId, Stages>,
    pub has_pointer_parameters: bool,
    pub needs_uniformity: bool,
    /// The tree has a hole where the parser found an error, so the program is incomplete.
    pub has_syntax_error: bool,
}

/// Completes a well-typed program with its call order and its entry points' variables, and checks it.
pub fn run(program: &mut Program, store: &Store, facts: &Facts, diagnostics: &mut Vec<Diagnostic>) {
    match call_graph::callees_first(program) {
        Ok(order) => program.callees_first = order,
        Err(cycle) => return diagnostics.push(*cycle),
    }
    let mut errors = Errors(Vec::new());
    stages::check(program, store, &facts.stages, &mut errors);
    if facts.has_pointer_parameters {
        program.has_aliasing = aliasing::check(program, store, diagnostics);
    }
    diagnostics.append(&mut errors.0);
    if facts.needs_uniformity {
        let mut found = crate::uniformity::analyze(program, store);
        // Where a filter has turned the rule off, or the list is full, no warning tells of one. Nor does the analysis
        // follow a write through an alias.
        program.has_divergent_barrier = program.dialect == Dialect::Wgpu
            && (program.has_aliasing
                || found.len() >= MAX_DIAGNOSTICS
                || found.iter().any(|warning| warning.code == codes::BARRIER_UNIFORMITY)
                || program
                    .filters
                    .iter()
                    .any(|filter| filter.rule == Rule::BarrierUniformity && filter.severity.is_none()));
        diagnostics.append(&mut found);
    }
}

/// Keeps no more errors than are shown, and builds no more either.
struct Errors(Vec<Diagnostic>);

impl Errors {
    #[cold]
    fn add(&mut self, error: impl FnOnce() -> Diagnostic) {
        if self.0.len() < MAX_DIAGNOSTICS {
            self.0.push(error());
        }
    }
}

fn name(program: &Program, name: Ident) -> String {
    quote(program.names.text(name.symbol))
}

/// Where `function` first has a node that `is_sought`.
fn find(program: &Program, function: FunctionId, is_sought: impl Fn(&Node) -> bool) -> Option<&Node> {
    program.nodes[program.functions[function].body].iter().find(|node| is_sought(node))
}

/// Where `caller` first calls `callee`.
fn call_site(program: &Program, caller: FunctionId, callee: FunctionId) -> Span {
    let found =
        find(program, caller, |node| matches!(node.kind, NodeKind::Call { function, .. } if function == callee));
    found.map_or(program.functions[caller].name.span, |node| node.span)
}

/// Labels the first few calls along `path`, in which each function calls the next.
fn label_calls(program: &Program, error: Diagnostic, path: &[FunctionId]) -> Diagnostic {
    const SHOWN: usize = 8;
    path.windows(2).take(SHOWN).fold(error, |error, pair| {
        let [caller, callee] = [pair[0], pair[1]].map(|function| name(program, program.functions[function].name));
        error.label(call_site(program, pair[0], pair[1]), format!("{caller} calls {callee} here"))
    })
}
