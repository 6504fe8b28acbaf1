//! WESL's `@if`, `@elif` and `@else`. They are decided as each node is read, so a removed node is checked for
//! syntax and never joins its parent.

use rustc_hash::FxHashMap;
use shc_base::arena::List;
use shc_base::{Diagnostic, Remedy, Span, Symbol, quote};

use super::builder::Builder;
use crate::ast::{Attribute, BinaryOp, ExprId, ExprKind, UnaryOp};
use crate::codes;

pub(crate) struct Features<'a> {
    pub flags: FxHashMap<&'a str, bool>,
    /// Whether a flag that is not given is an error. Otherwise it is false.
    pub strict: bool,
}

/// What the previous sibling means for an `@elif` or `@else`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Chain {
    None,
    /// No branch has been kept yet.
    Open,
    Decided,
}

#[inline]
pub(crate) fn is_condition(attribute: &str) -> bool {
    matches!(attribute, "if" | "elif" | "else")
}

impl Builder<'_, '_> {
    /// The node's other attributes, or nothing if the node is removed.
    #[inline]
    pub fn translate(&mut self, chain: &mut Chain, attributes: List<Attribute>) -> Option<List<Attribute>> {
        if self.file.wesl.is_none() { Some(attributes) } else { self.apply_conditions(chain, attributes) }
    }

    fn apply_conditions(&mut self, chain: &mut Chain, attributes: List<Attribute>) -> Option<List<Attribute>> {
        let (previous, mut kept) = (std::mem::replace(chain, Chain::None), None);
        let others = self.take_attributes(attributes, |this, attribute| {
            if !is_condition(this.ast.names.text(attribute.name)) {
                return false;
            }
            if kept.replace(this.branch(attribute, previous, chain)).is_some() {
                let message = "only one `@if`, `@elif` or `@else` is allowed here; join conditions with `&&`";
                this.error(codes::INVALID_CONDITION, attribute.span, message);
            }
            true
        });
        kept.unwrap_or(true).then_some(others)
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

    /// Whether this branch is the one that is kept.
    fn branch(&mut self, attribute: Attribute, previous: Chain, chain: &mut Chain) -> bool {
        let name = self.ast.names.text(attribute.name);
        let (is_first, is_last) = (name == "if", name == "else");
        if !is_first && previous == Chain::None && !self.file.recovering {
            let message = format!("`@{name}` must come right after something marked `@if` or `@elif`");
            self.error(codes::INVALID_CONDITION, attribute.span, &message);
        }
        let decided = !is_first && previous == Chain::Decided;
        if is_last {
            return !decided;
        }
        let holds = match attribute.args.map(|args| &self.ast.expr_lists[args]) {
            Some(&[condition]) => self.holds(condition),
            _ => self.invalid_condition(attribute.span, "this attribute takes one condition, as in `@if(SHADOWS)`"),
        };
        *chain = if decided || holds { Chain::Decided } else { Chain::Open };
        holds && !decided
    }

    /// Nothing short-circuits, so that every flag is checked.
    fn holds(&mut self, mut condition: ExprId) -> bool {
        // Recursion is safe only within the limit on nesting.
        if self.file.errors.iter().any(|error| error.code == codes::SYNTAX_LIMIT) {
            return false;
        }
        let mut later = Vec::new();
        while let ExprKind::Binary { op: op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr), left, right } =
            self.ast.exprs[condition].kind
        {
            later.push((op, right));
            condition = left;
        }
        let span = self.expr_span(condition);
        let first = match self.ast.exprs[condition].kind {
            ExprKind::Bool(value) => value,
            ExprKind::Name(flag) if !self.ast.names.text(flag).contains("::") => self.flag(flag, span),
            ExprKind::Parenthesized(inner) => self.holds(inner),
            ExprKind::Unary { op: UnaryOp::Not, operand } => !self.holds(operand),
            _ => self.invalid_condition(span, "a condition is made of flags, `true`, `false`, `!`, `&&` and `||`"),
        };
        later.into_iter().rfold(first, |value, (op, right)| match op {
            BinaryOp::LogicalAnd => value & self.holds(right),
            _ => value | self.holds(right),
        })
    }

    fn flag(&mut self, flag: Symbol, span: Span) -> bool {
        let Some(wesl) = &mut self.file.wesl else { return false };
        let name = self.ast.names.text(flag);
        let value = wesl.features.flags.get(name).copied();
        if value.is_none() && wesl.features.strict && wesl.unset_flags.insert(flag) {
            let error = Diagnostic::error(codes::UNSET_FEATURE, span, format!("the flag {} is not set", quote(name)));
            self.file.report(error.remedy(Remedy::DecideFlag { name: name.into() }));
        }
        value.unwrap_or(false)
    }

    fn invalid_condition(&mut self, span: Span, message: &str) -> bool {
        self.error(codes::INVALID_CONDITION, span, message);
        false
    }

    #[cold]
    pub fn condition_in_wgsl(&mut self, span: Span) {
        if self.file.errors.iter().all(|error| error.code != codes::NEEDS_WESL) {
            let message = format!("{} is WESL, not WGSL", quote(self.source.slice(span)));
            self.file.report(Diagnostic::error(codes::NEEDS_WESL, span, message).remedy(Remedy::TurnOnWesl));
        }
    }
}
