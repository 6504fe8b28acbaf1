//! WESL's `@if`, `@elif` and `@else`. The parser checks their form and notes what each one governs. It decides none,
//! so one parse serves every set of flags.

use shc_base::arena::{Id, List};
use shc_base::{Diagnostic, Remedy, Span, quote};

use super::builder::Builder;
use crate::ast::{Attribute, BinaryOp, ExprId, ExprKind, Ident, UnaryOp};
use crate::codes;

pub(crate) type ConditionId = Id<Condition>;

/// One branch of a chain such as `@if(A) .. @elif(B) .. @else ..`.
#[derive(Clone, Copy)]
pub(crate) struct Condition {
    pub test: Test,
    /// The branch before this one.
    pub earlier: Option<ConditionId>,
    /// The chain's `@if`.
    pub first: ConditionId,
    /// The condition of the `@if(..) { declarations }` around it.
    pub section: Option<ConditionId>,
    /// From the attribute to the end of what it governs.
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum Test {
    /// Made only of flags, `true`, `false`, `!`, `&&`, `||` and parentheses.
    Expr(ExprId),
    Else,
    /// It has been reported, and counts as false.
    Malformed,
}

/// The previous sibling's condition, if an `@elif` or `@else` may follow it.
pub(crate) type Chain = Option<ConditionId>;

#[inline]
pub(crate) fn is_condition(attribute: &str) -> bool {
    matches!(attribute, "if" | "elif" | "else")
}

impl Builder<'_> {
    /// Splits the attributes of the node that ends at `last` into WGSL's and its condition.
    #[inline]
    pub fn take_condition(
        &mut self,
        chain: &mut Chain,
        attributes: List<Attribute>,
        last: Span,
    ) -> (List<Attribute>, Option<ConditionId>) {
        let (previous, mut condition) = (chain.take(), None);
        if self.file.wesl.is_none() {
            return (attributes, None);
        }
        let others = self.take_attributes(attributes, |this, attribute| {
            if !is_condition(this.ast.names.text(attribute.name)) {
                return false;
            }
            let id = this.branch(attribute, previous, last);
            *chain = (this.ast.names.text(attribute.name) != "else").then_some(id);
            if condition.replace(id).is_some() {
                let message = "only one `@if`, `@elif` or `@else` is allowed here; join conditions with `&&`";
                this.error(codes::INVALID_CONDITION, attribute.span, message);
            }
            true
        });
        (others, condition)
    }

    /// The attributes that `take` leaves.
    pub fn take_attributes(
        &mut self,
        attributes: List<Attribute>,
        mut take: impl FnMut(&mut Self, Attribute) -> bool,
    ) -> List<Attribute> {
        let (first, mut left) = (attributes.range().start, 0);
        for id in attributes.ids() {
            let attribute = self.ast.attributes[id];
            if !take(self, attribute) {
                self.ast.attributes[attributes.at(left)] = attribute;
                left += 1;
            }
        }
        List::new(first..first + left)
    }

    /// Runs a check whose errors count only where `condition` holds.
    pub fn check_under(&mut self, condition: Option<ConditionId>, check: impl FnOnce(&mut Self)) {
        let known = self.file.errors.len();
        check(self);
        if let (Some(condition), Some(wesl)) = (condition, &mut self.file.wesl) {
            wesl.header.conditional_errors.extend(self.file.errors.drain(known..).map(|error| (condition, error)));
        }
    }

    fn branch(&mut self, attribute: Attribute, previous: Chain, last: Span) -> ConditionId {
        let name = self.ast.names.text(attribute.name);
        let (is_first, is_last) = (name == "if", name == "else");
        if !is_first && previous.is_none() && !self.file.recovering {
            let message = format!("`@{name}` must come right after something marked `@if` or `@elif`");
            self.error(codes::INVALID_CONDITION, attribute.span, &message);
        }
        let test = match attribute.args.map(|args| &self.ast.expr_lists[args]) {
            _ if is_last => Test::Else,
            Some(&[test]) => self.test(test),
            _ => self.malformed(attribute.span, "this attribute takes one condition, as in `@if(SHADOWS)`"),
        };
        let (earlier, conditions) = (previous.filter(|_| !is_first), &mut self.header().conditions);
        let first = earlier.map_or(conditions.next_id(), |earlier| conditions[earlier].first);
        conditions.add(Condition { test, earlier, first, section: None, span: attribute.span.to(last) })
    }

    /// Checks the form of a condition, and notes the flags in it.
    fn test(&mut self, root: ExprId) -> Test {
        let (mut test, mut unvisited) = (Test::Expr(root), vec![root]);
        while let Some(id) = unvisited.pop() {
            let span = self.expr_span(id);
            match self.ast.exprs[id].kind {
                ExprKind::Bool(_) => {}
                ExprKind::Name(symbol) if !self.ast.names.text(symbol).contains("::") => {
                    self.header().flags.push(Ident { symbol, span });
                }
                ExprKind::Parenthesized(inner) | ExprKind::Unary { op: UnaryOp::Not, operand: inner } => {
                    unvisited.push(inner);
                }
                ExprKind::Binary { op: BinaryOp::LogicalAnd | BinaryOp::LogicalOr, left, right } => {
                    unvisited.extend([right, left]);
                }
                _ => test = self.malformed(span, "a condition is made of flags, `true`, `false`, `!`, `&&` and `||`"),
            }
        }
        test
    }

    fn malformed(&mut self, span: Span, message: &str) -> Test {
        self.error(codes::INVALID_CONDITION, span, message);
        Test::Malformed
    }

    #[cold]
    pub fn condition_in_wgsl(&mut self, span: Span) {
        if self.file.errors.iter().all(|error| error.code != codes::NEEDS_WESL) {
            let message = format!("{} is WESL, not WGSL", quote(self.source.slice(span)));
            self.file.report(Diagnostic::error(codes::NEEDS_WESL, span, message).remedy(Remedy::TurnOnWesl));
        }
    }
}
