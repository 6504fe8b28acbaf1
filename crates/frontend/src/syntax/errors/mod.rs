//! What follows when a token does not fit the grammar: the message, and where parsing resumes.

mod causes;
mod extents;
mod recovery;
mod stand_ins;

pub(super) use recovery::Recovery;
use shc_base::{Diagnostic, Span, is_line_break, quote};

use crate::codes;
use crate::tokens::{Kind, Source, Token};

/// A token that does not fit, and what surrounds it. The positions are indices of tokens.
pub(super) struct Failure<'a> {
    source: Source<'a>,
    tokens: &'a [Token],
    /// One past the last token at the end of the file.
    at: usize,
    /// The grammar's names for the tokens that would fit, each in double quotes.
    expected: Vec<String>,
    /// Where the declaration starts.
    pub declaration: usize,
    /// Where the one before it starts.
    previous_declaration: usize,
    /// Where the innermost statement or declaration starts.
    statement: usize,
    /// The first token of `statement` after its attributes.
    head: usize,
    /// The brackets that are open, outermost first.
    open: Vec<usize>,
}

/// Whether a statement or a declaration may start after this token.
fn is_boundary(kind: Kind) -> bool {
    matches!(kind, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::OpenSection | Kind::CloseSection)
}

impl<'a> Failure<'a> {
    pub fn new(source: Source<'a>, tokens: &'a [Token], at: usize, expected: Vec<String>) -> Self {
        let (mut declaration, mut statement, mut open, mut in_import) = (0, 0, Vec::new(), false);
        let mut previous_declaration = 0;
        for (index, token) in tokens[..at].iter().enumerate() {
            match token.kind {
                Kind::OpenParen | Kind::OpenBracket | Kind::OpenTemplate | Kind::OpenBrace => open.push(index),
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseTemplate | Kind::CloseBrace => drop(open.pop()),
                Kind::Import | Kind::Semicolon => in_import = token.kind == Kind::Import,
                _ => {}
            }
            let in_header = open.last().is_some_and(|&opener| tokens[opener].kind == Kind::OpenParen);
            if is_boundary(token.kind) && !in_header && !in_import {
                statement = index + 1;
                if open.is_empty() {
                    (previous_declaration, declaration) = (declaration, statement);
                }
            }
        }
        let mut failure =
            Self { source, tokens, at, expected, declaration, previous_declaration, statement, head: 0, open };
        failure.head = failure.after_attributes(statement);
        failure
    }

