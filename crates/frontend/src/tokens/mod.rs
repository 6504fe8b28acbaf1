//! Text to tokens. This pass also settles all that WGSL leaves to context, so that the grammar is LALR(1): it
//! finds template lists, and splits `--` and `&&` where they are two operators.

mod kind;
mod runs;
mod scanner;
mod signs;
pub(crate) mod wesl;
pub(crate) mod words;

use std::ops::Range;

pub use kind::{Extensions, Kind, Literal};
pub(crate) use scanner::scan;
use shc_base::{Names, Span, Symbol, is_line_break};

use crate::limits;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Meaningful for a name or an attribute.
    pub(crate) symbol: Symbol,
    pub span: Span,
}

/// One file's text.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a>(pub &'a str);

impl<'a> Source<'a> {
    #[inline]
    pub fn slice(self, span: Span) -> &'a str {
        &self.0[span.start as usize..span.end as usize]
    }
}

pub(crate) struct Scanned {
    pub tokens: Vec<Token>,
    /// The first use of each word that may not be a name, if `names` did not hold it before.
    pub forbidden: Vec<Span>,
    /// Whether brackets, template lists or prefix operators nest further than they do in ordinary code.
    pub is_deep: bool,
}

/// WGSL's tokens, for a tool that works on text. WESL's keywords are names here, and its paths are not joined.
/// Absent if a comment or a string has no end, or the text is over a limit.
pub fn tokenize(text: &str) -> Option<Vec<Token>> {
    (text.len() <= limits::SOURCE_BYTES)
        .then(|| scan(Source(text), &mut Names::default()).ok())?
        .map(|scanned| scanned.tokens)
}

/// Where the comments are in a text that holds no string. A line comment leaves out its line break.
pub fn comments(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut read_to = 0;
    std::iter::from_fn(move || {
        loop {
            let start = read_to + text[read_to..].find('/')?;
            let rest = &text[start + 1..];
            let length = match rest.as_bytes() {
                [b'/', ..] => Some(rest.find(is_line_break).unwrap_or(rest.len())),
                [b'*', inside @ ..] => Some(kind::block_comment_length(inside).map_or(rest.len(), |length| length + 1)),
                _ => None,
            };
            read_to = start + 1 + length.unwrap_or(0);
            if length.is_some() {
                return Some(start..read_to);
            }
        }
    })
}
