//! A document's errors, warnings and lints, each placed in the document itself.

use shc::{Diagnostic, Location, Severity};
use shc_base::Span;
use shc_frontend::wesl::Target;

use crate::{Document, Place, lints};

#[derive(Clone)]
pub struct Problem {
    pub diagnostic: Diagnostic,
    pub span: Span,
    /// The name of the other file that it is really in. `span` is then what brings that file in.
    pub elsewhere: Option<String>,
    /// Other places that explain it, in reading order.
    pub related: Vec<(Place, String)>,
    /// Whether the code could be deleted, which editors show by fading it.
    pub is_needless: bool,
}

/// All that `shc lint` would print, except that another file's errors are summed up by the first of them.
pub fn problems<'d>(document: &'d Document<'_>) -> &'d [Problem] {
    document.analysis().problems.get_or_init(|| {
        let mut problems = Vec::<Problem>::new();
        for problem in lints::diagnostics(document).into_iter().map(|diagnostic| place(document, diagnostic)) {
            let is_first = || problems.iter().all(|earlier| earlier.elsewhere != problem.elsewhere);
            if problem.elsewhere.is_none() || (problem.diagnostic.severity() == Severity::Error && is_first()) {
                problems.push(problem);
            }
        }
        problems
    })
}

fn place(document: &Document<'_>, diagnostic: Diagnostic) -> Problem {
    let analysis = document.analysis();
    let span = |location: &Location| Span::new(location.byte_range().start as u32, location.byte_range().end as u32);
    let place = |location: &Location| {
        let file =
            analysis.file_named(location.file()).cloned().or_else(|| document.other_file(location.file().as_ref()));
        Some(Place { file: file?, span: span(location) })
    };
    let labels = diagnostic.labels().iter().filter_map(|it| Some((place(it.location())?, it.message().to_owned())));
    let mut related = Vec::from_iter(labels);
    let (span, elsewhere) = match diagnostic.location().and_then(place) {
        Some(own) if own.file.real_path() == document.file().real_path() => (own.span, None),
        Some(other) => {
            let found = (way_in(document, &other), Some(other.file.short_name()));
            related.insert(0, (other, diagnostic.message().to_owned()));
            found
        }
        None => (first_token(document), None),
    };
    Problem { is_needless: lints::marks_needless_code(diagnostic.code()), diagnostic, span, elsewhere, related }
}

/// The document's first import of something in the other file, or failing that its first token.
fn way_in(document: &Document<'_>, other: &Place) -> Span {
    let (analysis, own) = (document.analysis(), document.file().whole());
    let (trace, start) = (&analysis.program.trace, analysis.start_of(&other.file));
    let is_there = |target: Target| match target {
        Target::Declaration(name) => start.is_some_and(|start| other.file.whole().moved(start).contains(name)),
        Target::Module(at) => Some(trace.modules[at].start) == start,
        Target::Constant => false,
    };
    let imports = trace.imports.iter().filter_map(|import| Some((import.span, import.target?)));
    let mut ways = imports.chain(trace.references.iter().map(|reference| (reference.span, reference.target)));
    ways.find(|&(span, target)| own.contains(span) && is_there(target))
        .map_or_else(|| first_token(document), |way| way.0)
}

fn first_token(document: &Document<'_>) -> Span {
    document.file().tokens().first().map(|token| token.span).unwrap_or_default()
}