    /// The declaration that is whole but has not joined the tree, since the parser stopped at the very next token.
    pub fn unfinished(&self) -> Option<&'a [Token]> {
        (self.at == self.declaration).then(|| &self.tokens[self.previous_declaration..self.at])
    }

    pub fn explain(&self) -> Diagnostic {
        causes::ALL.iter().find_map(|cause| cause(self)).unwrap_or_else(|| self.expected_but_found())
    }

    /// From the start of the statement through the token after the failure.
    pub fn statement_span(&self) -> Span {
        self.span(self.statement).to(self.span(self.at + 1))
    }

    fn kind(&self, at: usize) -> Option<Kind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    fn found(&self) -> Option<Kind> {
        self.kind(self.at)
    }

    fn previous(&self) -> Option<Kind> {
        self.kind(self.at.checked_sub(1)?)
    }

    /// The last token stands for the end of the file.
    fn span(&self, at: usize) -> Span {
        self.tokens.get(at).or(self.tokens.last()).map_or_else(Span::default, |token| token.span)
    }

    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| self.source.slice(token.span))
    }

    fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|name| name.trim_matches('"') == terminal)
    }

    fn starts_line(&self, at: usize) -> bool {
        let gap = |before: usize| Span::new(self.span(before).end, self.span(at).start);
        at == 0 || at >= self.tokens.len() || self.source.slice(gap(at - 1)).contains(is_line_break)
    }

    /// How many bytes precede a token on its line, if it is the first token there.
    fn indentation(&self, at: usize) -> Option<usize> {
        let gap = Span::new(self.span(at.checked_sub(1)?).end, self.span(at).start);
        self.source.slice(gap).rsplit_once(is_line_break).map(|(_, before)| before.len())
    }

    fn after_attributes(&self, mut at: usize) -> usize {
        loop {
            at = match self.kind(at) {
                Some(Kind::Attribute | Kind::Visibility) if at < self.at => at + 1,
                Some(Kind::AttributeCall) if at < self.at => self.after_brackets(at + 1),
                _ => return at,
            }
        }
    }

    /// The position after the bracket that closes the one at `open`.
    fn after_brackets(&self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |token: &Token| {
            match token.kind {
                Kind::OpenParen | Kind::OpenBracket | Kind::OpenTemplate => depth += 1,
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseTemplate => depth -= 1,
                _ => {}
            }
            depth <= 0
        };
        self.tokens[open..].iter().position(closes).map_or(self.tokens.len(), |length| open + length + 1)
    }

    /// The innermost bracket that this statement opened and has not closed.
    fn open_in_statement(&self) -> Option<usize> {
        self.open.last().copied().filter(|&opener| opener >= self.statement)
    }

    fn declaration_kind(&self) -> Option<Kind> {
        self.kind(self.after_attributes(self.declaration))
    }

    fn in_signature(&self) -> bool {
        self.kind(self.head) == Some(Kind::Fn) && self.statement == self.declaration
    }

    fn in_struct(&self) -> bool {
        !self.open.is_empty() && self.declaration_kind() == Some(Kind::Struct)
    }

    /// Whether a `;` would have completed the statement, and the next one seems to start here.
    fn lacks_semicolon(&self) -> bool {
        self.expects(";")
            && !self.expects("fn")
            && !self.expects("return")
            && self.open_in_statement().is_none()
            && (self.starts_line(self.at) || self.found() == Some(Kind::CloseBrace))
    }

    /// Whether the token that does not fit is one that a repair put there.
    fn is_at_stand_in(&self) -> bool {
        self.tokens.get(self.at).is_some_and(|token| token.kind == Kind::Error || token.span.start == token.span.end)
    }

    fn found_text(&self) -> String {
        match self.found() {
            None => "the end of the file".into(),
            Some(Kind::OpenTemplate) => "`<`, which here starts a template list".into(),
            Some(_) => quote(self.text(self.at)),
        }
    }

    fn expected_but_found(&self) -> Diagnostic {
        let message = |expected: &str| format!("expected {expected}, found {}", self.found_text());
        if self.lacks_semicolon() {
            let last = self.span(self.at - 1);
            return Diagnostic::error(
                codes::SYNTAX,
                last,
                format!("expected `;` after {}", quote(self.text(self.at - 1))),
            );
        }
        let error = Diagnostic::error(codes::SYNTAX, self.span(self.at), message(&self.expectation()));
        match self.open_in_statement() {
            _ if self.expects("infix") && self.is_beside_template() => {
                error.help("if `<` and `>` are meant as comparisons, put parentheses around each one")
            }
            Some(opener) if matches!(self.found(), None | Some(Kind::Semicolon | Kind::OpenBrace)) => {
                error.label(self.span(opener), "this is still open")
            }
            _ => error,
        }
    }

    /// What would fit, in a few words.
    fn expectation(&self) -> String {
        const CLASSES: [(&str, &str); 5] = [
            ("fn", "a declaration"),
            ("return", "a statement"),
            ("literal", "an expression"),
            ("case", "`case` or `default`"),
            ("op=", "`=`, a compound assignment, `++` or `--`"),
        ];
        if let Some((_, class)) = CLASSES.iter().find(|(terminal, _)| self.expects(terminal)) {
            return (*class).into();
        }
        if self.expects("name") && self.expects("path") && self.kind(self.head) != Some(Kind::Import) {
            return "a type".into();
        }
        // Whatever merely continues an operand or adds an attribute is noise.
        let is_noise = |terminal: &str| match terminal {
            "." | "[" | "<" | "infix" | "infix or prefix" | "path" | "@name" | "@name(" => true,
            "(" => self.expects("."),
            _ => false,
        };
        let terminals = self.expected.iter().map(|name| name.trim_matches('"')).filter(|name| !is_noise(name));
        let mut words: Vec<_> =
            terminals.map(|name| if name == "name" { "a name".into() } else { format!("`{name}`") }).collect();
        match words.pop() {
            Some(last) if words.is_empty() => last,
            Some(last) => format!("{} or {last}", words.join(", ")),
            None => "something else".into(),
        }
    }

    fn is_beside_template(&self) -> bool {
        self.found() == Some(Kind::OpenTemplate) || self.previous() == Some(Kind::CloseTemplate)
    }
}
