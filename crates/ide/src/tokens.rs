//! A file's tokens, for the questions that a tree cannot answer because the text is half typed.

use std::ops::Deref;

use logos::Logos;
use shc_base::Span;
use shc_frontend::limits::SOURCE_BYTES;
use shc_frontend::tokens::Kind;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// Unlike the compiler's scanner, this never gives up, and joins nothing: `@` and `::` are tokens of their own, and
/// `<` is always [`Kind::Less`].
pub(crate) fn scan(text: &str) -> Vec<Token> {
    let text = if text.len() > SOURCE_BYTES { "" } else { text };
    let tokens = Kind::lexer(text).spanned().map(|(kind, bytes)| {
        let kind = kind.map_or(Kind::Invalid, |kind| if kind == Kind::UnicodeWord { Kind::Name } else { kind });
        Token { kind, span: Span::new(bytes.start as u32, bytes.end as u32) }
    });
    // A comment that has no end takes the rest of the file.
    let mut is_open = false;
    tokens.take_while(|token| !std::mem::replace(&mut is_open, token.kind == Kind::BadComment)).collect()
}

#[derive(Clone, Copy)]
pub(crate) struct Tokens<'a> {
    pub source: &'a str,
    pub list: &'a [Token],
}

impl Deref for Tokens<'_> {
    type Target = [Token];
    fn deref(&self) -> &[Token] {
        self.list
    }
}

impl<'a> Tokens<'a> {
    pub fn kind(self, at: usize) -> Option<Kind> {
        self.list.get(at).map(|token| token.kind)
    }

    /// Empty past the end.
    pub fn text(self, at: usize) -> &'a str {
        self.list.get(at).map_or("", |token| slice(self.source, token.span))
    }

    pub fn kind_before(self, at: usize) -> Option<Kind> {
        self.kind(at.checked_sub(1)?)
    }

    pub fn text_before(self, at: usize) -> &'a str {
        at.checked_sub(1).map_or("", |before| self.text(before))
    }

    /// The first token that starts at or after `offset`.
    pub fn from(self, offset: u32) -> usize {
        self.list.partition_point(|token| token.span.start < offset)
    }

    pub fn within(self, span: Span) -> std::ops::Range<usize> {
        self.from(span.start)..self.from(span.end)
    }

    /// The blanks and comments before a token.
    pub fn gap_before(self, at: usize) -> Span {
        let start = at.checked_sub(1).and_then(|before| self.list.get(before)).map_or(0, |token| token.span.end);
        Span::new(start, self.list.get(at).map_or(self.source.len() as u32, |token| token.span.start))
    }

    /// The bracket that the `)` or `]` at `close` matches, within one statement.
    pub fn opener(self, close: usize) -> Option<usize> {
        let mut depth = 0usize;
        for at in (0..=close).rev() {
            match self.kind(at)? {
                Kind::CloseParen | Kind::CloseBracket => depth += 1,
                Kind::OpenParen | Kind::OpenBracket if depth == 1 => return Some(at),
                Kind::OpenParen | Kind::OpenBracket => depth = depth.checked_sub(1)?,
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace => return None,
                _ => {}
            }
        }
        None
    }

    /// Where the attributes, the condition and the visibility before the token `at` begin.
    pub fn modifiers_before(self, mut at: usize) -> usize {
        while let Some(last) = at.checked_sub(1) {
            let after_name = if self.kind(last) == Some(Kind::CloseParen) { self.opener(last) } else { Some(at) };
            match after_name.and_then(|after| after.checked_sub(2)) {
                Some(sign) if self.kind(sign) == Some(Kind::At) => at = sign,
                _ if matches!(self.text(last), "public" | "private") => at = last,
                _ => break,
            }
        }
        at
    }

    /// The first segment of the path whose last segment is, or would be, at `at`.
    pub fn path_start(self, mut at: usize) -> usize {
        while self.kind_before(at) == Some(Kind::PathSeparator) && self.kind_before(at - 1) == Some(Kind::Name) {
            at -= 2;
        }
        at
    }

    /// The tokens with nothing between them.
    pub fn join(self, range: std::ops::Range<usize>) -> String {
        range.map(|at| self.text(at)).collect()
    }

    /// The text of `span` on one line, without its comments.
    pub fn one_line(self, span: Span) -> String {
        let mut line = String::new();
        for at in self.within(span) {
            let gap = self.gap_before(at);
            if self.kind(at) == Some(Kind::CloseParen) {
                line.truncate(line.trim_end_matches(',').len());
            } else if gap.start < gap.end && !line.is_empty() && !line.ends_with('(') {
                line.push(' ');
            }
            line.push_str(self.text(at));
        }
        line
    }
}

/// Empty if the span is not in the text.
pub(crate) fn slice(text: &str, span: Span) -> &str {
    text.get(span.start as usize..span.end as usize).unwrap_or_default()
}

/// Whether a cursor at `offset` is in the span or at either end of it.
pub(crate) fn touches(span: Span, offset: u32) -> bool {
    (span.start..=span.end).contains(&offset)
}
