//! The state that the grammar's actions share.

use shc_base::arena::List;
use shc_base::{Code, Diagnostic, Dialect, MAX_DIAGNOSTICS, Span, quote};

use super::conditions::{Chain, is_condition};
use super::expressions::Operand;
use super::wesl_items::Wesl;
use crate::ast::{Ast, Attribute, Clause, ExprId, Ident, IfArm, StmtId};
use crate::tokens::{Source, Token};
use crate::{codes, limits};

/// The index of a token.
pub(crate) type At = u32;

/// A list of fields, statements or clauses that is being read.
#[derive(Clone, Copy)]
pub(crate) struct Siblings {
    pub first: u32,
    pub chain: Chain,
}

impl Siblings {
    #[inline]
    pub fn starting_at(first: usize) -> Self {
        Self { first: first as u32, chain: None }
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

/// What is known of a file. It outlives the restarts of the parser that follow syntax errors.
#[derive(Default)]
pub(crate) struct File {
    pub dialect: Dialect,
    pub errors: Vec<Diagnostic>,
    /// Absent for plain WGSL.
    pub wesl: Option<Wesl>,
    /// In plain WGSL, directives must come before the first declaration.
    pub first_declaration: Option<Span>,
    /// Set once tokens are being replaced to get past a syntax error.
    pub recovering: bool,
    /// Set after an error from which any later one may follow. The rest is still read, for the tree.
    pub is_muted: bool,
    /// Set when a declaration is lost along with its name.
    pub is_garbled: bool,
}

impl File {
    /// Recovery reads some tokens twice, so one place gets only one error.
    #[cold]
    pub fn report(&mut self, error: Diagnostic) {
        if !self.is_muted
            && self.errors.len() < MAX_DIAGNOSTICS
            && self.errors.iter().all(|earlier| earlier.span != error.span)
        {
            self.errors.push(error);
        }
    }
}

pub(crate) struct Builder<'a> {
    pub ast: &'a mut Ast,
    pub source: Source<'a>,
    pub tokens: &'a [Token],
    pub pending: Pending,
    pub file: &'a mut File,
}

impl<'a> Builder<'a> {
    pub fn new(ast: &'a mut Ast, source: Source<'a>, tokens: &'a [Token], file: &'a mut File) -> Self {
        let pending = Pending { exprs: Vec::with_capacity(32), stmts: Vec::with_capacity(64), ..Pending::default() };
        Self { ast, source, tokens, pending, file }
    }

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

    #[cold]
    pub fn error(&mut self, code: Code, span: Span, message: &str) {
        self.file.report(Diagnostic::error(code, span, message));
    }

    #[inline]
    pub fn check_limit(&mut self, count: usize, limit: usize, span: Span, what: &str) {
        if count > limit {
            self.limit_exceeded(limit, span, what);
        }
    }

    /// Only the first is reported, as everything around it is usually over the limit too. It is never muted, since
    /// it tells that the tree is not safe to walk.
    #[cold]
    fn limit_exceeded(&mut self, limit: usize, span: Span, what: &str) {
        if self.file.errors.iter().all(|error| error.code != codes::SYNTAX_LIMIT) {
            self.file.errors.push(limits::exceeded(span, what, limit));
        }
    }

    pub fn attribute(&mut self, earlier: Option<List<Attribute>>, at: At, args: Option<(u32, At)>) -> List<Attribute> {
        let name = self.ident(at);
        if self.file.wesl.is_none() && is_condition(self.ast.names.text(name.symbol)) {
            self.condition_in_wgsl(name.span);
        }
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
        let name = self.ast.names.text(attribute.name);
        if is_condition(name) {
            return;
        }
        let name = quote(&format!("@{name}"));
        self.error(
            codes::MISPLACED,
            attribute.span,
            &format!("{name} is not allowed here: {place} takes no attributes"),
        );
    }
}
