//! The tokens that take the place of broken ones. They declare what the broken ones seem to, so that later uses of
//! that name are not errors too.

use std::ops::Range;

use shc_base::{Span, Symbol};

use super::Failure;
use super::causes::is_type_name;
use crate::ast::VariableKind;
use crate::tokens::{Kind, Token};

impl Failure<'_> {
    /// Tokens of these kinds for the source text of `range`. A name among them is the token at `name`.
    pub(super) fn spell(&self, range: Range<usize>, name: Option<usize>, kinds: &[Kind]) -> Vec<Token> {
        let whole = if range.is_empty() {
            let end = self.span(range.start.saturating_sub(1)).end;
            Span::new(end, end)
        } else {
            self.span(range.start).to(self.span(range.end - 1))
        };
        // Spans stay in order: what precedes the error token is at the start, and what follows it is at the end.
        let mut from = whole.start;
        let token = |&kind: &Kind| {
            if let (Kind::Name, Some(name)) = (kind, name) {
                from = self.span(name).end;
                return self.tokens[name];
            }
            let span = Span::new(from, if kind == Kind::Error { whole.end } else { from });
            from = span.end;
            Token { kind, symbol: Symbol::PLACEHOLDER, span }
        };
        kinds.iter().map(token).collect()
    }

    /// The name that the tokens from `first` declare, in WGSL's way or in C's.
    fn declared_name(&self, first: usize, end: usize) -> Option<usize> {
        let is_name = |at: usize| at < end && self.kind(at) == Some(Kind::Name);
        let mut at = first;
        while matches!(self.kind(at), Some(Kind::OpenBracket)) {
            at = self.after_brackets(at);
        }
        let has_keyword = matches!(self.kind(at), Some(Kind::Variable(_) | Kind::Fn | Kind::Struct | Kind::Alias));
        let mut words = usize::from(has_keyword);
        at += words;
        if has_keyword && self.kind(at) == Some(Kind::OpenTemplate) {
            at = self.after_brackets(at);
        }
        // After a keyword the name comes first, unless that word belongs to another language: `const float pi`.
        if has_keyword && is_name(at) && !(is_name(at + 1) && (is_type_name(self.text(at)) || self.text(at) == "mut")) {
            return Some(at);
        }
        let mut name = None;
        // The last of several words is the name: `uniform vec3<f32> tint`.
        while at < end && (words < 2 || !self.starts_line(at)) {
            match self.kind(at)? {
                Kind::OpenTemplate => at = self.after_brackets(at),
                _ if is_name(at) && self.text(at) != "in" => (name, words, at) = (Some(at), words + 1, at + 1),
                _ => break,
            }
        }
        name.filter(|_| words >= 2 || self.text(at) == "in")
    }

    /// Whether a statement that lacks its `;` may lack more, as `let a = vec3` does. Checking it as it stands would
    /// then find errors that are only signs of this one.
    pub(super) fn may_be_cut_short(&self) -> bool {
        let is_lone_operand = self.expects("op=") && self.previous() != Some(Kind::CloseParen);
        let ends_open = matches!(self.previous(), Some(Kind::Name | Kind::Path | Kind::CloseTemplate));
        is_lone_operand || (ends_open && !matches!(self.kind(self.head), Some(Kind::Import | Kind::Extensions(_))))
    }

    pub(super) fn statement_stand_in(&self, range: Range<usize>) -> Vec<Token> {
        use Kind::*;
        let name = self.declared_name(self.head, range.end);
        let kinds: &[_] = match name {
            _ if self.is_among_clauses() => &[Case, Error, OpenBrace, CloseBrace],
            Some(_) => &[Variable(VariableKind::Let), Name, Assign, Error, Semicolon],
            None => &[Underscore, Assign, Error, Semicolon],
        };
        let head = self.head.min(range.end);
        [self.modifiers(range.start..head), self.spell(head..range.end, name, kinds)].concat()
    }

    /// Whether the innermost open brace is that of a `switch`.
    fn is_among_clauses(&self) -> bool {
        let Some(&brace) = self.open.iter().rfind(|&&at| self.tokens[at].kind == Kind::OpenBrace) else { return false };
        let mut header = self.tokens[..brace].iter().rev().take_while(|token| !super::is_boundary(token.kind));
        header.any(|token| token.kind == Kind::Switch)
    }

    /// For the part of a statement's header that lies between its keyword and the `{` at `end`.
    pub(super) fn header_stand_in(&self, end: usize) -> Option<(Range<usize>, Vec<Token>)> {
        use Kind::*;
        let keyword = self.head + usize::from(self.kind(self.head) == Some(Else));
        let range = keyword + 1..end;
        let name = self.declared_name(range.start + usize::from(self.kind(range.start) == Some(OpenParen)), end);
        let kinds: &[_] = match (self.kind(keyword)?, name) {
            _ if self.at <= keyword => return None,
            (If | While | Switch, _) => &[Error],
            (For, Some(_)) => {
                &[OpenParen, Variable(VariableKind::Var), Name, Assign, Error, Semicolon, Semicolon, CloseParen]
            }
            (For, None) => &[OpenParen, Semicolon, Error, Semicolon, CloseParen],
            _ => return None,
        };
        Some((range.clone(), self.spell(range, name, kinds)))
    }

    pub(super) fn member_stand_in(&self, range: Range<usize>) -> Vec<Token> {
        self.spell(range.clone(), Some(range.start), &[Kind::Name, Kind::Colon, Kind::Error, Kind::Comma])
    }

    pub(super) fn declaration_stand_in(&self, end: usize) -> Option<Vec<Token>> {
        use Kind::*;
        let head = self.after_attributes(self.declaration).min(end);
        let name = self.declared_name(head, end)?;
        let kinds = [Variable(VariableKind::Const), Name, Assign, Error, Semicolon];
        Some([self.modifiers(self.declaration..head), self.spell(head..end, Some(name), &kinds)].concat())
    }

    /// The condition and the visibility among these attributes. With them, a stand-in clashes with no other branch.
    fn modifiers(&self, Range { start: mut at, end }: Range<usize>) -> Vec<Token> {
        let mut kept = Vec::new();
        while at < end {
            let next = if self.tokens[at].kind == Kind::AttributeCall { self.after_brackets(at + 1) } else { at + 1 };
            if matches!(self.text(at), "@if" | "@elif" | "@else" | "public" | "private") && next <= self.at.min(end) {
                kept.extend(&self.tokens[at..next]);
            }
            at = next;
        }
        kept
    }
}
