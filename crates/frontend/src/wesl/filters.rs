//! The directives of the linked program. `enable` and `requires` hold for all of it, but an imported module's
//! `diagnostic` directives cover only that module's functions.

use rustc_hash::FxHashSet;
use shc_base::Symbol;
use shc_base::arena::{List, SideTable};

use super::modules::ModuleId;
use super::{Linker, ROOT};
use crate::ast::{Ast, Attribute, Directive, ExprId, ExprKind};

/// Each imported module's `diagnostic` directives as attributes, at most one for each rule that the checker knows.
pub(super) struct ModuleFilters(SideTable<ModuleId, Vec<Attribute>>);

/// The rule that a filter's arguments name: its vendor's prefix, if it has one, and its own name.
fn rule_of(ast: &Ast, args: List<ExprId>) -> Option<(Option<Symbol>, Symbol)> {
    let word = |id: ExprId| if let ExprKind::Name(word) = ast.exprs[id].kind { Some(word) } else { None };
    let &rule = ast.expr_lists[args].get(1)?;
    match ast.exprs[rule].kind {
        ExprKind::Member { base, name } => Some((Some(word(base)?), name)),
        _ => Some((None, word(rule)?)),
    }
}

impl Linker<'_> {
    pub(super) fn link_directives(&mut self) -> ModuleFilters {
        let mut filters = SideTable::filled(self.modules.len(), Vec::new());
        let (mut seen, mut unknown) = (FxHashSet::default(), Vec::new());
        for id in self.modules.ids() {
            if !self.modules[id].used {
                continue;
            }
            let file = self.file(id);
            for (&directive, &condition) in file.ast().directives.iter().zip(&file.header.directive_conditions) {
                if !self.keeps(id, condition) {
                    continue;
                }
                let directive = self.copy_directive(id, directive);
                if id == ROOT || !matches!(directive, Directive::Diagnostic { .. }) {
                    self.ast.directives.push(directive);
                }
                let Directive::Diagnostic { args, span } = directive else { continue };
                let Some(rule @ (vendor, word)) = rule_of(&self.ast, args) else { continue };
                let spelled = Vec::from_iter(vendor.into_iter().chain([word]).map(|part| self.ast.names.text(part)));
                let is_known = (self.options.is_rule)(&spelled.join("."));
                if !seen.insert((is_known.then_some(id), rule)) || id == ROOT {
                    continue;
                }
                if is_known {
                    filters[id].push(Attribute { name: self.ast.names.intern("diagnostic"), args: Some(args), span });
                } else if vendor.is_none() {
                    // It filters nothing, so it stays a directive and gets one warning. Another vendor's gets none.
                    unknown.push(directive);
                }
            }
        }
        self.ast.directives.extend(unknown);
        ModuleFilters(filters)
    }
}

impl ModuleFilters {
    /// Adds the module's filters to a function's attributes, except for rules that the function filters itself.
    pub fn add_to_function(&self, ast: &Ast, module: ModuleId, attributes: &mut Vec<Attribute>) {
        let rule = |attribute: &Attribute| attribute.args.and_then(|args| rule_of(ast, args));
        for filter in &self.0[module] {
            if !attributes.iter().any(|own| own.name == filter.name && rule(own) == rule(filter)) {
                attributes.push(*filter);
            }
        }
    }
}
