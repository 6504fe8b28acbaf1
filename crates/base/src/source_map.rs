//! The files of a program, laid end to end in one offset space.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use crate::Span;

/// A place as people count it: both numbers start at 1, and columns count Unicode code points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub struct SourceFile<'a> {
    pub name: Cow<'a, str>,
    pub text: Cow<'a, str>,
    /// The offset of the file's first byte.
    pub start: u32,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile<'_> {
    /// The bytes of `text` that `span` covers.
    pub fn range(&self, span: Span) -> Range<usize> {
        self.local(span.start)..self.local(span.end)
    }

    /// Where each line starts in `text`, by WGSL's line breaks. Found on first use.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = self.text.match_indices(is_line_break);
            let ends = breaks.filter(|&(at, _)| !self.text[at..].starts_with("\r\n"));
            std::iter::once(0).chain(ends.map(|(at, found)| (at + found.len()) as u32)).collect()
        })
    }

    /// The line and column of `offset`, which is in the program's offset space.
    pub fn position(&self, offset: u32) -> Position {
        let (at, starts) = (self.local(offset), self.line_starts());
        let line = starts.partition_point(|&start| start as usize <= at);
        let column = self.text.get(starts[line - 1] as usize..at).map_or(0, |before| before.chars().count());
        Position { line: line as u32, column: column as u32 + 1 }
    }

    fn local(&self, offset: u32) -> usize {
        (offset.saturating_sub(self.start) as usize).min(self.text.len())
    }
}

/// Finds the file, line and column of a [`Span`]. The first file starts at offset 0.
#[derive(Clone, Debug, Default)]
pub struct SourceMap<'a> {
    files: Vec<SourceFile<'a>>,
}

impl<'a> SourceMap<'a> {
    /// The map of a program that is one file.
    pub fn single(name: impl Into<Cow<'a, str>>, text: impl Into<Cow<'a, str>>) -> Self {
        let mut map = Self::default();
        map.add(name, text);
        map
    }

    pub fn add(&mut self, name: impl Into<Cow<'a, str>>, text: impl Into<Cow<'a, str>>) -> &SourceFile<'a> {
        // A gap of one byte keeps the end of a file apart from the start of the next.
        let start = self.files.last().map_or(0, |last| last.start + last.text.len() as u32 + 1);
        self.files.push(SourceFile { name: name.into(), text: text.into(), start, line_starts: OnceLock::new() });
        &self.files[self.files.len() - 1]
    }

    pub fn files(&self) -> &[SourceFile<'a>] {
        &self.files
    }

    /// The index in [`files`](Self::files) of the file that holds `offset`.
    fn file_index(&self, offset: u32) -> usize {
        self.files.partition_point(|file| file.start <= offset).saturating_sub(1)
    }

    /// The file that holds `offset`. The map must not be empty.
    pub fn file(&self, offset: u32) -> &SourceFile<'a> {
        &self.files[self.file_index(offset)]
    }

    /// The text that `span` marks. The map must not be empty.
    pub fn text(&self, span: Span) -> &str {
        let file = self.file(span.start);
        &file.text[file.range(span)]
    }

    pub fn into_owned(self) -> SourceMap<'static> {
        let own = |SourceFile { name, text, start, line_starts }: SourceFile<'a>| SourceFile {
            name: name.into_owned().into(),
            text: text.into_owned().into(),
            start,
            line_starts,
        };
        SourceMap { files: self.files.into_iter().map(own).collect() }
    }
}

pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}
