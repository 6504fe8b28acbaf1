//! Name resolution and every rule of WGSL: a syntax tree in, a checked [`program::Program`] out.
//!
//! [`check()`] gives the shader-creation verdict: it types each declaration and body, then runs the analyses that
//! need the whole call graph. [`specialize`] gives the pipeline-creation verdict, once for each permutation.
//! For an editor, [`inspect`] checks as `check` does and keeps a [`record::Record`], and [`catalog`] lists the language.
//!
//! This crate is internal to shc: only the `shc` crate has a stable API.

mod analysis;
mod builtins;
pub mod catalog;
mod check;
pub mod codes;

mod filters;
pub mod interface;
mod known_arguments;
pub mod limits;
mod pipeline;
mod predeclared;
pub mod program;
pub mod record;
mod uniformity;

pub use pipeline::{OverrideState, OverrideValue, Pipeline, Request, specialize};

use program::{Program, Rule};
use record::Record;
use shc_base::{Diagnostic, Dialect, Names, Severity};
use shc_consteval::Store;
use shc_frontend::ast::Ast;
use shc_types::Extensions;

#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    pub dialect: Dialect,
    /// Severities that take the place of the module's `diagnostic` directives. `None` is `off`.
    pub filters: Vec<(Rule, Option<Severity>)>,
}

/// Checks a module. On failure, the warnings come with the errors, all in source order.
pub fn check(ast: Ast, options: &CheckOptions) -> Result<(Program, Store), Vec<Diagnostic>> {
    let outcome = check::check(&ast, options, None);
    let check::Outcome { mut program, store, diagnostics, .. } = analyse(outcome, ast.names);
    if has_error(&diagnostics) {
        return Err(diagnostics);
    }
    program.warnings = diagnostics;
    Ok((program, store))
}

/// A module as an editor sees it, valid or not.
#[derive(Debug)]
pub struct Inspection {
    /// With an error among the diagnostics, only its declarations make sense.
    pub program: Program,
    pub store: Store,
    /// Those of [`check()`], in source order.
    pub diagnostics: Vec<Diagnostic>,
    pub record: Record,
    /// What its directives and its dialect turn on.
    pub enabled: Extensions,
}

/// Checks a module, and keeps what was learned about its names and expressions.
pub fn inspect(ast: &Ast, options: &CheckOptions) -> Inspection {
    let outcome = check::check(ast, options, Some(Box::new(Record::new(ast))));
    let check::Outcome { program, store, diagnostics, enabled, record, .. } = analyse(outcome, ast.names.clone());
    Inspection { program, store, diagnostics, enabled, record: *record.expect("the checker gives the record back") }
}

/// Runs the analyses, which need a well-typed program.
fn analyse(mut outcome: check::Outcome, names: Names) -> check::Outcome {
    let check::Outcome { program, store, facts, diagnostics, .. } = &mut outcome;
    program.names = names;
    if !has_error(diagnostics) && !facts.has_syntax_error {
        analysis::run(program, store, facts, diagnostics);
    }
    shc_base::sort_by_position(diagnostics);
    outcome
}

/// Whether an identifier means something in a module that does not declare it, wgpu's names and the drafts' aside.
pub fn is_predeclared(name: &str) -> bool {
    predeclared::lookup(name).is_some_and(|found| Extensions::FAMILIAR.allow(found.extension()))
}

fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}
