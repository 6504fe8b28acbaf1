//! Type checking, which turns the syntax tree into the checked program.
//!
//! `module` checks the declarations and function signatures, each after those that it mentions. Bodies need nothing of
//! one another, so `function` then takes them in any order. Both hand their expressions and types to the `typer`, which
//! holds the program so far.
//!
//! After an error the statement or declaration is dropped and the name that it declares is poisoned, so later errors
//! are independent ones: in `let a = 1 + true; let b = a.x;` only the sum is reported.

/// Reports an error through a [`Typer`] and returns from the function.
macro_rules! bail {
    ($typer:expr, $code:ident, $span:expr, $($message:tt)+) => {
        return Err($typer.report.fail($crate::codes::$code, $span, format_args!($($message)+)))
    };
}

mod function;
mod hints;
pub mod module;
mod report;
mod scope;
mod type_rules;
mod typed;
pub mod typer;

use shc_base::{Diagnostic, Sort};
use shc_consteval::Store;
use shc_frontend::ast::Ast;
use shc_types::Extensions;

use self::function::check_body;
use self::module::check_declarations;
use self::typer::Typer;
use crate::CheckOptions;
use crate::analysis::Facts;
use crate::program::{Program, Rule};
use crate::record::Record;

pub struct Outcome {
    /// Without its names, which stay in the syntax tree until that is dropped.
    pub program: Program,
    pub store: Store,
    pub facts: Facts,
    pub enabled: Extensions,
    pub diagnostics: Vec<Diagnostic>,
    pub record: Option<Box<Record>>,
}

/// `record` is filled in, if there is one.
pub fn check(ast: &Ast, options: &CheckOptions, record: Option<Box<Record>>) -> Outcome {
    let mut typer = Typer::new(ast, options.dialect, record);
    check_declarations(&mut typer, options);
    for function in typer.program.functions.ids() {
        check_body(&mut typer, function);
    }
    let Typer { mut program, store, facts, mut report, enabled, record, .. } = typer;
    report.leniencies.extend(ast.leniencies.iter().map(|warning| (Rule::CPrecedence, warning.clone())));
    report.filter_leniencies(&program);
    let functions = &program.functions;
    program.entry_points.order_by(|entry| functions[entry.function].span.start);
    Outcome { program, store, facts, enabled, diagnostics: report.diagnostics, record }
}
