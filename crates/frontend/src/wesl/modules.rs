//! Loading modules, and what one link knows of each.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shc_base::arena::{Id, List, SideTable};
use shc_base::{Diagnostic, Remedy, Span, Symbol, quote};

use super::flags::Verdicts;
use super::items::{Item, ItemId};
use super::parsed::Binding;
use super::{Linker, ParsedModule, Reported};
use crate::ast::Declaration;
use crate::syntax::conditions::ConditionId;
use crate::syntax::header::{ImportId, Part};
use crate::syntax::late_directive;
use crate::syntax::rules::Filters;
use crate::{codes, limits};

pub(super) type ModuleId = Id<Module>;

/// Symbols here are those of the module's own file, except where said.
pub(super) struct Module {
    /// The segments, joined by `::`.
    pub path: String,
    pub file: Arc<ParsedModule>,
    /// The offset of the file in the program.
    pub start: u32,
    /// One for each of the file's declarations.
    pub items: List<Item>,
    pub verdicts: Verdicts,
    /// Whether one of its items is in the linked program.
    pub used: bool,
    /// The binding that holds, for the names that have several candidates.
    pub chosen: FxHashMap<Symbol, Option<Binding>>,
    /// What each name or path means at its module scope. `None` is a builtin or an unknown name.
    pub meanings: SideTable<Symbol, Option<Result<Option<ItemId>, Reported>>>,
    /// The linked program's symbol of the same spelling.
    pub symbols: SideTable<Symbol, Option<Symbol>>,
    /// What each import that has been followed leads to.
    pub targets: SideTable<ImportId, Option<Result<ItemId, Reported>>>,
    /// The modules it imports with `*`. Loaded when it is first used.
    pub wildcards: FxHashMap<ModuleId, ImportId>,
    /// Whether some module imports it with `*`.
    pub is_wildcard_source: bool,
    pub is_wildcardable: bool,
    pub filters: Filters,
    /// Whether an error cost it an import, so that a name may seem unknown only for that reason.
    pub has_lost_imports: bool,
}

impl Module {
    pub(super) fn package(&self) -> &str {
        super::package_of(&self.path)
    }

    pub(super) fn item(&self, declaration: Id<Declaration>) -> ItemId {
        self.items.at(declaration.index())
    }

    /// In the program's offset space.
    pub(super) fn binding_span(&self, binding: Binding) -> Span {
        self.file.binding_span(binding).moved(self.start)
    }

    pub(super) fn import_path(&self, import: ImportId) -> String {
        self.file.header.path(import, &self.file.ast().names)
    }
}

