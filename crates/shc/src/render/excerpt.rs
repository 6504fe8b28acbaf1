//! The source excerpts of a diagnostic, drawn by ariadne.

use std::fmt::{Debug, Display};

use ariadne::{Cache, Color, Config, Label, Report, ReportKind, Source};

use super::Printable;
use crate::{Diagnostic, Location, Severity};

/// ariadne numbers a line by counting those before it, so a line further down than this is only named.
const LAST_LINE: u32 = 200_000;

/// Marks that share a heading: they are in one file, in the order of their lines.
type Section<'a> = Vec<(&'a Location, &'a str)>;

pub(super) fn draw(diagnostic: &Diagnostic, color: bool) -> Option<String> {
    let sections = sections(diagnostic);
    if sections.is_empty() || sections.iter().flatten().any(|(location, _)| location.line() > LAST_LINE) {
        return None;
    }
    let mut report = Report::build(ReportKind::Error, (0, 0..0)).with_config(Config::new().with_color(color));
    let mut sources = Sources(Vec::new());
    for (id, section) in sections.iter().enumerate() {
        let (mut text, mut line, mut line_start, mut length) = (String::new(), 0, 0, 0);
        for &(location, message) in section {
            if location.line() > line {
                let blank_lines = (location.line() - line - 1) as usize;
                text.extend(["\n".repeat(blank_lines).as_str(), &location.excerpt.text, " \n"]);
                (line, line_start) = (location.line(), length + blank_lines);
                length = line_start + location.excerpt.text.chars().count() + 2;
            }
            let marked = &location.excerpt.marked;
            let label = Label::new((id, line_start + marked.start..line_start + marked.end));
            let label = label.with_message(Printable(message)).with_color(tint(diagnostic, location));
            report.add_label(label);
        }
        sources.0.push(Source::from(text));
    }
    let mut drawing = Vec::new();
    report.finish().write(sources, &mut drawing).ok()?;

    // The caller writes the first line. Each heading is replaced, since ariadne sees only a clipped line.
    let mut headings = sections.iter().map(|section| heading(diagnostic, section));
    let mut result = String::new();
    for line in String::from_utf8_lossy(&drawing).lines().skip(1) {
        match line.split_once(HEADING) {
            Some((before, rest)) => result += &format!("{before}{} {}", headings.next()?, rest.split_once(' ')?.1),
            None => result += line.trim_end(),
        }
        result.push('\n');
    }
    Some(result)
}

fn sections(diagnostic: &Diagnostic) -> Vec<Section<'_>> {
    let mut marks: Section = diagnostic.labels.iter().map(|label| (&label.location, label.message())).collect();
    if let Some(location) = diagnostic.location()
        && marks.iter().all(|&(other, _)| other != location)
    {
        marks.insert(0, (location, "here"));
    }
    let continues = |(last, _): &(&Location, &str), (next, _): &(&Location, &str)| {
        let same_line = last.line() == next.line() && last.excerpt.text == next.excerpt.text;
        last.file == next.file && (last.line() < next.line() || same_line)
    };
    marks.chunk_by(continues).map(<[_]>::to_vec).collect()
}

fn heading<'a>(diagnostic: &Diagnostic, section: &Section<'a>) -> &'a Location {
    section.iter().find(|&&(location, _)| Some(location) == diagnostic.location()).unwrap_or(&section[0]).0
}

fn tint(diagnostic: &Diagnostic, location: &Location) -> Color {
    match diagnostic.severity {
        _ if Some(location) != diagnostic.location() => Color::Blue,
        Severity::Error => Color::Red,
        Severity::Warning => Color::Yellow,
        Severity::Info => Color::Cyan,
    }
}

/// Stands for a file's name. Nothing [`Printable`] holds it.
const HEADING: char = '\0';

/// The text of each section: its lines at their real numbers, with blank ones between.
struct Sources(Vec<Source>);

impl Cache<usize> for Sources {
    type Storage = String;

    fn fetch(&mut self, id: &usize) -> Result<&Source, impl Debug> {
        self.0.get(*id).ok_or(())
    }

    fn display<'a>(&self, _: &'a usize) -> Option<impl Display + 'a> {
        Some(HEADING)
    }
}
