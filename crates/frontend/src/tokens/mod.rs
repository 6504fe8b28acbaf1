//! Text to tokens. This pass also settles all that WGSL leaves to context, so that the grammar is LALR(1): it
//! finds template lists, and splits `--` and `&&` where they are two operators.

mod kind;
pub(crate) mod wesl;
pub(crate) mod words;

use logos::{Lexer, Logos};

use crate::ast::{BinaryOp, VariableKind};
use crate::{Diagnostic, Names, Span, Symbol, codes, limits};
pub(crate) use kind::{Extensions, Kind, Literal};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// Meaningful for a name or an attribute.
    pub symbol: Symbol,
    pub span: Span,
}

/// One file's text, and the offset of its first byte.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub text: &'a str,
    pub start: u32,
}

impl<'a> Source<'a> {
    #[inline]
    pub fn slice(self, span: Span) -> &'a str {
        &self.text[(span.start - self.start) as usize..(span.end - self.start) as usize]
    }
}

pub(crate) struct Scanned {
    pub tokens: Vec<Token>,
    /// The first use of each word that may not be a name, if `names` did not hold it before.
    pub forbidden: Vec<Span>,
}

/// Fails only on what makes the rest of the file unreadable. A stray character becomes a [`Kind::Invalid`].
pub(crate) fn scan(source: Source, names: &mut Names) -> Result<Scanned, Box<Diagnostic>> {
    let mut scanner = Scanner {
        lexer: Kind::lexer(source.text),
        start: source.start,
        names,
        tokens: Vec::with_capacity(source.text.len() / 3 + 8),
        forbidden: Vec::new(),
        candidates: Vec::new(),
        depth: 0,
    };
    while let Some(kind) = scanner.lexer.next() {
        scanner.token(kind.unwrap_or(Kind::Invalid))?;
    }
    Ok(Scanned { tokens: scanner.tokens, forbidden: scanner.forbidden })
}

/// A `<` that may turn out to open a template list.
struct Candidate {
    token: usize,
    depth: usize,
}

struct Scanner<'a> {
    lexer: Lexer<'a, Kind>,
    start: u32,
    names: &'a mut Names,
    tokens: Vec<Token>,
    forbidden: Vec<Span>,
    candidates: Vec<Candidate>,
    /// How many brackets of any kind are open.
    depth: usize,
}

impl Scanner<'_> {
    #[inline(always)]
    fn token(&mut self, mut kind: Kind) -> Result<(), Box<Diagnostic>> {
        let mut symbol = Symbol::PLACEHOLDER;
        match kind {
            Kind::Name => symbol = self.name(),
            Kind::UnicodeWord if words::stray_character(self.lexer.slice()).is_some() => kind = Kind::Invalid,
            Kind::UnicodeWord => (kind, symbol) = (Kind::Name, self.names.intern(self.lexer.slice())),
            Kind::OpenParen | Kind::OpenBracket => self.open()?,
            Kind::OpenBrace => {
                self.candidates.clear();
                self.open()?;
            }
            Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace => {
                self.drop_candidates_at_this_depth();
                self.depth = self.depth.saturating_sub(1);
            }
            Kind::Assign | Kind::CompoundAssign(_) | Kind::Colon | Kind::Semicolon => self.candidates.clear(),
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
            _ => {}
        }
        self.tokens.push(Token { kind, symbol, span: self.span() });
        Ok(())
    }

    #[inline]
    fn span(&self) -> Span {
        let range = self.lexer.span();
        Span::new(self.start + range.start as u32, self.start + range.end as u32)
    }

    fn previous(&self) -> Kind {
        self.tokens.last().map_or(Kind::Invalid, |token| token.kind)
    }

    #[inline(never)]
    fn peek(&self) -> Kind {
        self.lexer.clone().next().and_then(Result::ok).unwrap_or(Kind::Invalid)
    }

    #[inline]
    fn name(&mut self) -> Symbol {
        let (word, known) = (self.lexer.slice(), self.names.symbols().len());
        let symbol = self.names.intern(word);
        if symbol.index() == known && words::is_forbidden(word) {
            self.forbidden.push(self.span());
        }
        symbol
    }

    #[inline]
    fn open(&mut self) -> Result<(), Box<Diagnostic>> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(limits::exceeded(self.span(), "the nesting of brackets and braces", limits::NESTING).into());
        }
        Ok(())
    }

    #[inline]
    fn drop_candidates_at_this_depth(&mut self) {
        while self.candidates.pop_if(|candidate| candidate.depth >= self.depth).is_some() {}
    }

    fn less(&mut self) -> Kind {
        if matches!(self.previous(), Kind::Name | Kind::Variable(VariableKind::Var)) {
            self.candidates.push(Candidate { token: self.tokens.len(), depth: self.depth });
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
            token.symbol = self.name();
            token.span.end = self.span().end;
        }
        self.tokens.push(token);
        Ok(())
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
