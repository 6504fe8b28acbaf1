//! Drafts expressions and types, with only the parentheses that WGSL needs.

use shc_base::Symbol;
use shc_base::arena::List;

use super::draft::Drafter;
use super::literals;
use crate::ast::{BinaryOp, Expr, ExprId, ExprKind, UnaryOp};
use crate::syntax::precedence::{Binding, binding};

pub(super) fn operator(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Sub => "-",
        BinaryOp::Mul => "*",
        BinaryOp::Div => "/",
        BinaryOp::Rem => "%",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::Shl => "<<",
        BinaryOp::Shr => ">>",
        BinaryOp::Eq => "==",
        BinaryOp::Ne => "!=",
        BinaryOp::Lt => "<",
        BinaryOp::Le => "<=",
        BinaryOp::Gt => ">",
        BinaryOp::Ge => ">=",
        BinaryOp::LogicalAnd => "&&",
        BinaryOp::LogicalOr => "||",
    }
}

fn prefix(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Negate => "-",
        UnaryOp::Not => "!",
        UnaryOp::Complement => "~",
        UnaryOp::Deref => "*",
        UnaryOp::AddressOf => "&",
    }
}

impl Drafter<'_> {
    /// The expression inside any parentheses that the tree kept.
    fn bare(&self, id: ExprId) -> Expr {
        if let ExprKind::Parenthesized(inner) = self.ast.exprs[id].kind { self.bare(inner) } else { self.ast.exprs[id] }
    }

    fn operator_of(&self, id: ExprId) -> Option<BinaryOp> {
        if let ExprKind::Binary { op, .. } = self.bare(id).kind { Some(op) } else { None }
    }

    /// Chains such as `a + b + c` and `a.b[c]` lean left and may be long, so their left edge is walked with a loop.
    pub fn expr(&mut self, id: ExprId) {
        let (mut chain, mut first) = (Vec::new(), self.bare(id));
        while let ExprKind::Binary { left, .. }
        | ExprKind::Index { base: left, .. }
        | ExprKind::Member { base: left, .. } = first.kind
        {
            let is_enclosed = match first.kind {
                ExprKind::Binary { op, .. } => {
                    self.operator_of(left).is_some_and(|earlier| binding(earlier, op) != Some(Binding::Looser))
                }
                _ => matches!(self.bare(left).kind, ExprKind::Binary { .. } | ExprKind::Unary { .. }),
            };
            self.write(if is_enclosed { "(" } else { "" });
            chain.push((first, is_enclosed));
            first = self.bare(left);
        }
        self.link(first);
        for (link, is_enclosed) in chain.into_iter().rev() {
            self.write(if is_enclosed { ")" } else { "" });
            self.link(link);
        }
    }

    /// Writes an expression without its left operand or its base.
    fn link(&mut self, Expr { kind, span }: Expr) {
        let minify = self.options.minify;
        match kind {
            ExprKind::Bool(value) => self.token(if value { "true" } else { "false" }),
            ExprKind::Int(suffix, value) => {
                let written = self.options.sources.text(span).trim_start_matches(['(', ' ']);
                let in_hex = !minify && (written.starts_with("0x") || written.starts_with("0X"));
                self.token(&literals::integer(suffix, value, in_hex));
            }
            ExprKind::Float(suffix, value) => self.token(&literals::float(suffix, value, minify)),
            ExprKind::String(text) => self.token(&format!("\"{}\"", self.ast.names.text(text))),
            ExprKind::Default => self.token("default"),
            ExprKind::Name(name) => self.reference(name),
            ExprKind::Templated { name, args } => match self.short_type(name, args).filter(|_| minify) {
                Some(alias) => self.builtin(&alias),
                None => {
                    self.reference(name);
                    self.template(args);
                }
            },
            ExprKind::Call { callee, args } => {
                self.expr(callee);
                self.call_arguments(args, span.end - span.start);
            }
            ExprKind::Unary { op, operand } => {
                self.token(prefix(op));
                self.enclosed_if(self.operator_of(operand).is_some(), operand);
            }
            ExprKind::Binary { op, right, .. } => {
                self.write(&format!(" {} ", operator(op)));
                // The naga of wgpu 0.17 reads `a-1` as `a` and a negative number.
                if minify && op == BinaryOp::Sub && self.starts_with_number(right) {
                    self.token(" ");
                }
                // In `a < b >> c`, the `<` would open a template list.
                let is_enclosed = |later| {
                    binding(op, later) != Some(Binding::Tighter) || (op, later) == (BinaryOp::Lt, BinaryOp::Shr)
                };
                self.enclosed_if(self.operator_of(right).is_some_and(is_enclosed), right);
            }
            ExprKind::Index { index, .. } => {
                self.token("[");
                self.expr(index);
                self.token("]");
            }
            ExprKind::Member { name, .. } => {
                self.token(".");
                self.token(self.ast.names.text(name));
            }
            ExprKind::Parenthesized(inner) => self.expr(inner),
            ExprKind::Error => unreachable!("a tree with an error is not printed"),
        }
    }

    fn starts_with_number(&self, mut id: ExprId) -> bool {
        while let ExprKind::Binary { left, .. } = self.bare(id).kind {
            id = left;
        }
        matches!(self.bare(id).kind, ExprKind::Int(..) | ExprKind::Float(..))
    }

    fn enclosed_if(&mut self, is_enclosed: bool, id: ExprId) {
        self.write(if is_enclosed { "(" } else { "" });
        self.expr(id);
        self.write(if is_enclosed { ")" } else { "" });
    }

    /// The predeclared alias for a vector or matrix type, such as `vec3f` for `vec3<f32>`.
    fn short_type(&self, name: Symbol, args: List<ExprId>) -> Option<String> {
        let &[only] = &self.ast.expr_lists[args] else { return None };
        let ExprKind::Name(scalar) = self.bare(only).kind else { return None };
        let generator = self.ast.names.text(name);
        let letter = match (generator.as_bytes(), self.ast.names.text(scalar)) {
            ([b'v', b'e', b'c', _] | [b'm', b'a', b't', _, b'x', _], "f32") => 'f',
            ([b'v', b'e', b'c', _] | [b'm', b'a', b't', _, b'x', _], "f16") => 'h',
            ([b'v', b'e', b'c', _], "i32") => 'i',
            ([b'v', b'e', b'c', _], "u32") => 'u',
            _ => return None,
        };
        (self.is_builtin(name) && self.is_builtin(scalar)).then(|| format!("{generator}{letter}"))
    }

    /// Writes nothing for an empty list.
    pub fn template(&mut self, args: List<ExprId>) {
        use BinaryOp::{Add, Div, Mul, Rem, Sub};
        if args.is_empty() {
            return;
        }
        self.token("<");
        // Only arithmetic can stand bare in a template list. Other operators could end the list, or hide that it is one.
        self.separated(self.ast.expr_lists[args].iter(), ", ", |drafter, &id| {
            drafter.enclosed_if(!matches!(drafter.operator_of(id), None | Some(Add | Sub | Mul | Div | Rem)), id);
        });
        self.token(">");
    }

    pub fn arguments(&mut self, args: List<ExprId>) {
        self.token("(");
        self.list(args);
        self.token(")");
    }

    /// A call that was long in the source gets a line for each argument, or for each few if they are short.
    fn call_arguments(&mut self, args: List<ExprId>, source_bytes: u32) {
        const LONGEST_ON_ONE_LINE: u32 = 120;
        const SHORT_ARGUMENT: u32 = 16;
        const SHORT_ARGUMENTS_PER_LINE: usize = 8;
        if self.options.minify || args.len() < 2 || source_bytes <= LONGEST_ON_ONE_LINE {
            return self.arguments(args);
        }
        let args = &self.ast.expr_lists[args];
        let is_short = |&id: &ExprId| self.ast.exprs[id].span.end - self.ast.exprs[id].span.start <= SHORT_ARGUMENT;
        let per_line = if args.iter().all(is_short) { SHORT_ARGUMENTS_PER_LINE } else { 1 };
        self.token("(");
        self.indented(|drafter| {
            for line in args.chunks(per_line) {
                drafter.new_line();
                drafter.separated(line.iter(), ", ", |drafter, &id| drafter.enclosed_if(drafter.ends_open(id), id));
                drafter.token(",");
            }
        });
        self.token(")");
    }

    pub fn list(&mut self, list: List<ExprId>) {
        self.separated(self.ast.expr_lists[list].iter().enumerate(), ", ", |drafter, (position, &id)| {
            drafter.enclosed_if(position + 1 < list.len() && drafter.ends_open(id), id);
        });
    }

    /// Whether a `>` in the next element of a list would make a template list of a `<` here, as in `f(a < b, c > d)`.
    fn ends_open(&self, id: ExprId) -> bool {
        let ExprKind::Binary { op, right, .. } = self.bare(id).kind else { return false };
        op == BinaryOp::Lt || (matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr) && self.ends_open(right))
    }
}