impl Linker<'_> {
    /// The module's file, in a handle that leaves the linker free to change.
    pub(super) fn file(&self, id: ModuleId) -> Arc<ParsedModule> {
        Arc::clone(&self.modules[id].file)
    }

    /// Whether a node of module `id` with this condition, or with none, is kept.
    #[inline]
    pub(super) fn keeps(&mut self, id: ModuleId, condition: Option<ConditionId>) -> bool {
        let Module { verdicts, file, .. } = &mut self.modules[id];
        condition.is_none_or(|condition| verdicts.keeps(file, &mut self.flags, condition))
    }

    /// The outer error is the resolver's account of why there is no such module.
    pub(super) fn load(&mut self, path: &str, wanted_at: Span) -> Result<Result<ModuleId, Reported>, String> {
        if let Some(&module) = self.by_path.get(path) {
            return Ok(module);
        }
        let file = self.resolver.resolve(&Vec::from_iter(path.split("::")))?;
        Ok(self.add_module(path.into(), file, Some(wanted_at)))
    }

    pub(super) fn add_module(
        &mut self,
        path: String,
        file: Arc<ParsedModule>,
        wanted_at: Option<Span>,
    ) -> Result<ModuleId, Reported> {
        let module = match self.by_file.get(file.name()) {
            Some(&module) => module,
            None => {
                let module = self.admit(path.clone(), &file, wanted_at);
                *self.by_file.entry(file.name().into()).or_insert(module)
            }
        };
        *self.by_path.entry(path).or_insert(module)
    }

    fn admit(&mut self, path: String, file: &Arc<ParsedModule>, wanted_at: Option<Span>) -> Result<ModuleId, Reported> {
        let bytes_read = self.sources.files().last().map_or(0, |last| last.start as usize + last.text.len());
        if bytes_read + file.text().len() > limits::SOURCE_BYTES {
            return Err(self.report(limits::source_too_large(wanted_at)));
        }
        let start = self.sources.add(file.name().to_owned(), file.text().to_owned()).start;
        file.errors().iter().for_each(|error| _ = self.report(error.clone().moved(start)));
        self.is_garbled |= file.parsed.is_garbled;

        let id = self.modules.next_id();
        let items =
            self.items.add_all(file.ast().declarations.ids().map(|declaration| Item::declared(id, declaration)));
        if file.header.uses_visibility {
            self.packages_with_visibility.insert(super::package_of(&path).into());
        }
        self.modules.push(Module {
            path,
            file: Arc::clone(file),
            start,
            items,
            verdicts: Verdicts::default(),
            used: false,
            chosen: FxHashMap::default(),
            meanings: SideTable::default(),
            symbols: SideTable::default(),
            targets: SideTable::default(),
            wildcards: FxHashMap::default(),
            is_wildcard_source: false,
            is_wildcardable: false,
            filters: Filters::default(),
            has_lost_imports: file.header.has_lost_imports || file.parsed.is_garbled,
        });
        self.apply_flags(id, file);
        self.check_clashes(id);
        self.check_builtin_shadowing(id);
        Ok(id)
    }

    /// Settles what the parser had to leave open about the file as a whole.
    fn apply_flags(&mut self, id: ModuleId, file: &ParsedModule) {
        let (header, start) = (&file.header, self.modules[id].start);
        if self.options.strict_features {
            let mut reported = FxHashSet::default();
            for (name, span) in file.flags() {
                if self.flags.consult(name).is_none() && reported.insert(name) {
                    let message = format!("the flag {} is not set", quote(name));
                    let error = Diagnostic::error(codes::UNSET_FEATURE, span.moved(start), message);
                    self.report(error.remedy(Remedy::DecideFlag { name: name.into() }));
                }
            }
        }
        for (condition, error) in &header.conditional_errors {
            if self.keeps(id, Some(*condition)) {
                self.report(error.clone().moved(start));
            }
        }
        for &(filters, condition) in &header.filters {
            if self.keeps(id, condition) {
                self.modules[id].filters = filters.or(self.modules[id].filters);
            }
        }
        self.modules[id].is_wildcardable = header.wildcardable.iter().any(|&condition| self.keeps(id, condition));
        if !file.is_in_order && file.errors().is_empty() {
            self.check_order(id, file);
        }
    }

    /// Imports come first, then directives and module attributes, then declarations.
    fn check_order(&mut self, id: ModuleId, file: &ParsedModule) {
        let (mut is_past_imports, mut first_declaration) = (false, None);
        for placed in &file.header.layout {
            if !self.keeps(id, placed.condition) {
                continue;
            }
            let span = placed.span.moved(self.modules[id].start);
            let misplaced = |message: &str| Diagnostic::error(codes::MISPLACED, span, message);
            let error = match placed.part {
                Part::Import => {
                    is_past_imports.then(|| misplaced("imports must come before directives and declarations"))
                }
                Part::Directive => first_declaration.map(|declaration| late_directive(span, declaration)),
                Part::ModuleAttribute => {
                    first_declaration.map(|_| misplaced("a module attribute must come before all declarations"))
                }
                Part::Filter => None,
                Part::Declaration | Part::Empty => {
                    first_declaration.get_or_insert(span);
                    None
                }
            };
            is_past_imports |= !matches!(placed.part, Part::Import | Part::Empty);
            error.into_iter().for_each(|error| _ = self.report(error));
        }
    }
}
