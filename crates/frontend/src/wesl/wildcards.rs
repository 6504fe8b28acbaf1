//! Wildcard imports, and the diagnostics about them that a filter can change.

use shc_base::{Diagnostic, Severity, Sort, Span, quote};

use super::modules::ModuleId;
use super::parsed::Binding;
use super::{Linker, ROOT, Reported};
use crate::codes;
use crate::syntax::header::Visibility;
use crate::syntax::rules::{Filters, Rule};

impl Linker<'_> {
    pub(super) fn load_wildcards(&mut self, id: ModuleId) {
        let file = self.file(id);
        for import in file.header.imports.ids().filter(|&import| file.header.imports[import].name.is_none()) {
            let modifiers = file.header.imports[import].modifiers;
            if !self.keeps(id, modifiers.condition) {
                continue;
            }
            let span = self.modules[id].binding_span(Binding::Import(import));
            match self.module_at(id, &self.modules[id].import_path(import), span) {
                Ok(target) if self.modules[id].wildcards.contains_key(&target) => {}
                Ok(target) => {
                    self.modules[id].wildcards.insert(target, import);
                    self.index_wildcard_source(target);
                    self.check_wildcard(id, span, modifiers.filters, target);
                    self.check_shadowing(id, span, target);
                }
                Err(Reported) => self.modules[id].has_lost_imports = true,
            }
        }
    }

    fn index_wildcard_source(&mut self, id: ModuleId) {
        if !std::mem::replace(&mut self.modules[id].is_wildcard_source, true) {
            let file = &self.modules[id].file;
            for name in file.bound_names() {
                self.wildcard_sources.entry(file.spelling(name).into()).or_default().push(id);
            }
        }
    }

    /// What the wildcard imports of module `id` bring as `name`, in the order of the imports.
    pub(super) fn wildcards_offering(&mut self, id: ModuleId, name: &str) -> Vec<(ModuleId, Binding)> {
        let wildcards = &self.modules[id].wildcards;
        let Some(sources) = self.wildcard_sources.get(name) else { return Vec::new() };
        // Either list can be long, so the shorter one is searched.
        let mut found =
            if sources.len() < wildcards.len() { sources.clone() } else { wildcards.keys().copied().collect() };
        found.retain(|module| wildcards.contains_key(module));
        found.order_by(|module| wildcards[module].index());
        found.into_iter().filter_map(|module| Some((module, self.offer(module, name, id)?))).collect()
    }

    /// What a wildcard import of `module` brings to `importer` as `name`.
    fn offer(&mut self, module: ModuleId, name: &str, importer: ModuleId) -> Option<Binding> {
        self.binding_of_text(module, name).filter(|&binding| match binding {
            Binding::Declaration(declaration) => self.is_visible(self.modules[module].item(declaration), importer),
            Binding::Import(import) => self.modules[module].file.header.is_reexport(import),
        })
    }

    fn check_wildcard(&mut self, id: ModuleId, span: Span, own: Filters, target: ModuleId) {
        let (package, target) = (self.modules[id].package(), &self.modules[target]);
        if package == target.package() {
            return;
        }
        let unsupported = (!target.is_wildcardable).then(|| {
            let message = format!("{} is in another package and is not marked `@!wildcardable`", quote(&target.path));
            (Rule::UnsupportedWildcard, message)
        });
        let in_library = (package != self.modules[ROOT].package()).then(|| {
            (Rule::CrossPackageWildcard, "a library should not import another package with a wildcard".into())
        });
        for (rule, message) in unsupported.into_iter().chain(in_library) {
            let help =
                format!("import the items by name, or put `@diagnostic(off, {})` before the import", rule.name());
            self.report_filtered(id, own, rule, Diagnostic::error(codes::WILDCARD_IMPORT, span, message).help(help));
        }
    }

    pub(super) fn check_builtin_shadowing(&mut self, id: ModuleId) {
        if !self.modules[id].is_wildcardable {
            return;
        }
        for item in self.modules[id].items.ids() {
            let modifiers = self.modifiers(item);
            if modifiers.visibility != Visibility::Private
                && (self.options.is_builtin)(self.name_text(item))
                && self.keeps(id, modifiers.condition)
            {
                let name = quote(self.name_text(item));
                let message = format!("{name} hides a builtin wherever this module is imported with `*`");
                let warning = Diagnostic::error(codes::WILDCARD_IMPORT, self.name_span(item), message)
                    .severity(Severity::Warning)
                    .help("rename it, or put `@diagnostic(off, builtin_shadow)` before it");
                self.report_filtered(id, modifiers.filters, Rule::BuiltinShadow, warning);
            }
        }
    }

    fn check_shadowing(&mut self, id: ModuleId, wildcard: Span, target: ModuleId) {
        if target == id {
            return;
        }
        let (own, theirs) = (self.file(id), self.file(target));
        let (fewer, more) =
            if own.binding_count() < theirs.binding_count() { (&own, &theirs) } else { (&theirs, &own) };
        let is_shared = |name: &&str| more.ast().names.find(name).is_some_and(|name| more.candidates(name).len() > 0);
        let names = fewer.bound_names().map(|name| fewer.spelling(name)).filter(is_shared);
        let hiding = |name| self.offer(target, name, id).and_then(|_| Some((name, self.binding_of_text(id, name)?)));
        let mut shared = Vec::from_iter(names.filter_map(hiding));
        shared.order_by(|&(_, binding)| own.binding_span(binding).start);
        for (name, binding) in shared {
            // Naming the very item that the wildcard gives hides nothing.
            if let Binding::Import(import) = binding
                && self.absolute_import(id, import) == Some(format!("{}::{name}", self.modules[target].path))
            {
                continue;
            }
            let message = format!("{} hides an item of a wildcard import", quote(name));
            let warning = Diagnostic::error(codes::WILDCARD_IMPORT, self.modules[id].binding_span(binding), message)
                .severity(Severity::Warning)
                .label(wildcard, "the hidden item is imported here");
            self.report_filtered(id, own.modifiers(binding).filters, Rule::WildcardShadow, warning);
        }
    }

    fn report_filtered(&mut self, id: ModuleId, own: Filters, rule: Rule, diagnostic: Diagnostic) {
        let filter = own.or(self.filters).or(self.modules[id].filters).get(rule);
        if let Some(severity) = filter.unwrap_or(Some(diagnostic.severity)) {
            self.report(diagnostic.severity(severity));
        }
    }
}
