//! The lints: things that WGSL allows but that are probably mistakes. `docs/lints.md` shows each.
//!
//! They speak only of the document itself, never of what it imports. Those about names and statements read every
//! branch of its conditions, so that they hold under any flags. Those about types need a valid program.

mod filters;
mod flow;
mod interface;
mod layout;
mod mentions;
mod unused;

use shc::internal::lints;
use shc_base::{Code, Diagnostic, MAX_DIAGNOSTICS, Severity, Span, sort_by_position};

use self::filters::Filters;
use self::mentions::Mentions;
use crate::Document;

/// Gives the document's verdict as `shc check` would, with the lints among its diagnostics. Those of `earlier`
/// come first, and count towards it.
pub fn lint(document: &Document<'_>, earlier: Vec<shc::Diagnostic>) -> Result<Vec<shc::Diagnostic>, shc::Error> {
    document.context.judge([earlier, diagnostics(document)].concat())
}

/// In source order.
pub(crate) fn diagnostics(document: &Document<'_>) -> Vec<shc::Diagnostic> {
    if let Some(fault) = document.context.fault() {
        return fault.diagnostics().to_vec();
    }
    let program = &document.analysis().program;
    let mut found = Vec::new();
    // Where code is missing from the tree, anything may seem unused.
    if document.file().parsed.errors().is_empty() && !program.is_garbled {
        let mentions = Mentions::new(document.file());
        unused::check(document, &mentions, &mut found);
        flow::check(document, &mentions, &mut found);
    }
    if program.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error) {
        interface::check(document, &mut found);
        layout::check(document, &mut found);
    }
    let mut all = Filters::new(document).apply(found);
    all.extend(program.diagnostics.iter().cloned());
    // Warnings and remarks share one limit, so remarks get only the room that the warnings leave.
    let count = |severity| all.iter().filter(|diagnostic| diagnostic.severity == severity).count();
    let mut places = 0..MAX_DIAGNOSTICS.saturating_sub(count(Severity::Warning));
    all.retain(|diagnostic| diagnostic.severity != Severity::Info || places.next().is_some());
    sort_by_position(&mut all);
    shc::internal::locate(&program.sources, all)
}

pub(crate) fn marks_needless_code(code: &str) -> bool {
    code.starts_with("unused-") || code == lints::UNREACHABLE_CODE.0
}

fn warning(code: Code, span: Span, message: String) -> Diagnostic {
    Diagnostic::error(code, span, message).severity(Severity::Warning)
}
