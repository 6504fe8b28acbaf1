//! The loop that reads tokens, and what it decides from their neighbours.

use logos::Logos;
use shc_base::{Diagnostic, Names, Span, Spelling, Symbol};

use super::{Kind, Scanned, Source, Token, runs, signs, words};
use crate::ast::{BinaryOp, VariableKind};
use crate::{codes, limits};

/// Fails only on what makes the rest of the file unreadable. A stray character becomes a [`Kind::Invalid`].
pub(crate) fn scan(source: Source, names: &mut Names) -> Result<Scanned, Box<Diagnostic>> {
    let mut scanner = Scanner {
        source,
        span: Span::default(),
        names,
        // Dense code needs more, but for a file that is mostly comments more would be the peak of a compile's memory.
        tokens: Vec::with_capacity(source.0.len() / 10 + 64),
        forbidden: Vec::new(),
        candidates: Vec::new(),
        depth: 0,
        is_deep: false,
    };
    while let Some(kind) = scanner.next_unusual() {
        scanner.token(kind)?;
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
    source: Source<'a>,
    /// The token being read. The next starts after it.
    span: Span,
    names: &'a mut Names,
    tokens: Vec<Token>,
    forbidden: Vec<Span>,
    candidates: Vec<Candidate>,
    /// How many brackets of any kind are open.
    depth: usize,
    is_deep: bool,
}

impl<'a> Scanner<'a> {
    /// Adds the words and signs that their neighbours do not affect, and reads the token after those. They are most
    /// tokens, and a call to the automaton costs several times more than a turn of this loop.
    #[inline(always)]
    fn next_unusual(&mut self) -> Option<Kind> {
        let (bytes, mut at) = (self.source.0.as_bytes(), self.span.end as usize);
        let mut follows_prefix = self.previous().may_be_prefix();
        loop {
            at += runs::blanks(&bytes[at..]);
            let Some(&[byte, next]) = bytes[at..].first_chunk() else { break };
            if byte.is_ascii_alphabetic() {
                let Some(end) = runs::ascii_word(&bytes[at..]).map(|length| at + length) else { break };
                let span = Span::new(at as u32, end as u32);
                let (kind, symbol) = self.word(span);
                self.tokens.push(Token { kind, symbol, span });
                (at, follows_prefix) = (end, false);
            } else if let Some(sign) = signs::find(byte, next) {
                let span = Span::new(at as u32, at as u32 + 1);
                let is_calm = self.candidates.is_empty() & (self.depth < SHALLOW);
                if !(sign.is_plain & is_calm) | (sign.may_be_prefix & follows_prefix) {
                    self.span = span;
                    return Some(sign.kind);
                }
                self.depth = self.depth.saturating_add_signed(sign.nesting.into());
                self.tokens.push(Token { kind: sign.kind, symbol: Symbol::PLACEHOLDER, span });
                (at, follows_prefix) = (at + 1, sign.may_be_prefix);
            } else if [byte, next] == *b"//" {
                let end = at + runs::printable(&bytes[at..]);
                let Some(b'\n' | b'\r') = bytes.get(end) else { break };
                at = end;
            } else {
                break;
            }
        }
        let (kind, span) = self.automaton(at as u32)?;
        self.span = span;
        Some(kind)
    }

    /// The first token at or after an offset.
    #[inline]
    fn automaton(&self, offset: u32) -> Option<(Kind, Span)> {
        let mut lexer = Kind::lexer(&self.source.0[offset as usize..]);
        let (kind, range) = (lexer.next()?.unwrap_or(Kind::Invalid), lexer.span());
        Some((kind, Span::new(range.start as u32, range.end as u32).moved(offset)))
    }

    /// Keywords are never interned, so a word that is found among the names needs no other look.
    #[inline(always)]
    fn word(&mut self, span: Span) -> (Kind, Symbol) {
        let spelling = Spelling::within(self.source.0, span);
        match self.names.find_spelling(&spelling) {
            Some(symbol) => (Kind::Name, symbol),
            None => self.new_word(span, &spelling),
        }
    }

    #[inline(never)]
    fn new_word(&mut self, span: Span, spelling: &Spelling) -> (Kind, Symbol) {
        let word = self.source.slice(span);
        match words::special(word) {
            None if !word.starts_with("__") => {}
            None | Some(Kind::Name) => self.forbidden.push(span),
            Some(keyword) => return (keyword, Symbol::PLACEHOLDER),
        }
        (Kind::Name, self.names.add_new(word, spelling))
    }

    #[inline(always)]
    fn token(&mut self, mut kind: Kind) -> Result<(), Box<Diagnostic>> {
        let mut symbol = Symbol::PLACEHOLDER;
        match kind {
            Kind::UnicodeWord if words::stray_character(self.text()).is_some() => kind = Kind::Invalid,
            Kind::Name | Kind::UnicodeWord => (kind, symbol) = self.word(self.span),
            Kind::OpenParen | Kind::OpenBracket => self.open()?,
            Kind::OpenBrace => {
                self.candidates.clear();
                self.open()?;
            }
            Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace => {
                self.drop_candidates_at_this_depth();
                self.depth = self.depth.saturating_sub(1);
            }
            // No template list holds one of these.
            Kind::Assign | Kind::CompoundAssign(_) | Kind::Colon | Kind::Semicolon => self.candidates.clear(),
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
            Kind::At => (kind, symbol) = self.attribute(),
            Kind::BadComment => return Err(self.bad_comment()),
            Kind::Invalid if self.text() == "\0" => return Err(self.nul()),
            Kind::Invalid if self.text() == "\"" => return Err(self.unterminated_string()),
            _ => {}
        }
        self.tokens.push(Token { kind, symbol, span: self.span });
        Ok(())
    }

    fn text(&self) -> &'a str {
        self.source.slice(self.span)
    }

    fn rest(&self) -> &'a [u8] {
        &self.source.0.as_bytes()[self.span.end as usize..]
    }

    fn previous(&self) -> Kind {
        self.tokens.last().map_or(Kind::Invalid, |token| token.kind)
    }

    #[inline(never)]
    fn peek(&self) -> Kind {
        self.automaton(self.span.end).map_or(Kind::Invalid, |(kind, _)| kind)
    }

    #[inline]
    fn open(&mut self) -> Result<(), Box<Diagnostic>> {
        self.depth += 1;
        if self.depth + self.candidates.len() > SHALLOW {
            self.is_deep = true;
            if self.depth > limits::NESTING {
                return Err(limits::exceeded(self.span, "the nesting of brackets and braces", limits::NESTING).into());
            }
        }
        Ok(())
    }

    /// Called before each operator that may be a prefix.
    #[inline]
    fn watch_prefixes(&mut self) {
        self.is_deep |= self.tokens.last_chunk::<2>().is_some_and(|last| last.iter().all(|it| it.kind.may_be_prefix()));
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
        let (more, kind) = match self.rest() {
            [b'>', b'=', ..] => (2, Kind::CompoundAssign(BinaryOp::Shr)),
            [b'>', ..] => (1, Kind::Infix(BinaryOp::Shr)),
            [b'=', ..] => (1, Kind::Infix(BinaryOp::Ge)),
            _ => (0, Kind::Infix(BinaryOp::Gt)),
        };
        self.span.end += more;
        kind
    }

    fn push_twice(&mut self, op: BinaryOp) -> Result<(), Box<Diagnostic>> {
        self.watch_prefixes();
        let half =
            |at| Token { kind: Kind::InfixOrPrefix(op), symbol: Symbol::PLACEHOLDER, span: Span::new(at, at + 1) };
        self.tokens.extend([half(self.span.start), half(self.span.start + 1)]);
        Ok(())
    }

    /// Joins `@` and its name, which may be spelled like a keyword.
    #[inline(never)]
    fn attribute(&mut self) -> (Kind, Symbol) {
        let (start, rest) = (self.span.end, self.rest());
        let (kind, span) = match runs::ascii_word(rest).filter(|_| rest[0].is_ascii_alphabetic()) {
            Some(length) => (Kind::Name, Span::new(start, start + length as u32)),
            None => self.automaton(start).unwrap_or((Kind::Invalid, self.span)),
        };
        let word = self.source.slice(span);
        let (kind, symbol) = match kind {
            // Left out of the table, wgpu's attributes are still caught as reserved names.
            Kind::Name if matches!(word, "coherent" | "volatile") => (kind, self.names.fresh(word)),
            Kind::Name => self.word(span),
            _ => (kind, Symbol::PLACEHOLDER),
        };
        let symbol = match kind {
            Kind::Name => symbol,
            Kind::Variable(_) | Kind::Diagnostic | Kind::If | Kind::Else => self.names.fresh(word),
            _ => return (Kind::At, Symbol::PLACEHOLDER),
        };
        self.span.end = span.end;
        let is_called = match self.rest()[runs::blanks(self.rest())..] {
            [b'(', ..] => true,
            [b'@' | b'a'..=b'z', ..] => false,
            _ => self.peek() == Kind::OpenParen,
        };
        (if is_called && kind != Kind::Else { Kind::AttributeCall } else { Kind::Attribute }, symbol)
    }

    /// Gives up the rest of the file, in which each later quote would search for an end in vain.
    #[cold]
    fn unterminated_string(&self) -> Box<Diagnostic> {
        Diagnostic::error(codes::INVALID_CHARACTER, self.span, "this string is never closed")
            .note("WGSL has no strings, except for the format of wgpu's `debugPrintf`")
            .into()
    }

    #[cold]
    fn bad_comment(&self) -> Box<Diagnostic> {
        if self.text().ends_with('\0') {
            return self.nul();
        }
        Diagnostic::error(codes::UNTERMINATED_COMMENT, self.span, "this block comment is never closed")
            .note("block comments nest, so each `/*` inside one needs its own `*/`")
            .into()
    }

    #[cold]
    fn nul(&self) -> Box<Diagnostic> {
        let end = self.span.end;
        let message = "WGSL source may not contain a NUL character (U+0000)";
        Diagnostic::error(codes::INVALID_CHARACTER, Span::new(end - 1, end), message).into()
    }
}
