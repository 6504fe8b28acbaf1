//! Wildcard imports, and the diagnostics about them that a filter can change.

use shc_base::{Diagnostic, Severity, Symbol, quote};

use super::modules::{Binding, ModuleId};
use super::{Linker, ROOT};
use crate::codes;
use crate::syntax::header::{Filters, Import, Rule, Visibility};

impl Linker<'_> {
    pub(super) fn load_wildcards(&mut self, id: ModuleId) {
        for index in 0..self.modules[id].header.imports.len() {
            let import = self.modules[id].header.imports[index];
            if import.name.is_none()
                && let Ok(target) = self.module_at(id, &self.import_path(id, index), import.span)
                && !self.modules[id].wildcards.contains_key(&target)
            {
                self.modules[id].wildcards.insert(target, index);
                self.index_wildcard_source(target);
                self.check_wildcard(id, import, target);
                self.check_shadowing(id, import, target);
            }
        }
    }

    fn index_wildcard_source(&mut self, id: ModuleId) {
        if !std::mem::replace(&mut self.modules[id].is_wildcard_source, true) {
            for &name in self.modules[id].bindings.keys() {
                self.wildcard_sources.entry(name).or_default().push(id);
            }
        }
    }

    /// The modules whose wildcard import brings `name` to module `id`, in the order of the imports.
    pub(super) fn wildcards_offering(&self, id: ModuleId, name: Symbol) -> Vec<ModuleId> {
        let (wildcards, sources) =
            (&self.modules[id].wildcards, self.wildcard_sources.get(&name).map_or(&[][..], |s| s));
        // Either list can be long, so the shorter one is searched.
        let mut found =
            if sources.len() < wildcards.len() { sources.to_vec() } else { wildcards.keys().copied().collect() };
        found.retain(|module| wildcards.contains_key(module) && self.offers(*module, name, id));
        found.sort_by_key(|module| wildcards[module]);
        found
    }

    fn check_wildcard(&mut self, id: ModuleId, import: Import, target: ModuleId) {
        let (package, target) = (self.modules[id].package(), &self.modules[target]);
        if package == target.package() {
            return;
        }
        let unsupported = (!target.header.wildcardable).then(|| {
            let message = format!("{} is in another package and is not marked `@!wildcardable`", quote(&target.path));
            (Rule::UnsupportedWildcard, message)
        });
        let in_library = (package != self.modules[ROOT].package()).then(|| {
            (Rule::CrossPackageWildcard, "a library should not import another package with a wildcard".into())
        });
        for (rule, message) in unsupported.into_iter().chain(in_library) {
            let help =
                format!("import the items by name, or put `@diagnostic(off, {})` before the import", rule.name());
            let error = Diagnostic::error(codes::WILDCARD_IMPORT, import.span, message).help(help);
            self.report_filtered(id, import.modifiers.filters, rule, error);
        }
    }

    pub(super) fn check_builtin_shadowing(&mut self, id: ModuleId) {
        if !self.modules[id].header.wildcardable {
            return;
        }
        for item in self.modules[id].items.ids() {
            let (name, modifiers) = (self.name_text(item), self.items[item].modifiers);
            if modifiers.visibility != Visibility::Private && !name.is_empty() && (self.is_builtin)(name) {
                let message = format!("{} hides a builtin wherever this module is imported with `*`", quote(name));
                let warning = Diagnostic::error(codes::WILDCARD_IMPORT, self.name_span(item), message)
                    .severity(Severity::Warning)
                    .help("rename it, or put `@diagnostic(off, builtin_shadow)` before it");
                self.report_filtered(id, modifiers.filters, Rule::BuiltinShadow, warning);
            }
        }
    }

    fn check_shadowing(&mut self, id: ModuleId, wildcard: Import, target: ModuleId) {
        let (own, theirs) = (&self.modules[id].bindings, &self.modules[target].bindings);
        let fewer = if own.len() < theirs.len() { own } else { theirs };
        let names = fewer.keys().filter(|&&name| self.offers(target, name, id));
        let mut shared: Vec<_> = names.filter_map(|name| Some((*name, *own.get(name)?))).collect();
        shared.sort_by_key(|&(_, binding)| self.binding_span(id, binding).start);
        for (name, binding) in shared.into_iter().filter(|_| target != id) {
            let text = self.ast.names.text(name);
            let modifiers = match binding {
                Binding::Item(item) => self.items[item].modifiers,
                Binding::Import(index) => {
                    // Naming the very item that the wildcard gives hides nothing.
                    let same = format!("{}::{text}", self.modules[target].path);
                    if self.absolute(id, &self.import_path(id, index)) == Some(same) {
                        continue;
                    }
                    self.modules[id].header.imports[index].modifiers
                }
            };
            let message = format!("{} hides an item of a wildcard import", quote(text));
            let warning = Diagnostic::error(codes::WILDCARD_IMPORT, self.binding_span(id, binding), message)
                .severity(Severity::Warning)
                .label(wildcard.span, "the hidden item is imported here");
            self.report_filtered(id, modifiers.filters, Rule::WildcardShadow, warning);
        }
    }

    fn report_filtered(&mut self, id: ModuleId, own: Filters, rule: Rule, diagnostic: Diagnostic) {
        let filter = own.get(rule).or(self.filters.get(rule)).or(self.modules[id].header.filters.get(rule));
        if let Some(severity) = filter.unwrap_or(Some(diagnostic.severity)) {
            self.report(diagnostic.severity(severity));
        }
    }
}
