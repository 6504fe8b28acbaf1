//! Errors and warnings as plain data. Rendering them is the `shc` crate's job.

use crate::{Remedy, Sort, Span};

/// How many errors, and how many warnings, one run reports.
pub const MAX_DIAGNOSTICS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Info,
    Warning,
    Error,
}

/// The stable name of a kind of diagnostic. Tools match on it, so it is never renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(pub &'static str);

/// Declares a crate's [`Code`]s, and `ALL`, which pairs each with its meaning for the manual.
#[macro_export]
macro_rules! codes {
    ($($constant:ident = $name:literal: $meaning:literal,)*) => {
        $(#[doc = $meaning] pub const $constant: $crate::Code = $crate::Code($name);)*
        /// Every code of this stage, with its meaning.
        pub const ALL: &[($crate::Code, &str)] = &[$(($constant, $meaning)),*];
    };
}

/// A second place that explains a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    /// Absent when the fault is in the request, such as an unknown entry point.
    pub span: Option<Span>,
    /// In reading order: a uniformity error lists its path here.
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    /// Boxed, which keeps a diagnostic small enough to return in a `Result`.
    pub help: Option<Box<Help>>,
}

/// What would probably put a diagnostic right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Help {
    Text(String),
    Remedy(Remedy),
}

/// Puts diagnostics in source order, after those that have no place. Those at one place keep their order.
pub fn sort_by_position(diagnostics: &mut [Diagnostic]) {
    diagnostics.order_by(|diagnostic| diagnostic.span.map(|span| span.start));
}

impl Diagnostic {
    #[cold]
    pub fn error(code: Code, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        let (span, message) = (span.into(), message.into());
        Self { severity: Severity::Error, code, message, span, labels: Vec::new(), notes: Vec::new(), help: None }
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    /// The same diagnostic, about a file that starts at `offset`.
    pub fn moved(mut self, offset: u32) -> Self {
        let spans = self.span.iter_mut().chain(self.labels.iter_mut().map(|label| &mut label.span));
        spans.for_each(|span| *span = span.moved(offset));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(Help::Text(help.into()).into()), ..self }
    }

    /// Takes the place of [`help`](Self::help) where the fix is in the caller's options.
    pub fn remedy(self, remedy: Remedy) -> Self {
        Self { help: Some(Help::Remedy(remedy).into()), ..self }
    }

    /// Offers the candidate spelled most like `name`, if one is close.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, candidates) {
            Some(found) => self.help(format!("did you mean {}?", quote(found))),
            None => self,
        }
    }
}

/// Longer names are clipped in messages, and get no spelling suggestion.
const LONGEST_NAME: usize = 80;

/// Bounds the pairs of letters that one search for a spelling compares, so that many long names cannot make it slow.
const COMPARISON_BUDGET: usize = 1 << 21;

/// A user's text in backquotes, clipped so that a huge name cannot flood a message.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// The first `most` items with commas between them, and a count of the rest.
pub fn abridge(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let rest = (items.len() > most).then(|| format!("and {} more", items.len() - most));
    Vec::from_iter(items.take(most).chain(rest)).join(", ")
}

/// The first candidate that is fewest edits from `name`, if that is at most a third of its length.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let (lowercase, allowed) = (name.to_lowercase(), name.chars().count() / 3);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed)
        .take(COMPARISON_BUDGET / name.len().max(16).pow(2))
        .map(|candidate| (strsim::osa_distance(&lowercase, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}
