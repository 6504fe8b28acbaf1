//! Turns a layout into text. A group goes on one line if it fits there, and otherwise each of its own breaks is
//! taken, outer groups first. This is the algorithm of Wadler's "A prettier printer", over a flat list.

use std::borrow::Cow;

use shc_base::is_line_break;

use super::Style;

pub(super) enum Piece<'a> {
    Text(Cow<'a, str>),
    /// A comment after the code on its line. It may overflow the line rather than break that code.
    Remark {
        text: &'a str,
        ends_line: bool,
    },
    Space,
    /// A space, or a new line if its group is broken.
    Break,
    /// Nothing, or a new line if its group is broken.
    SoftBreak,
    CommaIfBroken,
    /// Several of these in a row are one.
    NewLine,
    BlankLine,
    Begin {
        must_break: bool,
    },
    End,
    Indent,
    Dedent,
}

/// Blanks are written only when text follows them, so no line ends with one.
struct Page<'a> {
    text: String,
    line_ending: &'a str,
    step: usize,
    indentation: usize,
    column: usize,
    owed_lines: usize,
    owes_space: bool,
    /// Whether a comment has ended the line.
    is_line_closed: bool,
}

impl Page<'_> {
    /// The column where the next text will start.
    fn next_column(&self) -> usize {
        match (self.owed_lines, self.is_line_closed) {
            (0, false) => self.column + usize::from(self.owes_space),
            // The layout has no break here, so what follows continues the line above.
            (0, true) => self.indentation + self.step,
            (1.., _) => self.indentation,
        }
    }

    fn write(&mut self, text: &str) {
        let (start, lines) = (self.next_column(), self.owed_lines.max(self.is_line_closed.into()));
        if lines > 0 {
            self.text += &self.line_ending.repeat(if self.text.is_empty() { 0 } else { lines });
            self.column = 0;
        }
        self.text.extend(std::iter::repeat_n(' ', start - self.column));
        self.text += text;
        self.column = text.rsplit_once(is_line_break).map_or_else(|| start + width(text), |(_, last)| width(last));
        (self.owed_lines, self.owes_space, self.is_line_closed) = (0, false, false);
    }
}

fn width(text: &str) -> usize {
    text.chars().count()
}

pub(super) fn render(pieces: &[Piece], style: Style, line_ending: &str) -> String {
    let mut page = Page {
        text: String::new(),
        line_ending,
        step: style.indent,
        indentation: 0,
        column: 0,
        owed_lines: 1,
        owes_space: false,
        is_line_closed: false,
    };
    let mut groups = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        let is_broken = groups.last().is_none_or(|&is_broken| is_broken);
        match *piece {
            Piece::Text(ref text) => page.write(text),
            Piece::Remark { text, ends_line } => {
                page.write(text);
                page.is_line_closed = ends_line;
            }
            Piece::Break | Piece::SoftBreak if is_broken => page.owed_lines = page.owed_lines.max(1),
            Piece::Space | Piece::Break => page.owes_space = true,
            Piece::CommaIfBroken if is_broken => page.write(","),
            Piece::SoftBreak | Piece::CommaIfBroken => {}
            Piece::NewLine => page.owed_lines = page.owed_lines.max(1),
            Piece::BlankLine => page.owed_lines = 2,
            Piece::Begin { must_break } => {
                let fits = || fits(&pieces[at + 1..], style.width.saturating_sub(page.next_column()));
                groups.push(must_break || (is_broken && !fits()));
            }
            Piece::End => _ = groups.pop(),
            Piece::Indent => page.indentation += style.indent,
            Piece::Dedent => page.indentation -= style.indent,
        }
    }
    if !page.text.is_empty() {
        page.text += line_ending;
    }
    page.text
}

/// Whether the group that `pieces` starts inside fits on one line, with all that follows it up to the next break.
fn fits(pieces: &[Piece], room: usize) -> bool {
    let (mut depth, mut is_inside, mut used, mut owes_space) = (0usize, true, 0, false);
    for piece in pieces {
        match piece {
            Piece::Text(text) => used += width(text) + usize::from(std::mem::take(&mut owes_space)),
            Piece::NewLine | Piece::BlankLine | Piece::Remark { ends_line: true, .. } => break,
            Piece::Break | Piece::SoftBreak if !is_inside => break,
            Piece::Space | Piece::Break => owes_space = true,
            Piece::CommaIfBroken => used += usize::from(!is_inside),
            Piece::Begin { .. } => depth += 1,
            Piece::End if depth == 0 => is_inside = false,
            Piece::End => depth -= 1,
            Piece::Remark { .. } | Piece::SoftBreak | Piece::Indent | Piece::Dedent => {}
        }
        if used > room {
            return false;
        }
    }
    true
}
