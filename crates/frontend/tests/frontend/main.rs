//! The parser and the linker, tested on the trees and errors that they give.

mod dialect;
mod errors;
mod limits;
mod literals;
mod print;
mod queries;
mod recovery;
mod syntax;
mod wesl;
mod wesl_suite;

use shc_base::Diagnostic;
use shc_frontend::parse;

/// Each error as `code at text: message`.
fn describe(source: &str, errors: &[Diagnostic]) -> Vec<String> {
    let text = |error: &Diagnostic| error.span.map_or("", |span| &source[span.start as usize..span.end as usize]);
    errors.iter().map(|error| format!("{} at {}: {}", error.code.0, text(error), error.message)).collect()
}

#[track_caller]
fn errors(source: &str) -> Vec<String> {
    describe(source, &parse(source).err().unwrap_or_else(|| panic!("accepted: {source}")))
}

/// Asserts how each error's description starts, and that there are no others.
#[track_caller]
fn assert_starts(actual: &[String], expected: &[&str]) {
    let matches = actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, e)| a.starts_with(e));
    assert!(matches, "expected {expected:#?}, got {actual:#?}");
}

#[track_caller]
fn assert_errors(source: &str, expected: &[&str]) {
    assert_starts(&errors(source), expected);
}

fn in_function(body: &str) -> String {
    format!("fn f() {{ {body} }}")
}
