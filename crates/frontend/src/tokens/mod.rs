//! Text to tokens. This pass also settles all that WGSL leaves to context, so that the grammar is LALR(1): it
//! finds template lists, and splits `--` and `&&` where they are two operators.

mod kind;
mod runs;
pub(crate) mod wesl;
pub(crate) mod words;

use std::ops::Range;

pub use kind::{Extensions, Kind, Literal};
use logos::{Lexer, Logos};
use shc_base::{Diagnostic, Names, Span, Symbol, is_line_break};

use crate::ast::{BinaryOp, VariableKind};
use crate::{codes, limits};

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

/// Fails only on what makes the rest of the file unreadable. A stray character becomes a [`Kind::Invalid`].
pub(crate) fn scan(source: Source, names: &mut Names) -> Result<Scanned, Box<Diagnostic>> {
    let mut scanner = Scanner {
        lexer: Kind::lexer(source.0),
        names,
        tokens: Vec::with_capacity(source.0.len() / 10 + 64),
        forbidden: Vec::new(),
        candidates: Vec::new(),
        depth: 0,
        is_deep: false,
    };
    loop {
        scanner.familiar_tokens()?;
        let Some(kind) = scanner.lexer.next() else { break };
        scanner.token(kind.unwrap_or(Kind::Invalid))?;
    }
    Ok(Scanned { tokens: scanner.tokens, forbidden: scanner.forbidden, is_deep: scanner.is_deep })
}

/// Nesting up to this is safe for a recursive parser, even unoptimised on a small stack.
const SHALLOW: usize = 24;

/// A `<` that may turn out to open a template list.
struct Candidate {
    token: usize,
    depth: usize,
}

struct Scanner<'a> {
    lexer: Lexer<'a, Kind>,
    names: &'a mut Names,
    tokens: Vec<Token>,
    forbidden: Vec<Span>,
    candidates: Vec<Candidate>,
    /// How many brackets of any kind are open.
    depth: usize,
    is_deep: bool,
}

