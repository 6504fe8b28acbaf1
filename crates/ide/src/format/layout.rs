//! Lays out declarations and statements: one to a line, with the author's blank lines between groups of them.

use std::borrow::Cow;

use shc_frontend::tokens::Kind;

use super::Style;
use super::input::{Comment, Input, Token};
use super::page::Piece;

pub(super) struct Layout<'a> {
    pub input: &'a Input<'a>,
    pub style: Style,
    /// The next token.
    pub at: usize,
    /// The comments that have not been placed.
    pub comments: &'a [Comment<'a>],
    pieces: Vec<Piece<'a>>,
    /// Where each open group begins in `pieces`.
    groups: Vec<usize>,
}

pub(super) fn lay_out<'a>(input: &'a Input<'a>, style: Style) -> Vec<Piece<'a>> {
    let mut layout = Layout { input, style, at: 0, comments: &input.comments, pieces: Vec::new(), groups: Vec::new() };
    layout.statements(input.tokens.len(), true);
    layout.last_comments();
    layout.pieces
}

impl<'a> Layout<'a> {
    pub fn push(&mut self, piece: Piece<'a>) {
        if let Piece::NewLine | Piece::BlankLine | Piece::Remark { ends_line: true, .. } = piece {
            // The groups around one that must break have been marked with it.
            for &begin in self.groups.iter().rev() {
                let Piece::Begin { must_break: must_break @ false } = &mut self.pieces[begin] else { break };
                *must_break = true;
            }
        }
        self.pieces.push(piece);
    }

    pub fn text(&mut self, text: impl Into<Cow<'a, str>>) {
        self.push(Piece::Text(text.into()));
    }

    /// Writes the next token, after the comments before it.
    pub fn token(&mut self) {
        self.comments_before_token();
        self.text(self.input.tokens[self.at].spelling());
        self.at += 1;
    }

    /// A place where the line may or must end. A comment that follows the last token stays on its line.
    pub fn gap(&mut self, piece: Piece<'a>) {
        self.remarks();
        self.push(piece);
    }

    pub fn group(&mut self, inside: impl FnOnce(&mut Self)) {
        self.groups.push(self.pieces.len());
        self.pieces.push(Piece::Begin { must_break: false });
        inside(self);
        self.groups.pop();
        self.pieces.push(Piece::End);
    }

    pub fn kind(&self) -> Option<Kind> {
        self.input.kind(self.at)
    }

    fn statements(&mut self, end: usize, is_module_scope: bool) {
        while self.at < end {
            self.own_line();
            self.statement(is_module_scope);
            let continues_chain =
                self.input.tokens.get(self.at).is_some_and(|next| matches!(next.text, "@elif" | "@else"));
            if is_module_scope
                && self.input.kind(self.at - 1) == Some(Kind::CloseBrace)
                && self.at < end
                && !continues_chain
            {
                self.gap(Piece::BlankLine);
            }
        }
    }

    /// Starts a line for the next token, after a blank one if the author left one.
    fn own_line(&mut self) {
        self.gap(Piece::NewLine);
        self.comments_on_own_lines();
        if self.follows_blank_line() {
            self.push(Piece::BlankLine);
        }
    }

    /// A statement, a clause or a declaration, through its `;` or its last block.
    fn statement(&mut self, is_module_scope: bool) {
        let input = self.input;
        loop {
            let is_import = |at: usize| input.tokens[at].text == "import";
            let mut in_import = false;
            let ends = |&at: &usize| {
                in_import |= is_import(at);
                input.tokens[at].kind == Kind::Semicolon || (input.tokens[at].kind == Kind::OpenBrace && !in_import)
            };
            let (start, end) =
                (self.at, input.outermost(self.at, input.tokens.len()).find(ends).unwrap_or(input.tokens.len()));
            let declares = |kind| input.outermost(start, end).any(|at| input.tokens[at].kind == kind);
            self.phrase(end);
            if self.kind() != Some(Kind::OpenBrace) {
                return self.token();
            }
            if end > start {
                self.space_or_line();
            }
            self.braces(|layout, close| match declares(Kind::Struct) {
                true => layout.members(close),
                false => layout.statements(close, is_module_scope && !declares(Kind::Fn)),
            });
            let joins = |next: &Token| {
                next.kind == Kind::Else || (matches!(next.text, "@elif" | "@else") && next.breaks_before == 0)
            };
            if !input.tokens.get(self.at).is_some_and(joins) {
                return;
            }
            self.space_or_line();
        }
    }

