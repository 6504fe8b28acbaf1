//! Which modules may use an item, and which items the host may name.

use rustc_hash::FxHashMap;
use shc_base::{Diagnostic, Span, quote};

use super::items::ItemId;
use super::modules::ModuleId;
use super::{Linker, ROOT};
use crate::ast::{DeclarationKind, ExprKind, STAGES, VariableKind};
use crate::syntax::header::Visibility;
use crate::{codes, limits};

/// A place where a module names an item.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub from: ModuleId,
    pub item: ItemId,
    pub span: Span,
    pub reexports: bool,
}

impl Linker<'_> {
    pub(super) fn note_use(&mut self, place: Use) -> ItemId {
        self.uses.push(place);
        place.item
    }

    fn follows_visibility(&self, item: ItemId) -> bool {
        self.items[item]
            .module()
            .is_some_and(|module| self.packages_with_visibility.contains(self.modules[module].package()))
    }

    fn visibility(&self, item: ItemId) -> Visibility {
        if self.follows_visibility(item) { self.modifiers(item).visibility } else { Visibility::Public }
    }

    pub(super) fn is_visible(&self, item: ItemId, from: ModuleId) -> bool {
        self.items[item].module().is_none_or(|module| match self.visibility(item) {
            Visibility::Public => true,
            Visibility::Package => self.modules[module].package() == self.modules[from].package(),
            Visibility::Private => module == from,
        })
    }

    fn is_hidden(&self, item: ItemId) -> bool {
        !self.items[item].exposed && self.follows_visibility(item)
    }

    /// An override that the host may not set under its own name.
    pub(super) fn is_hidden_override(&self, item: ItemId) -> bool {
        let (ast, declaration) = self.declaration(item);
        let DeclarationKind::Variable(variable) = declaration.kind else { return false };
        ast.variables[variable].kind == VariableKind::Override && self.is_hidden(item)
    }

    pub(super) fn check_visibility(&mut self) {
        if self.packages_with_visibility.is_empty() {
            return;
        }
        let by_symbol: FxHashMap<_, _> =
            self.reached.iter().filter_map(|&item| Some((self.items[item].symbol?, item))).collect();
        let aliased = |item: ItemId| {
            let DeclarationKind::Alias { ty, .. } = self.items[item].linked?.kind else { return None };
            let ExprKind::Name(name) = self.ast.exprs[ty].kind else { return None };
            by_symbol.get(&name).copied()
        };
        let widened = |&item: &ItemId| {
            let target = std::iter::successors(aliased(item), |&next| aliased(next)).take(limits::NESTING).last()?;
            self.widening_alias(item, target)
        };
        // A library has no entry point, and owes the host nothing.
        let is_program = self.reached.iter().any(|&item| self.has_attribute(item, STAGES));
        let errors: Vec<_> = (self.uses.iter().filter_map(|&place| self.invisible_use(place)))
            .chain(self.reached.iter().filter(|_| is_program).filter_map(|&item| self.hidden_from_host(item)))
            .chain(self.reached.iter().filter_map(widened))
            .take(shc_base::MAX_DIAGNOSTICS)
            .collect();
        for error in errors {
            self.report(error);
        }
    }

    fn invisible_use(&self, Use { from, item, span, reexports }: Use) -> Option<Diagnostic> {
        let fault = match self.visibility(item) {
            Visibility::Public => return None,
            _ if reexports => "is not `public`, so it cannot be re-exported",
            _ if self.is_visible(item, from) => return None,
            Visibility::Package => "is not `public`, so only its own package can use it",
            Visibility::Private => "is `private`, so only its own module can use it",
        };
        let error = Diagnostic::error(codes::VISIBILITY, span, format!("{} {fault}", quote(self.name_text(item))));
        Some(error.label(self.name_span(item), "declared here"))
    }

    fn has_attribute(&self, item: ItemId, names: &[&str]) -> bool {
        let mut attributes = self.items[item].linked.iter().flat_map(|linked| &self.ast.attributes[linked.attributes]);
        attributes.any(|found| names.contains(&self.ast.names.text(found.name)))
    }

    fn hidden_from_host(&self, item: ItemId) -> Option<Diagnostic> {
        let declaration = self.items[item].linked.filter(|_| self.is_hidden(item))?;
        let has = |names| self.has_attribute(item, names);
        let what = match declaration.kind {
            DeclarationKind::Function(_) if has(STAGES) => "entry point",
            DeclarationKind::Variable(_) if has(&["binding"]) => "resource",
            DeclarationKind::Variable(id) if self.is_hidden_override(item) && self.ast.variables[id].init.is_none() => {
                "override"
            }
            DeclarationKind::Function(_)
            | DeclarationKind::Variable(_)
            | DeclarationKind::Alias { .. }
            | DeclarationKind::Struct { .. }
            | DeclarationKind::ConstAssert(_) => return None,
        };
        let (module, name) = (self.items[item].module()?, self.name_text(item));
        let help = match self.visibility(item) {
            _ if module == ROOT => "remove `private`".into(),
            Visibility::Public => {
                let import = format!("public import {}::{name};", self.modules[module].path);
                format!("add {} to the root module", quote(&import))
            }
            Visibility::Package | Visibility::Private => {
                "make it `public`, and re-export it from the root module with `public import`".into()
            }
        };
        let message = format!("the host needs the {what} {}, but the root module does not expose it", quote(name));
        Some(Diagnostic::error(codes::VISIBILITY, self.name_span(item), message).help(help))
    }

    fn widening_alias(&self, alias: ItemId, target: ItemId) -> Option<Diagnostic> {
        let is_struct = matches!(self.declaration(target).1.kind, DeclarationKind::Struct { .. });
        (is_struct && self.follows_visibility(alias) && self.visibility(alias) > self.visibility(target)).then(|| {
            let message = format!("the alias {} is more visible than its structure", quote(self.name_text(alias)));
            Diagnostic::error(codes::VISIBILITY, self.name_span(alias), message)
                .label(self.name_span(target), "declared here")
        })
    }
}
