//! Copies expressions, and points each name that no local hides at the item it means.

use shc_base::arena::List;
use shc_base::{Diagnostic, Severity, Span, Symbol, quote};

use super::Copier;
use crate::ast::{Expr, ExprId, ExprKind};
use crate::codes;
use crate::wesl::Reported;

/// What the names in an expression are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Names {
    References,
    /// Context-dependent words, which refer to no declaration.
    Enumerants,
}

impl Copier<'_, '_> {
    pub(super) fn expr(&mut self, id: ExprId) -> ExprId {
        let copy = self.begin(id);
        self.finish(Names::References);
        copy
    }

    pub(super) fn list(&mut self, list: List<ExprId>, names: Names) -> List<ExprId> {
        let copy = self.begin_list(list);
        self.finish(names);
        copy
    }

    /// Copies one node. Chains of operators can be long, so its operands wait on a stack, not in a recursion.
    #[inline]
    fn begin(&mut self, id: ExprId) -> ExprId {
        let Expr { kind, span } = self.from.exprs[id];
        let copy = self.linker.ast.exprs.add(Expr { kind, span: span.moved(self.start) });
        self.scratch.unfinished.push(copy);
        copy
    }

    fn begin_list(&mut self, list: List<ExprId>) -> List<ExprId> {
        let (first, waiting) = (self.linker.ast.expr_lists.next_id(), self.scratch.unfinished.len());
        for &id in &self.from.expr_lists[list] {
            let copy = self.begin(id);
            self.linker.ast.expr_lists.push(copy);
        }
        self.scratch.unfinished[waiting..].reverse();
        self.linker.ast.expr_lists.since(first)
    }

    /// A later operand begins first, so nodes finish in source order and an error is shown at a name's first use.
    fn finish(&mut self, names: Names) {
        while let Some(id) = self.scratch.unfinished.pop() {
            let Expr { kind, span } = self.linker.ast.exprs[id];
            self.linker.ast.exprs[id].kind = match kind {
                ExprKind::Name(name) if names == Names::Enumerants => ExprKind::Name(self.symbol(name)),
                ExprKind::Name(name) => self.value(name, span).map_or(ExprKind::Error, ExprKind::Name),
                ExprKind::Templated { name, args } => {
                    self.templated(name, args, span, names).unwrap_or(ExprKind::Error)
                }
                ExprKind::Call { callee, args } => self.call(callee, args, names).unwrap_or(ExprKind::Error),
                ExprKind::Unary { op, operand } => ExprKind::Unary { op, operand: self.begin(operand) },
                ExprKind::Binary { op, left, right } => {
                    ExprKind::Binary { op, right: self.begin(right), left: self.begin(left) }
                }
                ExprKind::Index { base, index } => ExprKind::Index { index: self.begin(index), base: self.begin(base) },
                ExprKind::Member { base, name } => ExprKind::Member { base: self.begin(base), name: self.symbol(name) },
                ExprKind::Parenthesized(inner) => ExprKind::Parenthesized(self.begin(inner)),
                ExprKind::String(text) => ExprKind::String(self.linker.ast.names.fresh(self.from.names.text(text))),
                ExprKind::Bool(_) | ExprKind::Int(..) | ExprKind::Float(..) | ExprKind::Default | ExprKind::Error => {
                    kind
                }
            };
        }
    }

    fn templated(&mut self, name: Symbol, args: List<ExprId>, span: Span, names: Names) -> Result<ExprKind, Reported> {
        let args = self.begin_list(args);
        Ok(ExprKind::Templated { name: self.type_or_function(name, span, names)?, args })
    }

    fn call(&mut self, callee: ExprId, args: List<ExprId>, names: Names) -> Result<ExprKind, Reported> {
        let (args, Expr { kind, span }) = (self.begin_list(args), self.from.exprs[callee]);
        let span = span.moved(self.start);
        let kind = match kind {
            ExprKind::Name(name) => ExprKind::Name(self.type_or_function(name, span, names)?),
            ExprKind::Templated { name, args } => self.templated(name, args, span, names)?,
            _ => unreachable!("the grammar calls only names"),
        };
        Ok(ExprKind::Call { callee: self.linker.ast.exprs.add(Expr { kind, span }), args })
    }

    fn type_or_function(&mut self, own: Symbol, span: Span, names: Names) -> Result<Symbol, Reported> {
        let spelled = self.symbol(own);
        let declared = if names == Names::References { self.declared(own, spelled, span)? } else { None };
        declared.map_or_else(|| self.undeclared(spelled), Ok)
    }

    /// A name that is not called, so it could be a local of a conditional block that has ended.
    fn value(&mut self, own: Symbol, span: Span) -> Result<Symbol, Reported> {
        let spelled = self.symbol(own);
        match (self.declared(own, spelled, span)?, self.scratch.scope.lingering(spelled)) {
            (None, None) => self.undeclared(spelled),
            (None, Some(_)) => Ok(self.scratch.scope.extend_scope_of(spelled)),
            (Some(declared), None) => Ok(declared),
            (Some(declared), Some(local)) => {
                let message =
                    format!("{} here is not the local of the `@if` block above", quote(self.file.spelling(own)));
                let warning = Diagnostic::error(codes::AMBIGUOUS_SCOPE, span, message)
                    .severity(Severity::Warning)
                    .label(local, "its scope ends with its block, but some WESL tools extend it");
                self.linker.report(warning.help("rename one of the two"));
                Ok(declared)
            }
        }
    }

    /// The linked symbol of the local or the item that a name means, if the program declares one.
    #[inline]
    fn declared(&mut self, own: Symbol, spelled: Symbol, span: Span) -> Result<Option<Symbol>, Reported> {
        if let Some(local) = self.scratch.scope.find(spelled) {
            return Ok(Some(local));
        }
        let Some(item) = self.linker.meaning(self.module, own, span)? else { return Ok(None) };
        self.linker.trace_reference(span, item);
        Ok(self.linker.add_item(item, None))
    }

    /// The checker finds the builtin of this name, or reports that there is none.
    fn undeclared(&self, name: Symbol) -> Result<Symbol, Reported> {
        let linker = &self.linker;
        let is_lost =
            linker.modules[self.module].has_lost_imports && !(linker.options.is_builtin)(linker.ast.names.text(name));
        if is_lost { Err(Reported) } else { Ok(name) }
    }
}
