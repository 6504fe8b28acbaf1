//! Turns the stages' diagnostics, which hold spans, into public ones, which hold lines and excerpts.

use shc_base::{MAX_DIAGNOSTICS, SourceFile, SourceMap, Span, is_line_break};

use crate::diagnostic::Excerpt;
use crate::render::printable;
use crate::{Diagnostic, Label, Location, Severity};

// With these, one diagnostic always fits in a report.
const LONGEST_TEXT: usize = 1000;
const LONGEST_LABEL: usize = 200;
const MOST_LABELS: usize = 12;
const MOST_NOTES: usize = 10;
const EXCERPT_WIDTH: usize = 140;

/// Keeps the first hundred errors, and as many of the rest.
pub(crate) fn locate_all(sources: &SourceMap<'_>, mut diagnostics: Vec<shc_base::Diagnostic>) -> Vec<Diagnostic> {
    let mut counts = [0, 0];
    diagnostics.retain(|diagnostic| {
        let count = &mut counts[usize::from(diagnostic.severity == shc_base::Severity::Error)];
        *count += 1;
        *count <= MAX_DIAGNOSTICS
    });
    diagnostics.into_iter().map(|diagnostic| locate(sources, diagnostic)).collect()
}

#[cold]
pub(crate) fn locate(sources: &SourceMap<'_>, diagnostic: shc_base::Diagnostic) -> Diagnostic {
    let shc_base::Diagnostic { severity, code, message, span, mut labels, mut notes, help } = diagnostic;
    notes.truncate(MOST_NOTES);
    if labels.len() > MOST_LABELS {
        // A long path matters most at its two ends.
        let omitted = labels.drain(MOST_LABELS / 2..labels.len() - MOST_LABELS / 2).len();
        notes.push(format!("{omitted} more places in the middle are not shown"));
    }
    let place = |span: Span| location(sources.file(span.start), span);
    let label =
        |label: shc_base::Label| Label { location: place(label.span), message: clip(label.message, LONGEST_LABEL) };
    Diagnostic {
        severity: match severity {
            shc_base::Severity::Error => Severity::Error,
            shc_base::Severity::Warning => Severity::Warning,
            shc_base::Severity::Info => Severity::Info,
        },
        code: code.0,
        message: clip(message, LONGEST_TEXT),
        file: Some(file_name(sources.file(span.map_or(0, |span| span.start)))),
        location: span.map(place),
        labels: labels.into_iter().map(label).collect(),
        notes: notes.into_iter().map(|note| clip(note, LONGEST_TEXT)).collect(),
        help: help.map(|help| match *help {
            shc_base::Help::Text(text) => clip(text, LONGEST_TEXT),
            shc_base::Help::Remedy(remedy) => crate::remedy::help(remedy),
        }),
    }
}

fn file_name(file: &SourceFile<'_>) -> String {
    clip(file.name.to_string(), LONGEST_TEXT)
}

fn clip(mut text: String, bytes: usize) -> String {
    if let Some((end, _)) = text.char_indices().find(|&(at, _)| at >= bytes) {
        text.replace_range(end.., "...");
    }
    text
}

fn location(file: &SourceFile<'_>, span: Span) -> Location {
    let (start, end) = (file.position(span.start), file.position(span.end));
    let bytes = file.range(span);
    let line_start = file.line_starts()[start.line as usize - 1] as usize;
    let (before, rest) = file.text[line_start..].split_at_checked(bytes.start - line_start).unwrap_or_default();
    Location {
        file: file_name(file),
        excerpt: excerpt(before, rest, bytes.len()),
        bytes,
        start: (start.line, start.column),
        end: (end.line, end.column),
    }
}

/// The line around the place where `rest` starts, with up to `length` bytes marked from there.
fn excerpt(before: &str, rest: &str, length: usize) -> Excerpt {
    let mut after = rest.char_indices().take_while(|&(_, c)| !is_line_break(c));
    let mut lead: Vec<char> = before.chars().rev().take(EXCERPT_WIDTH).collect();
    if lead.len() == EXCERPT_WIDTH {
        lead.splice(EXCERPT_WIDTH / 3.., ['…']);
    }
    let mut text: String = lead.iter().rev().copied().map(printable).collect();
    let mut marked = lead.len()..lead.len();
    for (at, c) in after.by_ref().take(EXCERPT_WIDTH + EXCERPT_WIDTH / 7 - lead.len()) {
        text.push(printable(c));
        marked.end += usize::from(at < length);
    }
    text.extend(after.next().map(|_| '…'));
    marked.end = marked.end.max(marked.start + 1);
    Excerpt { text, marked }
}
