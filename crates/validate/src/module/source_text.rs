//! The lines of the source text that debug information embeds, which its positions must lie within.

use std::ops::Range;

use crate::binary;
use crate::error::Check;

#[derive(Default)]
pub struct SourceTexts {
    /// In bytes. Each text owns a run, whose last line is the one that no line feed has ended yet.
    lengths: Vec<u32>,
    texts: Vec<Range<usize>>,
    /// The words of all strings appended so far.
    pub words_read: usize,
}

impl SourceTexts {
    /// Starts an empty text, and returns its index.
    pub fn begin(&mut self) -> u32 {
        self.lengths.push(0);
        self.texts.push(self.lengths.len() - 1..self.lengths.len());
        self.texts.len() as u32 - 1
    }

    /// Adds a literal string to the newest text.
    pub fn append(&mut self, string: &[u32]) -> Check {
        let (Some(text), Some(mut length)) = (self.texts.last_mut(), self.lengths.pop()) else {
            fail!("DebugSourceContinued must follow a DebugSource")
        };
        for byte in binary::string_bytes(string) {
            match byte {
                b'\n' => self.lengths.push(std::mem::take(&mut length)),
                _ => length = length.saturating_add(1),
            }
        }
        self.lengths.push(length);
        text.end = self.lengths.len();
        self.words_read += string.len();
        Ok(())
    }

    /// Lines and columns count from 1, and a column may be just past its line's end. Line 0 stands for no position, and
    /// an empty text for a file that is not embedded.
    pub fn check(&self, text: u32, line: i64, column: i64) -> Check {
        let lengths = self.texts.get(text as usize).map_or(&[][..], |text| &self.lengths[text.clone()]);
        let lengths = lengths.strip_suffix(&[0]).unwrap_or(lengths);
        if line == 0 || lengths.is_empty() {
            return Ok(());
        }
        let Some(&length) = lengths.get(line as usize - 1) else { fail!("the source text has no such line") };
        require!(column <= i64::from(length) + 1, "the source text's line has no such column");
        Ok(())
    }
}
