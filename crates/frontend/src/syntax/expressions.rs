//! Actions that build expressions. Operator precedence is settled here.

use shc_base::arena::List;
use shc_base::{Span, quote};

use super::builder::{At, Builder};
use super::literal;
use super::precedence::{Binding, binding};
use crate::ast::{BinaryOp, Expr, ExprId, ExprKind, UnaryOp};
use crate::tokens::{Kind, Token};
use crate::{codes, limits};

/// An expression, measured against the limits.
#[derive(Clone, Copy)]
pub(crate) struct Operand {
    pub id: ExprId,
    /// How deep it nests, left spines aside.
    depth: u16,
    /// How many operators or accesses in a row it ends with.
    chain: u16,
}

impl Operand {
    #[inline]
    pub fn unchained(self) -> Self {
        Self { chain: 0, ..self }
    }
}

impl Builder<'_> {
    #[inline]
    fn leaf(&mut self, kind: ExprKind, span: Span) -> Operand {
        Operand { id: self.ast.exprs.add(Expr { kind, span }), depth: 0, chain: 0 }
    }

    #[inline]
    fn measured(&mut self, id: ExprId, mut depth: u16, mut chain: u16, at: Span) -> Operand {
        if usize::from(depth) > limits::NESTING || usize::from(chain) > limits::OPERATOR_CHAIN {
            self.too_large(depth, chain, at);
            (depth, chain) = (0, 0);
        }
        Operand { id, depth, chain }
    }

    #[cold]
    fn too_large(&mut self, depth: u16, chain: u16, at: Span) {
        self.check_limit(depth.into(), limits::NESTING, at, "the nesting of this expression or type");
        self.check_limit(chain.into(), limits::OPERATOR_CHAIN, at, "this chain of operators");
    }

    #[inline]
    pub fn name(&mut self, at: At) -> Operand {
        let name = self.ident(at);
        self.leaf(ExprKind::Name(name.symbol), name.span)
    }

    pub fn unread(&mut self, at: At) -> Operand {
        self.leaf(ExprKind::Error, self.span(at))
    }

    /// Stands for an expression whose error has been reported.
    pub fn error_expr(&mut self, span: Span) -> ExprId {
        self.leaf(ExprKind::Error, span).id
    }

    pub fn default_selector(&mut self, at: At) -> Operand {
        self.leaf(ExprKind::Default, self.span(at))
    }

    pub fn literal(&mut self, at: At) -> Operand {
        let Token { kind: Kind::Literal(kind), span, .. } = self.token(at) else { unreachable!() };
        let text = self.source.slice(span);
        let value = literal::value(kind, text, &mut self.ast.names).unwrap_or_else(|fault| {
            self.error(codes::INVALID_LITERAL, span, &format!("the literal {} {fault}", quote(text)));
            ExprKind::Error
        });
        self.leaf(value, span)
    }

    pub fn templated(&mut self, name: At, (first, close): (u32, At)) -> Operand {
        let (name, (args, depth)) = (self.ident(name), self.nested_list(first));
        let kind = ExprKind::Templated { name: name.symbol, args };
        let id = self.ast.exprs.add(Expr { kind, span: name.span.to(self.span(close)) });
        self.measured(id, depth, 0, name.span)
    }

    pub fn call(&mut self, name: At, template: Option<(u32, At)>, (first, close): (u32, At)) -> Operand {
        // The arguments lie above the template list among the pending expressions, so they go first.
        let (args, depth) = self.nested_list(first);
        let callee = match template {
            Some(template) => self.templated(name, template),
            None => self.name(name),
        };
        let (start, kind) = (self.span(name), ExprKind::Call { callee: callee.id, args });
        let id = self.ast.exprs.add(Expr { kind, span: start.to(self.span(close)) });
        self.measured(id, depth.max(callee.depth), 0, start)
    }

    /// Parentheses around most expressions only widen the span.
    pub fn parenthesized(&mut self, open: At, inner: Operand, close: At) -> Operand {
        let span = self.span(open).to(self.span(close));
        let expr = &mut self.ast.exprs[inner.id];
        if matches!(expr.kind, ExprKind::Name(_) | ExprKind::Templated { .. } | ExprKind::Member { .. }) {
            let id = self.ast.exprs.add(Expr { kind: ExprKind::Parenthesized(inner.id), span });
            return self.measured(id, inner.depth + 1, 0, span);
        }
        expr.span = span;
        inner.unchained()
    }

    pub fn member(&mut self, base: Operand, name: At) -> Operand {
        let name = self.ident(name);
        let kind = ExprKind::Member { base: base.id, name: name.symbol };
        let id = self.ast.exprs.add(Expr { kind, span: self.expr_span(base.id).to(name.span) });
        self.measured(id, base.depth, base.chain + 1, name.span)
    }

    pub fn index(&mut self, base: Operand, index: Operand, close: At) -> Operand {
        let (kind, close) = (ExprKind::Index { base: base.id, index: index.id }, self.span(close));
        let id = self.ast.exprs.add(Expr { kind, span: self.expr_span(base.id).to(close) });
        self.measured(id, base.depth.max(index.depth + 1), base.chain + 1, close)
    }

    pub fn unary(&mut self, at: At, operand: Operand) -> Operand {
        let token = self.token(at);
        let op = match token.kind {
            Kind::Prefix(op) => op,
            Kind::InfixOrPrefix(BinaryOp::Sub) => UnaryOp::Negate,
            Kind::InfixOrPrefix(BinaryOp::Mul) => UnaryOp::Deref,
            Kind::InfixOrPrefix(BinaryOp::And) => UnaryOp::AddressOf,
            kind => unreachable!("the grammar does not take {kind:?} for a prefix"),
        };
        let kind = ExprKind::Unary { op, operand: operand.id };
        let id = self.ast.exprs.add(Expr { kind, span: token.span.to(self.expr_span(operand.id)) });
        self.measured(id, operand.depth + 1, 0, token.span)
    }

    /// Appends `op right` to `tree`, below each operator down its right edge that binds more loosely.
    pub fn binary(&mut self, tree: Operand, at: At, right: Operand) -> Operand {
        let Token { kind: Kind::Infix(op) | Kind::InfixOrPrefix(op), span, .. } = self.token(at) else {
            unreachable!()
        };
        let (id, end) = (self.ast.exprs.next_id(), self.expr_span(right.id).end);
        let (mut left, mut parent, mut depth) = (tree.id, None, right.depth + 1);
        while let Some((earlier, operand)) = self.open_binary(left) {
            match binding(earlier, op).unwrap_or_else(|| self.mixed_operators(tree.id, left, op, span)) {
                Binding::Tighter => self.ast.exprs[left].span.end = end,
                Binding::Looser => break,
            }
            (parent, left, depth) = (Some(left), operand, depth + 1);
        }
        let kind = ExprKind::Binary { op, left, right: right.id };
        self.ast.exprs.add(Expr { kind, span: Span::new(self.expr_span(left).start, end) });
        if let Some(ExprKind::Binary { right, .. }) = parent.map(|parent| &mut self.ast.exprs[parent].kind) {
            *right = id;
        }
        self.measured(if parent.is_some() { tree.id } else { id }, depth.max(tree.depth), tree.chain + 1, span)
    }

    /// The operator and right operand of a binary expression that has no parentheses around it.
    #[inline]
    fn open_binary(&self, id: ExprId) -> Option<(BinaryOp, ExprId)> {
        match self.ast.exprs[id] {
            Expr { kind: ExprKind::Binary { op, left, right }, span } if span.start == self.expr_span(left).start => {
                Some((op, right))
            }
            _ => None,
        }
    }

    #[inline]
    pub fn no_expressions(&self) -> u32 {
        self.pending.exprs.len() as u32
    }

    #[inline]
    pub fn first_expression(&mut self, element: Operand) -> u32 {
        self.next_expression(self.no_expressions(), element)
    }

    #[inline]
    pub fn next_expression(&mut self, first: u32, element: Operand) -> u32 {
        self.pending.exprs.push(element);
        first
    }

    pub fn expression_list(&mut self, first: u32) -> List<ExprId> {
        self.nested_list(first).0
    }

    /// Completes the innermost list, and gives the depth of the expression that holds it.
    #[inline]
    fn nested_list(&mut self, first: u32) -> (List<ExprId>, u16) {
        let (start, mut depth) = (self.ast.expr_lists.next_id(), 0);
        for element in &self.pending.exprs[first as usize..] {
            self.ast.expr_lists.push(element.id);
            depth = element.depth.max(depth);
        }
        self.pending.exprs.truncate(first as usize);
        (self.ast.expr_lists.since(start), depth + 1)
    }
}
