//! Name resolution and every rule of WGSL: a syntax tree in, a checked [`program::Program`] out.
//!
//! [`check()`] gives the shader-creation verdict: it types each declaration and body, then runs the analyses that
//! need the whole call graph. [`specialize`] gives the pipeline-creation verdict, once for each permutation.
//!
//! This crate is internal to shc: only the `shc` crate has a stable API.

mod analysis;
mod builtins;
mod check;
pub mod codes;
mod extensions;
pub mod interface;
mod known_arguments;
pub mod limits;
mod pipeline;
mod predeclared;
pub mod program;
mod uniformity;

pub use pipeline::{OverrideState, Pipeline, Request, specialize};
use program::{Program, Rule};
use shc_base::{Diagnostic, Severity};
use shc_consteval::Store;
use shc_frontend::ast::Ast;

#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    /// Severities that take the place of the module's `diagnostic` directives. `None` is `off`.
    pub filters: Vec<(Rule, Option<Severity>)>,
}

/// Checks a module. On failure, the warnings come with the errors, all in source order.
pub fn check(ast: Ast, options: &CheckOptions) -> Result<(Program, Store), Vec<Diagnostic>> {
    let check::Outcome { mut program, store, facts, mut diagnostics } = check::module(&ast, options);
    program.names = ast.names;
    if !has_error(&diagnostics) {
        analysis::run(&mut program, &store, &facts, &mut diagnostics);
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.map(|span| span.start));
    if has_error(&diagnostics) {
        return Err(diagnostics);
    }
    program.warnings = diagnostics;
    Ok((program, store))
}

/// Whether an identifier means something in a module that does not declare it.
pub fn is_predeclared(name: &str) -> bool {
    predeclared::lookup(name).is_some()
}

fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}
