//! An imported module's `diagnostic` directives, which cover only its own functions.

use rustc_hash::FxHashSet;
use shc_base::Symbol;
use shc_base::arena::{List, SideTable};

use super::modules::ModuleId;
use super::{Linker, ROOT};
use crate::ast::{Ast, Attribute, Directive, ExprId, ExprKind};

pub(super) struct ModuleFilters {
    /// Each module's directives as attributes, at most one for each rule that the checker knows.
    known: SideTable<ModuleId, Vec<Attribute>>,
    /// The first directive for each other rule. These filter nothing, so they stay directives and get one warning.
    pub unknown: Vec<Directive>,
}

/// The rule that a filter's arguments name. A rule with two parts belongs to another compiler.
fn rule_of(ast: &Ast, args: List<ExprId>) -> Option<Symbol> {
    let ExprKind::Name(rule) = ast.exprs[*ast.expr_lists[args].get(1)?].kind else { return None };
    Some(rule)
}

impl Linker<'_> {
    pub(super) fn module_filters(&mut self) -> ModuleFilters {
        let mut filters =
            ModuleFilters { known: SideTable::filled(self.modules.len(), Vec::new()), unknown: Vec::new() };
        let (name, mut seen) = (self.ast.names.intern("diagnostic"), FxHashSet::default());
        for id in self.modules.ids().filter(|&id| self.modules[id].used) {
            for &directive in &self.modules[id].directives {
                let Directive::Diagnostic { args, span } = directive else { continue };
                let Some(rule) = rule_of(&self.ast, args) else { continue };
                let is_known = (self.is_rule)(self.ast.names.text(rule));
                if !seen.insert((is_known.then_some(id), rule)) || id == ROOT {
                    continue;
                }
                if is_known {
                    filters.known[id].push(Attribute { name, args: Some(args), span });
                } else {
                    filters.unknown.push(directive);
                }
            }
        }
        filters
    }
}

impl ModuleFilters {
    /// Adds the module's filters to a function's attributes, except for rules that the function filters itself.
    pub fn add_to_function(&self, ast: &Ast, module: ModuleId, attributes: &mut Vec<Attribute>) {
        let rule = |attribute: &Attribute| attribute.args.and_then(|args| rule_of(ast, args));
        for filter in &self.known[module] {
            if !attributes.iter().any(|own| own.name == filter.name && rule(own) == rule(filter)) {
                attributes.push(*filter);
            }
        }
    }
}
