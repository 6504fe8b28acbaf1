//! Loading modules, and the names that each one has in scope.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use shc_base::arena::{Id, List};
use shc_base::{Diagnostic, MAX_DIAGNOSTICS, Span, Symbol, quote};

use super::items::{Item, ItemId};
use super::{Linker, ModuleSource, Reported};
use crate::ast::Directive;
use crate::syntax::header::Header;
use crate::syntax::parse_wesl;
use crate::tokens::Source;
use crate::{codes, limits};

pub(super) type ModuleId = Id<Module>;

#[derive(Clone, Copy)]
pub(super) enum Binding {
    Item(ItemId),
    /// An index into the header's imports.
    Import(usize),
}

/// Two imports of a module that bind one name by different paths. They clash unless they lead to one declaration.
pub(super) struct Rivals {
    module: ModuleId,
    name: Symbol,
    imports: [Binding; 2],
}

pub(super) struct Module {
    /// The segments, joined by `::`.
    pub path: String,
    pub header: Header,
    pub directives: Vec<Directive>,
    pub items: List<Item>,
    pub bindings: FxHashMap<Symbol, Binding>,
    /// The modules it imports with `*`, each with the index of that import. Loaded when it is first used.
    pub wildcards: FxHashMap<ModuleId, usize>,
    /// Whether some module imports it with `*`.
    pub is_wildcard_source: bool,
    /// Whether one of its items is in the linked program.
    pub used: bool,
    /// What each name or path means at its module scope. `None` is a builtin or an unknown name.
    pub meanings: FxHashMap<Symbol, Result<Option<ItemId>, Reported>>,
    /// What each import that has been followed leads to.
    pub targets: Vec<Option<Result<ItemId, Reported>>>,
}

impl Module {
    pub(super) fn package(&self) -> &str {
        self.path.split(':').next().unwrap_or_default()
    }
}

impl Linker<'_> {
    /// The outer error is the resolver's account of why there is no such module.
    pub(super) fn load(&mut self, path: &str, wanted_at: Span) -> Result<Result<ModuleId, Reported>, String> {
        if let Some(&module) = self.by_path.get(path) {
            return Ok(module);
        }
        let segments: Vec<_> = path.split("::").collect();
        let source = self.resolver.resolve(&segments)?;
        Ok(self.add_module(&segments, source, Some(wanted_at)))
    }

    pub(super) fn add_module(
        &mut self,
        path: &[&str],
        source: ModuleSource,
        wanted_at: Option<Span>,
    ) -> Result<ModuleId, Reported> {
        let module = match self.by_file.get(&source.name) {
            Some(&module) => module,
            None => {
                let name = source.name.clone();
                let module = self.parse_module(path.join("::"), source, wanted_at);
                *self.by_file.entry(name).or_insert(module)
            }
        };
        *self.by_path.entry(path.join("::")).or_insert(module)
    }

    fn parse_module(
        &mut self,
        path: String,
        source: ModuleSource,
        wanted_at: Option<Span>,
    ) -> Result<ModuleId, Reported> {
        let bytes_read = self.sources.files().last().map_or(0, |last| last.start as usize + last.text.len());
        if bytes_read + source.text.len() > limits::SOURCE_BYTES {
            return Err(self.report(limits::source_too_large(wanted_at)));
        }
        let file = self.sources.add(source.name, source.text);
        let parsed =
            parse_wesl(&mut self.ast, Source { text: &file.text, start: file.start }, &self.features, self.dialect);
        let directives = std::mem::take(&mut self.ast.directives);
        let header = parsed.map_err(|errors| {
            self.ast.declarations.truncate(self.items.len());
            errors.into_iter().fold(Reported, |_, error| self.report(error))
        })?;

        let id = self.modules.next_id();
        let items = self.items.add_all(header.modifiers.iter().map(|&modifiers| Item::new(Some(id), modifiers)));
        let (targets, (bindings, meanings)) = (vec![None; header.imports.len()], Default::default());
        let module = Module {
            path,
            header,
            directives,
            items,
            bindings,
            wildcards: FxHashMap::default(),
            is_wildcard_source: false,
            used: false,
            meanings,
            targets,
        };
        if module.header.uses_visibility {
            self.packages_with_visibility.insert(module.package().into());
        }
        self.modules.push(module);
        self.bind_names(id);
        self.check_builtin_shadowing(id);
        Ok(id)
    }

    fn bind_names(&mut self, id: ModuleId) {
        for index in 0..self.modules[id].header.imports.len() {
            if let Some(name) = self.modules[id].header.imports[index].name {
                self.bind(id, name, Binding::Import(index));
            }
        }
        for item in self.modules[id].items.ids() {
            if let Some(name) = self.name_of(item) {
                self.bind(id, name.symbol, Binding::Item(item));
            }
        }
    }

    fn bind(&mut self, id: ModuleId, name: Symbol, binding: Binding) {
        let earlier = match self.modules[id].bindings.entry(name) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                entry.insert(binding);
                return;
            }
        };
        let (Binding::Import(first), Binding::Import(second)) = (earlier, binding) else {
            return self.clash(id, name, [earlier, binding]);
        };
        if self.is_reexport(id, second) {
            self.modules[id].bindings.insert(name, binding);
        }
        if !self.same_import(id, first, second) {
            self.rivals.push_back(Rivals { module: id, name, imports: [earlier, binding] });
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
        let (name, how) = (quote(self.ast.names.text(name)), |binding| match binding {
            Binding::Item(_) => "declared",
            Binding::Import(_) => "imported",
        });
        let message = match (earlier, binding) {
            (Binding::Import(_), Binding::Item(_)) => format!("{name} is both imported and declared in this module"),
            _ => format!("{name} is {} twice", how(binding)),
        };
        let error = Diagnostic::error(codes::NAME_CLASH, self.binding_span(id, binding), message)
            .label(self.binding_span(id, earlier), format!("first {} here", how(earlier)));
        self.report(if let Binding::Import(_) = earlier { error.help("rename the import with `as`") } else { error });
    }

    fn same_import(&self, id: ModuleId, first: usize, second: usize) -> bool {
        let path = |index| self.absolute(id, &self.import_path(id, index));
        path(first) == path(second)
    }

    pub(super) fn import_path(&self, id: ModuleId, index: usize) -> String {
        let header = &self.modules[id].header;
        header.path(&header.imports[index], &self.ast.names)
    }

    pub(super) fn binding_span(&self, id: ModuleId, binding: Binding) -> Span {
        match binding {
            Binding::Item(item) => self.name_span(item),
            Binding::Import(index) => self.modules[id].header.imports[index].span,
        }
    }
}
