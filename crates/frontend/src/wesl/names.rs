//! The names that a module has in scope under the flags, and the clashes between them.

use shc_base::{Diagnostic, MAX_DIAGNOSTICS, Symbol, quote};

use super::Linker;
use super::modules::ModuleId;
use super::parsed::Binding;
use crate::codes;
use crate::syntax::header::ImportId;

/// Two imports of a module that bind one name by different paths. They clash unless they lead to one declaration.
pub(super) struct Rivals {
    module: ModuleId,
    name: Symbol,
    imports: [Binding; 2],
}

impl Linker<'_> {
    /// What binds `name`, a symbol of module `id`'s own file.
    pub(super) fn binding(&mut self, id: ModuleId, name: Symbol) -> Option<Binding> {
        let file = self.file(id);
        let mut candidates = file.candidates(name);
        if candidates.len() <= 1 {
            return candidates.next().filter(|&only| self.keeps(id, file.modifiers(only).condition));
        }
        if let Some(&chosen) = self.modules[id].chosen.get(&name) {
            return chosen;
        }
        let mut chosen = None;
        for binding in candidates {
            if !self.keeps(id, file.modifiers(binding).condition) {
                continue;
            }
            match (*chosen.get_or_insert(binding), binding) {
                (earlier, _) if earlier == binding => {}
                (earlier @ Binding::Import(first), Binding::Import(second)) => {
                    if file.header.is_reexport(second) {
                        chosen = Some(binding);
                    }
                    if self.absolute_import(id, first) != self.absolute_import(id, second) {
                        self.rivals.push_back(Rivals { module: id, name, imports: [earlier, binding] });
                    }
                }
                (earlier, _) => self.clash(id, name, [earlier, binding]),
            }
        }
        *self.modules[id].chosen.entry(name).or_insert(chosen)
    }

    /// Likewise for a name that comes from another file.
    pub(super) fn binding_of_text(&mut self, id: ModuleId, name: &str) -> Option<Binding> {
        self.binding(id, self.modules[id].file.ast().names.find(name)?)
    }

    /// A clash is an error even in a name that nothing uses.
    pub(super) fn check_clashes(&mut self, id: ModuleId) {
        for &name in &self.file(id).contested {
            self.binding(id, name);
        }
    }

    pub(super) fn check_rivals(&mut self) {
        while let Some(Rivals { module, name, imports }) = self.rivals.pop_front()
            && self.errors.len() < MAX_DIAGNOSTICS
        {
            let earlier_errors = self.errors.len();
            if !matches!(imports.map(|import| self.follow(module, import)), [Ok(first), Ok(second)] if first == second)
            {
                // An import may name a module, so it is no fault that it leads to no declaration.
                self.errors.truncate(earlier_errors);
                self.clash(module, name, imports);
            }
        }
    }

    fn clash(&mut self, id: ModuleId, name: Symbol, [earlier, binding]: [Binding; 2]) {
        let module = &self.modules[id];
        let (name, how) = (quote(module.file.spelling(name)), |binding| match binding {
            Binding::Declaration(_) => "declared",
            Binding::Import(_) => "imported",
        });
        let message = if how(earlier) == how(binding) {
            format!("{name} is {} twice", how(binding))
        } else {
            format!("{name} is both imported and declared in this module")
        };
        let error = Diagnostic::error(codes::NAME_CLASH, module.binding_span(binding), message)
            .label(module.binding_span(earlier), format!("first {} here", how(earlier)));
        self.report(if let Binding::Import(_) = earlier { error.help("rename the import with `as`") } else { error });
    }

    pub(super) fn absolute_import(&self, id: ModuleId, import: ImportId) -> Option<String> {
        super::absolute(&self.modules[id].path, &self.modules[id].import_path(import), self.resolver)
    }
}
