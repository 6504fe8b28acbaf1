//! The state that the grammar's actions share.

use crate::arena::List;
use crate::ast::{Ast, Attribute, Clause, ExprId, Ident, IfArm, StmtId};
use crate::tokens::{Source, Token};
use crate::{Code, Diagnostic, MAX_DIAGNOSTICS, Span, codes, limits, quote};

use super::expressions::Operand;

/// The index of a token.
pub(crate) type At = u32;

/// A list of fields, statements or clauses that is being read.
#[derive(Clone, Copy)]
pub(crate) struct Siblings {
    pub first: u32,
}

impl Siblings {
    #[inline]
    pub fn starting_at(first: usize) -> Self {
        Self { first: first as u32 }
    }
}

/// The elements of lists that are still open. Lists nest, so each moves to its arena only when it is complete.
#[derive(Default)]
pub(crate) struct Pending {
    pub exprs: Vec<Operand>,
    pub stmts: Vec<StmtId>,
    pub arms: Vec<IfArm>,
    pub clauses: Vec<Clause>,
    /// Each `continuing` and `break if` that no enclosing statement has claimed yet.
    pub unclaimed: Vec<StmtId>,
}

pub(crate) struct Builder<'a> {
    pub ast: &'a mut Ast,
    pub source: Source<'a>,
    pub tokens: &'a [Token],
    pub errors: Vec<Diagnostic>,
    pub pending: Pending,
    /// Directives must come before the first declaration.
    pub first_declaration: Option<Span>,
    /// Set once statements are being left out to look for further errors.
    pub recovering: bool,
}

impl Builder<'_> {
    #[inline]
    pub fn token(&self, at: At) -> Token {
        self.tokens[at as usize]
    }

    #[inline]
    pub fn span(&self, at: At) -> Span {
        self.token(at).span
    }

    #[inline]
    pub fn ident(&self, at: At) -> Ident {
        let Token { symbol, span, .. } = self.token(at);
        Ident { symbol, span }
    }

    #[inline]
    pub fn expr_span(&self, id: ExprId) -> Span {
        self.ast.exprs[id].span
    }

    /// Recovery reads some tokens twice, so one place gets only one error.
    #[cold]
    pub fn report(&mut self, error: Diagnostic) {
        if self.errors.len() < MAX_DIAGNOSTICS && self.errors.iter().all(|earlier| earlier.span != error.span) {
            self.errors.push(error);
        }
    }

    #[cold]
    pub fn error(&mut self, code: Code, span: Span, message: &str) {
        self.report(Diagnostic::error(code, span, message));
    }

    #[inline]
    pub fn check_limit(&mut self, count: usize, limit: usize, span: Span, what: &str) {
        if count > limit {
            self.limit_exceeded(limit, span, what);
        }
    }

    /// Only the first is reported, as everything around it is usually over the limit too.
    #[cold]
    fn limit_exceeded(&mut self, limit: usize, span: Span, what: &str) {
        if self.errors.len() < MAX_DIAGNOSTICS && self.errors.iter().all(|error| error.code != codes::SYNTAX_LIMIT) {
            self.errors.push(limits::exceeded(span, what, limit));
        }
    }

    pub fn attribute(&mut self, earlier: Option<List<Attribute>>, at: At, args: Option<(u32, At)>) -> List<Attribute> {
        let name = self.ident(at);
        let span = args.map_or(name.span, |(_, close)| name.span.to(self.span(close)));
        let args = args.map(|(first, _)| self.expression_list(first));
        let id = self.ast.attributes.add(Attribute { name: name.symbol, args, span });
        self.ast.attributes.since(earlier.map_or(id, |earlier| earlier.at(0)))
    }

    #[inline]
    pub fn forbid_attributes(&mut self, attributes: List<Attribute>, place: &str) {
        if !attributes.is_empty() {
            self.misplaced_attribute(self.ast.attributes[attributes.at(0)], place);
        }
    }

    #[cold]
    fn misplaced_attribute(&mut self, attribute: Attribute, place: &str) {
        let name = quote(&format!("@{}", self.ast.names.text(attribute.name)));
        self.error(
            codes::MISPLACED,
            attribute.span,
            &format!("{name} is not allowed here: {place} takes no attributes"),
        );
    }
}
