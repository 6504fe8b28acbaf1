//! From a name or a path in one module to the declaration that it means.

use shc_base::{Diagnostic, MAX_DIAGNOSTICS, Remedy, Span, Symbol, quote};

use super::items::ItemId;
use super::modules::{Binding, ModuleId};
use super::visibility::Use;
use super::{Linker, Reported, removed};
use crate::codes;
use crate::syntax::header::Visibility;

/// The package whose items are the caller's defines.
const CONSTANTS: &str = "constants";

/// How many errors are offered a spelling. Each search compares the name with all that its module declares.
const SUGGESTIONS: usize = 10;

/// What a path names directly.
enum Step {
    Item(ItemId),
    /// This import of that module, which re-exports an item.
    Reexport(ModuleId, usize),
}

impl Linker<'_> {
    /// What `name`, which no local hides, means in module `id`. `None` is a builtin or an unknown name.
    pub(super) fn meaning(&mut self, id: ModuleId, name: Symbol, span: Span) -> Result<Option<ItemId>, Reported> {
        if let Some(&known) = self.modules[id].meanings.get(&name) {
            return known;
        }
        let meaning = match self.modules[id].bindings.get(&name) {
            Some(&binding) => self.follow(id, binding).map(Some),
            None if self.ast.names.text(name).contains("::") => self.inline_path(id, name, span).map(Some),
            None => self.through_wildcards(id, name, span),
        };
        *self.modules[id].meanings.entry(name).or_insert(meaning)
    }

    fn inline_path(&mut self, id: ModuleId, name: Symbol, span: Span) -> Result<ItemId, Reported> {
        let mut path = self.ast.names.text(name).to_owned();
        let (first, mut module_span) = (path.find("::").unwrap_or_default(), span);
        let symbol = self.ast.names.intern(&path[..first]);
        if let Some(&Binding::Import(index)) = self.modules[id].bindings.get(&symbol) {
            // If the import alone names the module, it is the import that is wrong when there is none.
            if path.rfind("::") == Some(first) {
                module_span = self.modules[id].header.imports[index].span;
            }
            path.replace_range(..first, &self.import_path(id, index));
        }
        match self.step(id, &path, module_span, span)? {
            Step::Item(item) => Ok(self.note_use(Use { from: id, item, span, reexports: false })),
            Step::Reexport(module, index) => self.follow(module, Binding::Import(index)),
        }
    }

    fn through_wildcards(&mut self, id: ModuleId, name: Symbol, span: Span) -> Result<Option<ItemId>, Reported> {
        let mut found = None;
        for module in self.wildcards_offering(id, name) {
            let item = self.follow(module, self.modules[module].bindings[&name])?;
            if let Some(other) = found.replace(item).filter(|&other| other != item) {
                let message = format!("wildcard imports give {} two meanings", quote(self.ast.names.text(name)));
                let error = Diagnostic::error(codes::NAME_CLASH, span, message)
                    .label(self.name_span(other), "it could be this one")
                    .label(self.name_span(item), "or this one");
                return Err(self.report(error.help("import the one you mean by name")));
            }
        }
        Ok(found.map(|item| self.note_use(Use { from: id, item, span, reexports: false })))
    }

    /// Whether a wildcard import of `module` brings `name` to `importer`.
    pub(super) fn offers(&self, module: ModuleId, name: Symbol, importer: ModuleId) -> bool {
        match self.modules[module].bindings.get(&name) {
            Some(&Binding::Item(item)) => self.is_visible(item, importer),
            Some(&Binding::Import(index)) => self.is_reexport(module, index),
            None => false,
        }
    }

    pub(super) fn is_reexport(&self, module: ModuleId, index: usize) -> bool {
        self.modules[module].header.imports[index].modifiers.visibility == Visibility::Public
    }

    /// The declaration behind a binding, through any chain of re-exports.
    pub(super) fn follow(&mut self, id: ModuleId, binding: Binding) -> Result<ItemId, Reported> {
        let mut current = match binding {
            Binding::Item(item) => return Ok(item),
            Binding::Import(index) => (id, index),
        };
        let mut chain = Vec::new();
        let target = loop {
            let (module, index) = current;
            let span = self.modules[module].header.imports[index].span;
            if let Some(known) = self.modules[module].targets[index] {
                let cycle = chain.iter().position(|&link| link == current);
                break cycle.map_or(known, |start| Err(self.import_cycle(&chain[start..])));
            }
            // Until the chain ends, this marks the import as visited.
            self.modules[module].targets[index] = Some(Err(Reported));
            chain.push(current);
            match self.step(module, &self.import_path(module, index), span, span) {
                Ok(Step::Reexport(next, index)) => current = (next, index),
                Ok(Step::Item(item)) => {
                    break Ok(self.note_use(Use {
                        from: module,
                        item,
                        span,
                        reexports: self.is_reexport(module, index),
                    }));
                }
                Err(reported) => break Err(reported),
            }
        };
        for (module, index) in chain {
            self.modules[module].targets[index] = Some(target);
        }
        target
    }

    fn import_cycle(&mut self, cycle: &[(ModuleId, usize)]) -> Reported {
        const LABELS: usize = 8;
        let span = |&(module, index): &(ModuleId, usize)| self.modules[module].header.imports[index].span;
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
        let (id, symbol) = (self.module_at(from, module_path, module_span)?, self.ast.names.intern(name));
        let module = &self.modules[id];
        let missing = || unresolved(format!("{} has no declaration named {}", quote(&module.path), quote(name)));
        let error = match module.bindings.get(&symbol) {
            Some(&Binding::Item(item)) => return Ok(Step::Item(item)),
            Some(&Binding::Import(index)) if self.is_reexport(id, index) => return Ok(Step::Reexport(id, index)),
            Some(&Binding::Import(index)) => missing()
                .label(module.header.imports[index].span, "it is only imported there")
                .help("import it from the module that declares it, or re-export it with `public import`"),
            None if self.errors.len() >= MAX_DIAGNOSTICS => return Err(Reported),
            None => match module.header.removed.iter().find(|removed| removed.symbol == symbol) {
                Some(removed) => removed::blame(missing(), removed.span),
                None if self.errors.len() >= SUGGESTIONS => missing(),
                None => {
                    let names = module.items.ids().filter_map(|item| self.name_of(item));
                    missing().suggest(name, names.map(|name| self.ast.names.text(name.symbol)))
                }
            },
        };
        Err(self.report(error))
    }

    /// The module that `path` names, as written in module `from`.
    pub(super) fn module_at(&mut self, from: ModuleId, path: &str, span: Span) -> Result<ModuleId, Reported> {
        let unresolved = |message: String| Diagnostic::error(codes::UNRESOLVED_IMPORT, span, message);
        let Some(path) = self.absolute(from, path) else {
            let note = format!("this module is {}", quote(&self.modules[from].path));
            return Err(self.report(unresolved("`super` goes above the root of the package".into()).note(note)));
        };
        self.load(&path, span).unwrap_or_else(|reason| {
            self.by_path.insert(path.clone(), Err(Reported));
            Err(self.report(unresolved(format!("cannot find the module {}", quote(&path))).note(reason)))
        })
    }

    /// `path` with a package's name in place of `package` or `super`. Absent if there are too many `super`s.
    pub(super) fn absolute(&self, from: ModuleId, path: &str) -> Option<String> {
        let (module, mut segments) = (&self.modules[from], path.split("::").peekable());
        let mut base = segments.next_if_eq(&"package").map(|_| module.package());
        while segments.next_if_eq(&"super").is_some() {
            base = Some(base.unwrap_or(&module.path).rsplit_once("::")?.0);
        }
        let base =
            base.or_else(|| segments.next().map(|name| self.resolver.renamed(module.package(), name).unwrap_or(name)));
        Some(base.into_iter().chain(segments).collect::<Vec<_>>().join("::"))
    }
}
