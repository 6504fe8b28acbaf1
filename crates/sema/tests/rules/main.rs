//! Each family of WGSL's rules, on the smallest modules that show it. A case is one line of source.

mod analyses;
mod declarations;
mod dialect;
mod drafts;
mod expressions;
mod interface;
mod limits;
mod mesh;
mod numbers;
mod pipeline;
mod rays;
mod record;
mod statements;
mod swizzles;

use shc_base::{Diagnostic, Dialect};
use shc_frontend::ast::Ast;
use shc_sema::{CheckOptions, check};

fn parse(source: &str) -> Ast {
    parse_as(source, Dialect::Wgsl)
}

fn parse_as(source: &str, dialect: Dialect) -> Ast {
    shc_frontend::Parsed::new(source, dialect).into_result().unwrap_or_else(|errors| panic!("{source}: {errors:?}"))
}

/// The errors of a module, or the warnings of a valid one.
fn diagnose(source: &str, options: &CheckOptions) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    check(parse_as(source, options.dialect), options).map(|(program, _)| program.warnings)
}

/// Checks each line of `table`, which reads `source => verdict`, with the source put in place of the `$` in `frame`.
/// The verdict is `ok`, the code of the only error, or `warning` and the code of the only warning. A colon and a part
/// of the message may follow a code.
#[track_caller]
fn verdicts_with(options: &CheckOptions, frame: &str, table: &str) {
    let mut wrong = Vec::new();
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (source, verdict) = line.rsplit_once(" => ").expect("a case has a verdict");
        let (code, words) = verdict.split_once(": ").unwrap_or((verdict, ""));
        let is_it = |found: &Diagnostic, code| found.code.0 == code && found.message.contains(words);
        let outcome = diagnose(&frame.replace('$', source), options);
        let is_right = match (outcome.as_deref().map_err(Vec::as_slice), code.strip_prefix("warning ")) {
            (Ok([]), _) => code == "ok",
            (Ok([only]), Some(code)) => is_it(only, code),
            (Err([only]), None) => is_it(only, code),
            _ => false,
        };
        if !is_right {
            let (Ok(found) | Err(found)) = outcome;
            let found: Vec<_> =
                found.iter().map(|it| format!("{:?} {}: {}", it.severity, it.code.0, it.message)).collect();
            wrong.push(format!("{line}\n    but got {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
fn verdicts(frame: &str, table: &str) {
    verdicts_with(&CheckOptions::default(), frame, table);
}

fn wgpu() -> CheckOptions {
    CheckOptions { dialect: Dialect::Wgpu, ..CheckOptions::default() }
}

#[track_caller]
fn wgpu_verdicts(frame: &str, table: &str) {
    verdicts_with(&wgpu(), frame, table);
}
