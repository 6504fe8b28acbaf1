//! Diagnostics as text, for people and for tools.

#[cfg(feature = "excerpts")]
mod excerpt;
#[cfg(feature = "json")]
mod json;

use std::fmt::{self, Display, Formatter, Write};

use shc_base::Sort;

use crate::{Diagnostic, Location, Severity};

/// The most that one call of [`render`] returns.
const MAX_BYTES: usize = 64_000;
/// Room for the line that says how many diagnostics were left out.
const LAST_LINE_BYTES: usize = 400;

/// A form in which to [`render`] diagnostics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// With source excerpts, labels, notes and help.
    #[default]
    Human,
    /// The same, with the escape codes that colour a terminal.
    Color,
    /// `file:line:column: severity[code]: message`, one line each, as editors and CI logs match it.
    Short,
    /// One JSON object a line.
    #[cfg(feature = "json")]
    Json,
}

/// Writes diagnostics out, each ending in a newline.
///
/// The result is at most 64 KB: it ends by counting those that did not fit. Long lines are clipped and control
/// characters are made visible, so it is safe to print whatever the source holds.
pub fn render(diagnostics: &[Diagnostic], format: Format) -> String {
    let mut texts = vec![None; diagnostics.len()];
    let mut room = MAX_BYTES - LAST_LINE_BYTES;
    // Errors get the room first, so that warnings never hide why a build failed.
    let mut by_urgency: Vec<_> = (0..diagnostics.len()).collect();
    by_urgency.order_by(|&index| diagnostics[index].severity != Severity::Error);
    for index in by_urgency {
        let mut text = render_one(&diagnostics[index], format);
        if format == Format::Color && text.len() > MAX_BYTES / 2 {
            // Colour costs bytes for each character drawn, and only the plain form is sure to fit.
            text = render_one(&diagnostics[index], Format::Human);
        }
        let Some(left) = room.checked_sub(text.len()) else { break };
        (room, texts[index]) = (left, Some(text));
    }
    let omitted = texts.iter().filter(|text| text.is_none()).count();
    let mut report: String = texts.into_iter().flatten().collect();
    if omitted > 0 {
        let count = Diagnostic::error(crate::codes::OMITTED, format!("{omitted} more not shown"));
        report += &render_one(&Diagnostic { severity: Severity::Info, ..count }, format);
    }
    report
}

fn render_one(diagnostic: &Diagnostic, format: Format) -> String {
    match format {
        Format::Human => Human { diagnostic, color: false }.to_string(),
        Format::Color => Human { diagnostic, color: true }.to_string(),
        Format::Short => format!("{diagnostic}\n"),
        #[cfg(feature = "json")]
        Format::Json => json::line(diagnostic),
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", Printable(self.file()), self.line(), self.column())
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (self.location(), self.file()) {
            (Some(location), _) => write!(f, "{location}: ")?,
            (None, Some(file)) => write!(f, "{}: ", Printable(file))?,
            (None, None) => {}
        }
        write!(f, "{}[{}]: {}", self.severity, self.code, Printable(&self.message))?;
        self.help().map_or(Ok(()), |help| write!(f, " (help: {})", Printable(help)))
    }
}

struct Human<'a> {
    diagnostic: &'a Diagnostic,
    color: bool,
}

impl Display for Human<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Diagnostic { severity, code, message, .. } = self.diagnostic;
        let style = |code| if self.color { code } else { "" };
        let (bold, plain) = (style("\x1b[1m"), style("\x1b[0m"));
        let tint = style(match severity {
            Severity::Error => "\x1b[1;31m",
            Severity::Warning => "\x1b[1;33m",
            Severity::Info => "\x1b[1;36m",
        });
        writeln!(f, "{tint}{severity}[{code}]{plain}{bold}: {}{plain}", Printable(message))?;
        self.places(f)?;
        let notes = self.diagnostic.notes.iter().map(|note| ("note", note));
        for (kind, text) in notes.chain(self.diagnostic.help.iter().map(|help| ("help", help))) {
            let mut lines = text.lines().map(Printable);
            writeln!(f, "  {bold}{kind}{plain}: {}", lines.next().unwrap_or(Printable("")))?;
            lines.try_for_each(|line| writeln!(f, "        {line}"))?;
        }
        Ok(())
    }
}

impl Human<'_> {
    fn places(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let diagnostic = self.diagnostic;
        #[cfg(feature = "excerpts")]
        if let Some(drawing) = excerpt::draw(diagnostic, self.color) {
            return f.write_str(&drawing);
        }
        match (diagnostic.location(), diagnostic.file()) {
            (Some(location), _) => writeln!(f, "  at {location}: {}", location.excerpt.text.trim())?,
            (None, Some(file)) => writeln!(f, "  in {}", Printable(file))?,
            (None, None) => {}
        }
        diagnostic
            .labels
            .iter()
            .try_for_each(|label| writeln!(f, "  at {}: {}", label.location, Printable(&label.message)))
    }
}

/// Text that cannot move a terminal's cursor or reorder its line.
pub(crate) struct Printable<'a>(pub &'a str);

impl Display for Printable<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| f.write_char(printable(c)))
    }
}

/// One character for another, so that columns stay true.
pub(crate) fn printable(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\t' => c,
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}