impl Scanner<'_> {
    /// Reads blanks, brackets, separators and the names that the automaton has read before. They are most tokens, and
    /// a call to it costs several times more than this loop does.
    #[inline(always)]
    fn familiar_tokens(&mut self) -> Result<(), Box<Diagnostic>> {
        let (source, first) = (self.lexer.source(), self.lexer.span().end);
        let (bytes, mut at) = (source.as_bytes(), first);
        loop {
            at += runs::blanks(&bytes[at..]);
            let Some(&byte) = bytes.get(at) else { break };
            if byte.is_ascii_alphabetic() {
                let Some(end) = runs::ascii_word(&bytes[at..]).map(|length| at + length) else { break };
                let Some(symbol) = self.names.find_range(source, at..end) else { break };
                self.tokens.push(Token { kind: Kind::Name, symbol, span: Span::new(at as u32, end as u32) });
                at = end;
                continue;
            }
            let span = Span::new(at as u32, at as u32 + 1);
            let kind = match byte {
                b'(' => self.open(Kind::OpenParen, span)?,
                b'[' => self.open(Kind::OpenBracket, span)?,
                b')' => self.close(Kind::CloseParen),
                b']' => self.close(Kind::CloseBracket),
                b',' => Kind::Comma,
                b';' => self.end_expression(Kind::Semicolon),
                // Before a digit it starts a number.
                b'.' if bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic) => Kind::Dot,
                _ => break,
            };
            self.tokens.push(Token { kind, symbol: Symbol::PLACEHOLDER, span });
            at += 1;
        }
        if at > first {
            self.lexer.bump(at - first);
        }
        Ok(())
    }

    #[inline(always)]
    fn token(&mut self, mut kind: Kind) -> Result<(), Box<Diagnostic>> {
        let mut symbol = Symbol::PLACEHOLDER;
        match kind {
            Kind::Name => symbol = self.name(),
            Kind::UnicodeWord if words::stray_character(self.lexer.slice()).is_some() => kind = Kind::Invalid,
            Kind::UnicodeWord => (kind, symbol) = (Kind::Name, self.name()),
            Kind::OpenParen | Kind::OpenBracket => kind = self.open(kind, self.span())?,
            Kind::OpenBrace => {
                self.candidates.clear();
                self.open(kind, self.span())?;
            }
            Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace => kind = self.close(kind),
            Kind::Assign | Kind::CompoundAssign(_) | Kind::Colon | Kind::Semicolon => kind = self.end_expression(kind),
            Kind::Prefix(_) | Kind::InfixOrPrefix(_) => self.watch_prefixes(),
            Kind::Less => kind = self.less(),
            Kind::Greater => kind = self.greater(),
            Kind::AndAnd if !self.previous().ends_operand() => return self.push_twice(BinaryOp::And),
            Kind::AndAnd | Kind::OrOr => {
                self.drop_candidates_at_this_depth();
                kind = Kind::Infix(if kind == Kind::OrOr { BinaryOp::LogicalOr } else { BinaryOp::LogicalAnd });
            }
            // A decrement is a whole statement. Anywhere else, as in `a--b`, these are two minus signs.
            Kind::Increment(BinaryOp::Sub) if !matches!(self.peek(), Kind::Semicolon | Kind::CloseParen) => {
                return self.push_twice(BinaryOp::Sub);
            }
            Kind::At => return self.attribute(),
            Kind::BadComment => return Err(self.bad_comment()),
            Kind::Invalid if self.lexer.slice() == "\0" => return Err(self.nul()),
            Kind::Invalid if self.lexer.slice() == "\"" => return Err(self.unterminated_string()),
            _ => {}
        }
        self.tokens.push(Token { kind, symbol, span: self.span() });
        Ok(())
    }

    #[inline]
    fn span(&self) -> Span {
        let range = self.lexer.span();
        Span::new(range.start as u32, range.end as u32)
    }

    fn previous(&self) -> Kind {
        self.tokens.last().map_or(Kind::Invalid, |token| token.kind)
    }

    #[inline(never)]
    fn peek(&self) -> Kind {
        self.lexer.clone().next().and_then(Result::ok).unwrap_or(Kind::Invalid)
    }

    #[inline(always)]
    fn name(&mut self) -> Symbol {
        let known = self.names.symbols().len();
        let symbol = self.names.intern(self.lexer.slice());
        if symbol.index() == known && words::is_forbidden(self.lexer.slice()) {
            self.forbidden.push(self.span());
        }
        symbol
    }

    #[inline]
    fn open(&mut self, kind: Kind, span: Span) -> Result<Kind, Box<Diagnostic>> {
        self.depth += 1;
        if self.depth + self.candidates.len() > SHALLOW {
            self.is_deep = true;
            if self.depth > limits::NESTING {
                return Err(limits::exceeded(span, "the nesting of brackets and braces", limits::NESTING).into());
            }
        }
        Ok(kind)
    }

    #[inline]
    fn close(&mut self, kind: Kind) -> Kind {
        self.drop_candidates_at_this_depth();
        self.depth = self.depth.saturating_sub(1);
        kind
    }

    /// No template list holds this token.
    #[inline]
    fn end_expression(&mut self, kind: Kind) -> Kind {
        self.candidates.clear();
        kind
    }

    /// Called before each operator that may be a prefix.
    #[inline]
    fn watch_prefixes(&mut self) {
        let may_be_prefix = |token: &Token| matches!(token.kind, Kind::Prefix(_) | Kind::InfixOrPrefix(_));
        if self.tokens.last_chunk::<2>().is_some_and(|[first, last]| may_be_prefix(last) && may_be_prefix(first)) {
            self.is_deep = true;
        }
    }

    #[inline]
    fn drop_candidates_at_this_depth(&mut self) {
        while self.candidates.pop_if(|candidate| candidate.depth >= self.depth).is_some() {}
    }

    fn less(&mut self) -> Kind {
        if matches!(self.previous(), Kind::Name | Kind::Variable(VariableKind::Var)) {
            self.candidates.push(Candidate { token: self.tokens.len(), depth: self.depth });
            self.is_deep |= self.depth + self.candidates.len() > SHALLOW;
        }
        Kind::Infix(BinaryOp::Lt)
    }

    /// The automaton reads `>` alone, since one that closes a template list joins with nothing.
    fn greater(&mut self) -> Kind {
        if let Some(opener) = self.candidates.pop_if(|candidate| candidate.depth == self.depth) {
            self.tokens[opener.token].kind = Kind::OpenTemplate;
            return Kind::CloseTemplate;
        }
        let (more, kind) = match self.lexer.remainder().as_bytes() {
            [b'>', b'=', ..] => (2, Kind::CompoundAssign(BinaryOp::Shr)),
            [b'>', ..] => (1, Kind::Infix(BinaryOp::Shr)),
            [b'=', ..] => (1, Kind::Infix(BinaryOp::Ge)),
            _ => (0, Kind::Infix(BinaryOp::Gt)),
        };
        self.lexer.bump(more);
        kind
    }

    fn push_twice(&mut self, op: BinaryOp) -> Result<(), Box<Diagnostic>> {
        self.watch_prefixes();
        let start = self.span().start;
        let half =
            |at| Token { kind: Kind::InfixOrPrefix(op), symbol: Symbol::PLACEHOLDER, span: Span::new(at, at + 1) };
        self.tokens.extend([half(start), half(start + 1)]);
        Ok(())
    }

    /// Joins `@` and its name, which may be spelled like a keyword.
    #[inline(never)]
    fn attribute(&mut self) -> Result<(), Box<Diagnostic>> {
        let mut token = Token { kind: Kind::At, symbol: Symbol::PLACEHOLDER, span: self.span() };
        let mut ahead = self.lexer.clone();
        if let Some(Ok(name @ (Kind::Name | Kind::Variable(_) | Kind::Diagnostic | Kind::If | Kind::Else))) =
            ahead.next()
        {
            self.lexer = ahead;
            let called = self.lexer.remainder().starts_with('(') || self.peek() == Kind::OpenParen;
            token.kind = if called && name != Kind::Else { Kind::AttributeCall } else { Kind::Attribute };
            // Left out of the table, keywords stay keywords, and wgpu's attributes are still caught as reserved names.
            let word = self.lexer.slice();
            let is_name = name == Kind::Name && !matches!(word, "coherent" | "volatile");
            token.symbol = if is_name { self.name() } else { self.names.fresh(word) };
            token.span.end = self.span().end;
        }
        self.tokens.push(token);
        Ok(())
    }

    /// Gives up the rest of the file, in which each later quote would search for an end in vain.
    #[cold]
    fn unterminated_string(&self) -> Box<Diagnostic> {
        Diagnostic::error(codes::INVALID_CHARACTER, self.span(), "this string is never closed")
            .note("WGSL has no strings, except for the format of wgpu's `debugPrintf`")
            .into()
    }

    #[cold]
    fn bad_comment(&self) -> Box<Diagnostic> {
        if self.lexer.slice().ends_with('\0') {
            return self.nul();
        }
        Diagnostic::error(codes::UNTERMINATED_COMMENT, self.span(), "this block comment is never closed")
            .note("block comments nest, so each `/*` inside one needs its own `*/`")
            .into()
    }

    #[cold]
    fn nul(&self) -> Box<Diagnostic> {
        let end = self.span().end;
        let message = "WGSL source may not contain a NUL character (U+0000)";
        Diagnostic::error(codes::INVALID_CHARACTER, Span::new(end - 1, end), message).into()
    }
}
