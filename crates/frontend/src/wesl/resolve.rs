//! From a name or a path in one module to the declaration that it means.

use shc_base::{Diagnostic, MAX_DIAGNOSTICS, Remedy, Span, Symbol, quote};

use super::items::ItemId;
use super::modules::ModuleId;
use super::parsed::Binding;
use super::visibility::Use;
use super::{CONSTANTS, Linker, Reported, removed};
use crate::codes;
use crate::syntax::header::ImportId;

/// How many errors are offered a spelling. Each search compares the name with all that its module declares.
const SUGGESTIONS: usize = 10;

/// What a path names directly.
enum Step {
    Item(ItemId),
    /// This import of that module, which re-exports an item.
    Reexport(ModuleId, ImportId),
}

impl Linker<'_> {
    /// What `name`, which no local hides, means in module `id`. `None` is a builtin or an unknown name.
    #[inline]
    pub(super) fn meaning(&mut self, id: ModuleId, name: Symbol, span: Span) -> Result<Option<ItemId>, Reported> {
        self.modules[id].meanings.find(name).unwrap_or_else(|| {
            let meaning = self.find_meaning(id, name, span);
            self.modules[id].meanings.set(name, Some(meaning));
            meaning
        })
    }

    fn find_meaning(&mut self, id: ModuleId, name: Symbol, span: Span) -> Result<Option<ItemId>, Reported> {
        let file = self.file(id);
        match (self.binding(id, name), file.spelling(name)) {
            (Some(binding), _) => self.follow(id, binding).map(Some),
            (None, path) if path.contains(':') => self.inline_path(id, path, span).map(Some),
            (None, name) => self.through_wildcards(id, name, span),
        }
    }

    fn inline_path(&mut self, id: ModuleId, written: &str, span: Span) -> Result<ItemId, Reported> {
        let (first, rest) = written.split_once("::").unwrap_or_default();
        let (path, module_span) = match self.binding_of_text(id, first) {
            Some(binding @ Binding::Import(import)) => {
                // A missing module is reported at the import, unless the path adds segments of its own.
                let module_span = if rest.contains(':') { span } else { self.modules[id].binding_span(binding) };
                (format!("{}::{rest}", self.modules[id].import_path(import)), module_span)
            }
            None if self.modules[id].has_lost_imports && !matches!(first, "package" | "super") => return Err(Reported),
            Some(Binding::Declaration(_)) | None => (written.to_owned(), span),
        };
        match self.step(id, &path, module_span, span)? {
            Step::Item(item) => Ok(self.note_use(Use { from: id, item, span, reexports: false })),
            Step::Reexport(module, import) => self.follow(module, Binding::Import(import)),
        }
    }

    fn through_wildcards(&mut self, id: ModuleId, name: &str, span: Span) -> Result<Option<ItemId>, Reported> {
        let mut found = None;
        for (module, binding) in self.wildcards_offering(id, name) {
            let item = self.follow(module, binding)?;
            if let Some(other) = found.replace(item).filter(|&other| other != item) {
                let message = format!("wildcard imports give {} two meanings", quote(name));
                let error = Diagnostic::error(codes::NAME_CLASH, span, message)
                    .label(self.name_span(other), "it could be this one")
                    .label(self.name_span(item), "or this one");
                return Err(self.report(error.help("import the one you mean by name")));
            }
        }
        Ok(found.map(|item| self.note_use(Use { from: id, item, span, reexports: false })))
    }

    /// The declaration behind a binding, through any chain of re-exports.
    pub(super) fn follow(&mut self, id: ModuleId, binding: Binding) -> Result<ItemId, Reported> {
        let mut current = match binding {
            Binding::Declaration(declaration) => return Ok(self.modules[id].item(declaration)),
            Binding::Import(import) => (id, import),
        };
        let mut chain = Vec::new();
        let target = loop {
            let (from, import) = current;
            let module = &mut self.modules[from];
            if let Some(known) = module.targets.find(import) {
                let cycle = chain.iter().position(|&link| link == current);
                break cycle.map_or(known, |start| Err(self.import_cycle(&chain[start..])));
            }
            // Until the chain ends, this marks the import as visited.
            module.targets.set(import, Some(Err(Reported)));
            chain.push(current);
            let (span, reexports) =
                (module.binding_span(Binding::Import(import)), module.file.header.is_reexport(import));
            let path = module.import_path(import);
            match self.step(from, &path, span, span) {
                Ok(Step::Reexport(next, import)) => current = (next, import),
                Ok(Step::Item(item)) => break Ok(self.note_use(Use { from, item, span, reexports })),
                Err(reported) => break Err(reported),
            }
        };
        for (module, import) in chain {
            self.modules[module].targets.set(import, Some(target));
        }
        target
    }

    fn import_cycle(&mut self, cycle: &[(ModuleId, ImportId)]) -> Reported {
        const LABELS: usize = 8;
        let span =
            |&(module, import): &(ModuleId, ImportId)| self.modules[module].binding_span(Binding::Import(import));
        let message = "this re-export leads back to itself and never reaches a declaration";
        let error = Diagnostic::error(codes::IMPORT_CYCLE, span(&cycle[0]), message);
        let error = cycle[1..].iter().take(LABELS).fold(error, |error, link| error.label(span(link), "through this"));
        self.report(error)
    }

    /// Looks up the last segment of `path` in the module that the others name.
    fn step(&mut self, from: ModuleId, path: &str, module_span: Span, span: Span) -> Result<Step, Reported> {
        let unresolved = |message: String| Diagnostic::error(codes::UNRESOLVED_IMPORT, span, message);
        let Some((module_path, name)) = path.rsplit_once("::") else {
            let error = unresolved(format!("{} names a package, but it is used as a declaration", quote(path)));
            return Err(self.report(error.help("a declaration is imported as `import package::module::name;`")));
        };
        if module_path == CONSTANTS {
            if let Some(item) = self.constant(name, span) {
                return item.map(Step::Item);
            } else if self.load(CONSTANTS, span).is_err() {
                let error = unresolved(format!("{} is not defined", quote(path)));
                return Err(self.report(error.remedy(Remedy::DefineConstant { name: name.into() })));
            }
        }
        let id = self.module_at(from, module_path, module_span)?;
        match self.binding_of_text(id, name) {
            Some(Binding::Declaration(declaration)) => Ok(Step::Item(self.modules[id].item(declaration))),
            Some(Binding::Import(import)) if self.modules[id].file.header.is_reexport(import) => {
                Ok(Step::Reexport(id, import))
            }
            import @ (Some(Binding::Import(_)) | None) => Err(self.missing_item(id, name, import, span)),
        }
    }

    /// `import` is what binds the name there without re-exporting it.
    #[cold]
    fn missing_item(&mut self, id: ModuleId, name: &str, import: Option<Binding>, span: Span) -> Reported {
        let (module, file) = (&self.modules[id], self.file(id));
        if module.has_lost_imports || self.errors.len() >= MAX_DIAGNOSTICS {
            return Reported;
        }
        let message = format!("{} has no declaration named {}", quote(&module.path), quote(name));
        let error = Diagnostic::error(codes::UNRESOLVED_IMPORT, span, message);
        let removed = file.ast().names.find(name).and_then(|name| file.candidates(name).next());
        let error = match (import, removed) {
            (Some(import), _) => error
                .label(module.binding_span(import), "it is only imported there")
                .help("import it from the module that declares it, or re-export it with `public import`"),
            (None, Some(removed)) => removed::blame(error, module.binding_span(removed)),
            (None, None) if self.errors.len() >= SUGGESTIONS => error,
            (None, None) => {
                let mut kept = Vec::from_iter(module.items.ids());
                kept.retain(|&item| self.keeps(id, self.modifiers(item).condition));
                error.suggest(name, kept.into_iter().map(|item| self.name_text(item)))
            }
        };
        self.report(error)
    }

    /// The module that `path` names, as written in module `from`.
    pub(super) fn module_at(&mut self, from: ModuleId, path: &str, span: Span) -> Result<ModuleId, Reported> {
        let unresolved = |message: String| Diagnostic::error(codes::UNRESOLVED_IMPORT, span, message);
        let Some(path) = super::absolute(&self.modules[from].path, path, self.resolver) else {
            let note = format!("this module is {}", quote(&self.modules[from].path));
            return Err(self.report(unresolved("`super` goes above the root of the package".into()).note(note)));
        };
        self.load(&path, span).unwrap_or_else(|reason| {
            self.by_path.insert(path.clone(), Err(Reported));
            Err(self.report(unresolved(format!("cannot find the module {}", quote(&path))).note(reason)))
        })
    }
}
