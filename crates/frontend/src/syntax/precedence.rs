//! Which of two binary operators takes the operand between them.

use shc_base::{Diagnostic, Dialect, MAX_DIAGNOSTICS, Remedy, Severity, Span};

use super::builder::Builder;
use crate::ast::{BinaryOp, ExprId, ExprKind};
use crate::codes;

/// How an operator that follows the right operand of an earlier one relates to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binding {
    /// It takes that operand.
    Tighter,
    /// It takes the earlier operator's result.
    Looser,
}

/// Absent where WGSL asks for parentheses.
#[inline]
pub(crate) fn binding(earlier: BinaryOp, later: BinaryOp) -> Option<Binding> {
    use BinaryOp::*;
    use Binding::{Looser, Tighter};
    match (earlier, later) {
        (Add | Sub, Mul | Div | Rem) => Some(Tighter),
        (Add | Sub | Mul | Div | Rem, Add | Sub | Mul | Div | Rem) => Some(Looser),
        (And, And) | (Or, Or) | (Xor, Xor) | (LogicalAnd, LogicalAnd) | (LogicalOr, LogicalOr) => Some(Looser),
        (And | Or | Xor, _) | (_, And | Or | Xor) => None,
        (LogicalAnd | LogicalOr, LogicalAnd | LogicalOr) => None,
        (LogicalAnd | LogicalOr, _) => Some(Tighter),
        (_, LogicalAnd | LogicalOr) => Some(Looser),
        (Eq | Ne | Lt | Le | Gt | Ge, Eq | Ne | Lt | Le | Gt | Ge) => None,
        (Eq | Ne | Lt | Le | Gt | Ge, _) => Some(Tighter),
        (_, Eq | Ne | Lt | Le | Gt | Ge) => Some(Looser),
        (Shl | Shr, _) | (_, Shl | Shr) => None,
    }
}

impl BinaryOp {
    /// A higher number binds more tightly. Where WGSL orders two operators, it agrees.
    pub fn precedence_in_c(self) -> u8 {
        use BinaryOp::*;
        match self {
            LogicalOr => 0,
            LogicalAnd => 1,
            Or => 2,
            Xor => 3,
            And => 4,
            Eq | Ne => 5,
            Lt | Le | Gt | Ge => 6,
            Shl | Shr => 7,
            Add | Sub => 8,
            Mul | Div | Rem => 9,
        }
    }
}

impl Builder<'_> {
    /// Reports that `later` follows the operation `earlier`, a part of `tree`, where WGSL gives the two no order.
    /// Gives the order that C has.
    #[cold]
    pub(super) fn mixed_operators(&mut self, tree: ExprId, earlier: ExprId, later: BinaryOp, at: Span) -> Binding {
        let ExprKind::Binary { op, left, .. } = self.ast.exprs[earlier].kind else { return Binding::Looser };
        let in_c = if later.precedence_in_c() > op.precedence_in_c() { Binding::Tighter } else { Binding::Looser };
        let (left, whole) = (self.expr_span(left), self.expr_span(tree));
        let reports = match self.file.dialect {
            Dialect::Wgsl => &self.file.errors,
            Dialect::Wgpu => &self.ast.leniencies,
        };
        // One report is enough for an expression. After a syntax error, the parser reads some of them again.
        let is_reported = |report: &Diagnostic| report.span.is_some_and(|span| span == at || whole.contains(span));
        if reports.len() >= MAX_DIAGNOSTICS || reports.iter().any(is_reported) {
            return in_c;
        }

        let earlier = self.tokens[self.tokens.partition_point(|token| token.span.start < left.end)].span;
        let (first, second) = (self.source.slice(earlier), self.source.slice(at));
        let (looser, tighter) = (format!("`(a {first} b) {second} c`"), format!("`a {first} (b {second} c)`"));
        let report = |code, message| {
            Diagnostic::error(code, at, message).label(earlier, "WGSL gives no order between it and this operator")
        };
        match self.file.dialect {
            Dialect::Wgsl => {
                let message = format!("`{second}` cannot follow `{first}` without parentheses");
                let error = report(codes::MIXED_OPERATORS, message);
                let compares = |operator| matches!(operator, "<" | "<=" | ">" | ">=");
                self.file.report(if compares(first) && compares(second) {
                    error.help(format!("comparisons do not chain: write `a {first} b && b {second} c`"))
                } else {
                    let help = format!("add parentheses: write {looser} or {tighter}");
                    error.remedy(Remedy::RewriteOrUseWgpuDialect { help })
                });
            }
            Dialect::Wgpu => {
                let message = format!("`{second}` follows `{first}` without parentheses, so C's precedence applies");
                let help = format!("in WGSL this is {}", if in_c == Binding::Tighter { tighter } else { looser });
                self.ast.leniencies.push(report(codes::C_PRECEDENCE, message).severity(Severity::Warning).help(help));
            }
        }
        in_c
    }
}
