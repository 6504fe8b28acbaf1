//! Byte offsets, and the protocol's positions: lines that end in LF, CRLF or CR, and columns of UTF-16 units.

use lsp_types::{Position, Range};
use shc_ide::Span;

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<u32>,
    /// The end of each character beyond ASCII, as bytes and as UTF-16 units from the start of the text.
    wide: Vec<(u32, u32)>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut starts, mut wide, mut saved) = (vec![0], Vec::new(), 0);
        for (at, c) in text.char_indices() {
            let end = at + c.len_utf8();
            if c == '\n' || (c == '\r' && !text[end..].starts_with('\n')) {
                starts.push(end as u32);
            } else if !c.is_ascii() {
                saved += c.len_utf8() - c.len_utf16();
                wide.push((end as u32, (end - saved) as u32));
            }
        }
        Self { text, starts, wide }
    }

    /// Without its line break. Past the last line, it is empty and at the end of the text.
    pub fn line(&self, number: u32) -> Span {
        let start = |number: usize| self.starts.get(number).copied().unwrap_or(self.text.len() as u32);
        let (start, end) = (start(number as usize), start(number as usize + 1));
        Span::new(start, start + self.text[start as usize..end as usize].trim_end_matches(['\r', '\n']).len() as u32)
    }

    fn units_before(&self, offset: u32) -> u32 {
        let last = self.wide[..self.wide.partition_point(|&(end, _)| end <= offset)].last();
        last.map_or(offset, |&(end, units)| units + (offset - end))
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) as u32 - 1;
        let span = self.line(line);
        Position::new(line, self.units_before(offset.min(span.end)) - self.units_before(span.start))
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// A column past the end of its line is that end, and one inside a character is its start.
    pub fn offset(&self, position: Position) -> u32 {
        let (line, mut units) = (self.line(position.line), 0);
        let mut characters = self.text[line.start as usize..line.end as usize].char_indices();
        let found = characters.find(|&(_, c)| {
            units += c.len_utf16() as u32;
            units > position.character
        });
        found.map_or(line.end, |(at, _)| line.start + at as u32)
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_utf16_units_and_every_line_ending() {
        let text = "a\r\né😀b\rc\u{2028}d\n";
        let lines = Lines::new(text);
        for (letter, line, column) in [('a', 0, 0), ('é', 1, 0), ('😀', 1, 1), ('b', 1, 3), ('c', 2, 0), ('d', 2, 2)]
        {
            let (offset, position) = (text.find(letter).unwrap() as u32, Position::new(line, column));
            assert_eq!((lines.position(offset), lines.offset(position)), (position, offset), "{letter}");
        }
        assert_eq!(lines.position(2), Position::new(0, 1), "between CR and LF");
        assert_eq!(lines.offset(Position::new(0, 99)), 1);
        assert_eq!(lines.offset(Position::new(1, 2)), 5, "between surrogates");
        assert_eq!(lines.offset(Position::new(u32::MAX, 0)), text.len() as u32);
    }
}
