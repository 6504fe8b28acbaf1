//! Which structures a `.name` may be a member of, even in code that the checker never saw.
//!
//! That needs far less than types. Arrays and pointers only wrap a structure, and no operator makes one, so it is
//! enough to follow each expression back to the declarations that it starts from.

use shc_base::Sort;
use shc_frontend::ast::{ExprId, ExprKind};

use super::{Definition, Meaning};
use crate::document::Module;
use crate::index::MOST_ALTERNATIVES;
use crate::{Document, Kind};

/// Bounds the expressions that one question looks at, and so its depth.
const MOST_STEPS: usize = 200;

/// The builtins whose result wraps the same structure as their first argument.
const PASSING_ON: &[&str] = &["array", "workgroupUniformLoad"];

struct Inference<'a> {
    document: &'a Document<'a>,
    steps: usize,
    /// Whether something on the way could not be followed.
    is_partial: bool,
}

impl Document<'_> {
    pub(super) fn member_meanings(&self, module: &Module, base: ExprId, name: &str) -> Vec<Meaning> {
        let mut inference = Inference { document: self, steps: 0, is_partial: false };
        let members = inference.members(module, base, name);
        members.into_iter().map(Meaning::Declaration).chain(inference.is_partial.then_some(Meaning::Unknown)).collect()
    }

    /// The structures that an expression is, holds or points to.
    pub(crate) fn structures(&self, module: &Module, expression: ExprId) -> Vec<Definition> {
        Inference { document: self, steps: 0, is_partial: false }.structures(module, expression)
    }
}

impl Inference<'_> {
    fn members(&mut self, module: &Module, base: ExprId, name: &str) -> Vec<Definition> {
        let member = |it: Definition| Some(Definition::group(&it.module, it.module.file.index().member(it.id, name)?));
        self.structures(module, base).into_iter().filter_map(member).collect()
    }

    fn structures(&mut self, module: &Module, id: ExprId) -> Vec<Definition> {
        let ast = module.file.ast();
        self.steps += 1;
        let sources = match ast.exprs[id].kind {
            _ if self.steps > MOST_STEPS => vec![Meaning::Unknown],
            ExprKind::Error => vec![Meaning::Unknown],
            ExprKind::Name(_) => {
                // A path means what its last segment does.
                let last = module.file.index().name_at(ast.exprs[id].span.end.saturating_sub(1));
                let meanings = last.map(|last| self.document.meanings(module, last)).unwrap_or_default();
                if meanings.is_empty() { vec![Meaning::Unknown] } else { self.document.past_aliases(meanings) }
            }
            ExprKind::Templated { args, .. } => return self.of_all(module, &ast.expr_lists[args]),
            ExprKind::Call { callee, args } => {
                let passes_on = matches!(ast.exprs[callee].kind, ExprKind::Name(name) if PASSING_ON.contains(&ast.names.text(name)));
                let first = ast.expr_lists[args].first().filter(|_| passes_on);
                return self.of_all(module, &Vec::from_iter(first.copied().into_iter().chain([callee])));
            }
            ExprKind::Member { base, name } => {
                self.members(module, base, ast.names.text(name)).into_iter().map(Meaning::Declaration).collect()
            }
            ExprKind::Unary { operand: inner, .. }
            | ExprKind::Index { base: inner, .. }
            | ExprKind::Parenthesized(inner) => {
                return self.structures(module, inner);
            }
            ExprKind::Binary { .. } | ExprKind::Default => Vec::new(),
            ExprKind::Bool(_) | ExprKind::Int(..) | ExprKind::Float(..) | ExprKind::String(_) => Vec::new(),
        };
        self.is_partial |= sources.iter().any(|source| matches!(source, Meaning::Unknown));
        let mut found = Vec::new();
        for source in sources.into_iter().filter_map(Meaning::definition) {
            if source.module.file.index().variants(source.id).len() > MOST_ALTERNATIVES {
                self.is_partial = true;
                continue;
            }
            for variant in source.variants() {
                match (variant.declared().kind, variant.declared().ty.or(variant.declared().init)) {
                    (Kind::Struct, _) => found.push(source.clone()),
                    (_, Some(origin)) => found.extend(self.structures(&variant.module, origin)),
                    (_, None) => {}
                }
            }
        }
        distinct(found)
    }

    fn of_all(&mut self, module: &Module, ids: &[ExprId]) -> Vec<Definition> {
        distinct(ids.iter().flat_map(|&id| self.structures(module, id)).collect())
    }
}

fn distinct(mut found: Vec<Definition>) -> Vec<Definition> {
    let key = |it: &Definition| (it.module.file.real_path().to_owned(), it.id.index());
    found.order_by(key);
    found.dedup_by_key(|it| key(it));
    found
}
