//! Publishing each open file's problems.

use std::path::Path;

use lsp_types::*;
use shc::Severity;
use shc_ide::queries::{self, Problem};

use crate::lines::Lines;
use crate::{Server, catching_panics};

/// After a panic. To publish nothing would say that the file is valid.
fn fault() -> Diagnostic {
    Diagnostic {
        severity: Some(DiagnosticSeverity::ERROR),
        code: Some(NumberOrString::String("internal".into())),
        source: Some("shc".into()),
        message: "a fault in shc itself kept it from checking this file; please report it with the file".into(),
        ..Diagnostic::default()
    }
}

impl Server {
    /// After a change that any open file may depend on. `first` is the one that the user is looking at.
    pub(super) fn mark_stale(&mut self, first: Option<&Path>) {
        self.stale = self.open.keys().rev().cloned().collect();
        self.stale.sort_by_key(|path| Some(path.as_path()) == first);
    }

    /// A file whose imports have not changed is not checked again, and one whose problems have not is not sent.
    pub(super) fn publish_next(&mut self) {
        let Some(path) = self.stale.pop() else { return };
        let diagnostics = catching_panics(|| self.diagnostics_of(&path)).unwrap_or_else(|| vec![fault()]);
        let Some(buffer) = self.open.get_mut(&path) else { return };
        let current = Some((buffer.version, diagnostics.clone()));
        if std::mem::replace(&mut buffer.published, current) != buffer.published {
            let params = PublishDiagnosticsParams::new(buffer.uri.clone(), diagnostics, Some(buffer.version));
            self.notify::<notification::PublishDiagnostics>(params);
        }
    }

    fn diagnostics_of(&self, path: &Path) -> Vec<Diagnostic> {
        let Ok(document) = self.workspace.document(path) else { return Vec::new() };
        let lines = Lines::new(document.file().text());
        queries::problems(&document).iter().map(|problem| self.diagnostic(&lines, problem)).collect()
    }

    pub(super) fn diagnostic(&self, lines: &Lines<'_>, problem: &Problem) -> Diagnostic {
        let Problem { diagnostic, related, .. } = problem;
        let origin = problem.elsewhere.as_ref().map(|file| format!("in {file}: ")).unwrap_or_default();
        let notes = diagnostic.notes().iter().map(|note| format!("\nnote: {note}"));
        let rest: String = notes.chain(diagnostic.help().map(|help| format!("\nhelp: {help}"))).collect();
        let locations = self.locations(related.iter().map(|(place, _)| place));
        let related = locations.into_iter().zip(related).filter_map(|(location, (_, message))| {
            Some(DiagnosticRelatedInformation { location: location?, message: message.clone() })
        });
        Diagnostic {
            range: lines.range(problem.span),
            severity: Some(match diagnostic.severity() {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                _ => DiagnosticSeverity::HINT,
            }),
            code: Some(NumberOrString::String(diagnostic.code().into())),
            source: Some("shc".into()),
            message: format!("{origin}{}{rest}", diagnostic.message()),
            related_information: Some(Vec::from_iter(related)).filter(|related| !related.is_empty()),
            tags: problem.is_needless.then(|| vec![DiagnosticTag::UNNECESSARY]),
            ..Diagnostic::default()
        }
    }
}