    /// A space, unless a comment ends the line.
    fn space_or_line(&mut self) {
        self.gap(if self.comment_ends_line() { Piece::NewLine } else { Piece::Space });
    }

    /// `inside` is given the position of the `}`.
    fn braces(&mut self, inside: impl FnOnce(&mut Self, usize)) {
        let close = self.input.tokens[self.at].last;
        self.token();
        if self.at == close && self.comments_stay_on_line() {
            self.remarks();
            self.push(Piece::Space);
        } else if self.at < close || self.has_comments() {
            self.push(Piece::Indent);
            inside(self, close);
            self.last_comments();
            self.push(Piece::Dedent);
            self.push(Piece::NewLine);
        }
        self.token();
    }

    fn members(&mut self, close: usize) {
        while self.at < close {
            self.own_line();
            self.phrase(self.element_end(close));
            if self.at < close { self.token() } else { self.text(",") }
        }
    }

    /// The next `,` outside brackets, or else `close`.
    pub fn element_end(&self, close: usize) -> usize {
        self.input.outermost(self.at, close).find(|&at| self.input.tokens[at].kind == Kind::Comma).unwrap_or(close)
    }

    /// Attributes, keywords, separators and expressions, up to `end`.
    pub fn phrase(&mut self, end: usize) {
        let (input, mut previous) = (self.input, None::<usize>);
        while self.at < end {
            let (start, kind) = (self.at, input.tokens[self.at].kind);
            match previous.map(|at| &input.tokens[at]) {
                None => {}
                Some(_) if matches!(kind, Kind::Colon | Kind::Comma) => {}
                Some(attribute) if matches!(attribute.kind, Kind::Attribute | Kind::AttributeCall) => {
                    let starts_function =
                        kind == Kind::Fn || (kind == Kind::Name && input.kind(start + 1) == Some(Kind::Fn));
                    let was_alone = attribute.is_condition() && input.tokens[start].breaks_before > 0;
                    let is_on_function = starts_function && !attribute.is_condition();
                    if is_on_function || was_alone { self.gap(Piece::NewLine) } else { self.space_or_line() }
                }
                Some(_) => self.gap(Piece::Space),
            }
            previous = Some(start);
            match kind {
                Kind::AttributeCall | Kind::Diagnostic => {
                    self.token();
                    self.flat_list();
                }
                Kind::Variable(_) => {
                    self.token();
                    if self.kind() == Some(Kind::OpenTemplate) {
                        self.flat_list();
                    }
                }
                Kind::For => {
                    self.token();
                    self.gap(Piece::Space);
                    self.for_header();
                }
                _ if is_in_expression(kind) => {
                    let is_after = |&at: &usize| !is_in_expression(input.tokens[at].kind);
                    self.expression(input.outermost(start, end).find(is_after).unwrap_or(end));
                }
                _ => self.token(),
            }
        }
    }

    fn for_header(&mut self) {
        let close = self.input.tokens[self.at].last;
        self.bracketed(|layout| {
            while layout.at < close {
                let is_end = |&at: &usize| layout.input.tokens[at].kind == Kind::Semicolon;
                layout.phrase(layout.input.outermost(layout.at, close).find(is_end).unwrap_or(close));
                if layout.at < close {
                    layout.token();
                    if layout.at < close && layout.kind() != Some(Kind::Semicolon) {
                        layout.gap(Piece::Break);
                    }
                }
            }
        });
    }
}

/// Whether a token, or the bracket that it opens, can be part of an expression, a type or an import's path.
fn is_in_expression(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Name | Literal(_)
            | Infix(_)
            | InfixOrPrefix(_)
            | Prefix(_)
            | Increment(_)
            | Dot
            | PathSeparator
            | Underscore
            | At
            | OpenParen
            | OpenBracket
            | OpenTemplate
            | OpenBrace
    )
}
