//! What a link resolved each name and path to, for an editor. All spans are in the program's offset space.

use std::sync::Arc;

use shc_base::Span;

use super::items::ItemId;
use super::modules::ModuleId;
use super::parsed::Binding;
use super::{Linker, ParsedModule, ROOT};
use crate::syntax::header::ImportId;

#[derive(Default)]
pub struct Trace {
    /// Every module that was read, the root first.
    pub modules: Vec<TracedModule>,
    /// Each use of a module-scope declaration in the linked program.
    pub references: Vec<Reference>,
    /// The root's imports that conditions keep, used or not, and those of other modules that the link followed.
    pub imports: Vec<TracedImport>,
    /// What conditions removed, each from its attribute to its end. One may hold another.
    pub removed: Vec<Span>,
}

pub struct TracedModule {
    /// The segments, joined by `::`.
    pub path: String,
    pub file: Arc<ParsedModule>,
    /// The offset of the file in the program.
    pub start: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Reference {
    /// The name or the whole path, without any template list.
    pub span: Span,
    pub target: Target,
}

#[derive(Clone, Copy, Debug)]
pub struct TracedImport {
    /// Its own part of the path, within any braces. For a lone `*`, the star.
    pub path: Span,
    /// Through any `as` name or `*`.
    pub span: Span,
    /// Absent if there is no such declaration or module.
    pub target: Option<Target>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The declared name, past any re-exports.
    Declaration(Span),
    /// An index into [`Trace::modules`].
    Module(usize),
    /// One of the caller's definitions, or the package `constants` itself.
    Constant,
}

impl Linker<'_> {
    #[inline]
    pub(super) fn trace_reference(&mut self, span: Span, item: ItemId) {
        if self.trace.is_some() {
            let name = self.sources.text(span).split('<').next().unwrap_or_default().trim_end();
            let reference =
                Reference { span: Span::new(span.start, span.start + name.len() as u32), target: self.target(item) };
            self.trace.iter_mut().for_each(|trace| trace.references.push(reference));
        }
    }

    fn target(&self, item: ItemId) -> Target {
        self.items[item].source.map_or(Target::Constant, |_| Target::Declaration(self.name_span(item)))
    }

    /// This reads and decides more than a build does, so whatever it finds wrong is dropped.
    pub(super) fn finish_trace(&mut self) {
        let Some(mut trace) = self.trace.take() else { return };
        let verdict = (std::mem::take(&mut self.errors), std::mem::take(&mut self.warnings), self.is_garbled);
        for id in self.modules.ids() {
            let file = self.file(id);
            for import in file.header.imports.ids() {
                let (syntax, module) = (file.header.imports[import], &self.modules[id]);
                let (path, span) = (
                    syntax.path.map_or(syntax.span, |path| path.span).moved(module.start),
                    syntax.span.moved(module.start),
                );
                let was_followed = module.targets.find(import).is_some();
                if was_followed || (id == ROOT && self.keeps(id, syntax.modifiers.condition)) {
                    trace.imports.push(TracedImport { path, span, target: self.import_target(id, import, span) });
                }
            }
        }
        for id in self.modules.ids() {
            let (file, start) = (self.file(id), self.modules[id].start);
            let removed = file.header.conditions.ids().filter(|&condition| !self.keeps(id, Some(condition)));
            trace.removed.extend(removed.map(|condition| file.header.conditions[condition].span.moved(start)));
            trace.modules.push(TracedModule { path: self.modules[id].path.clone(), file, start });
        }
        (self.errors, self.warnings, self.is_garbled) = verdict;
        self.trace = Some(trace);
    }

    fn import_target(&mut self, id: ModuleId, import: ImportId, span: Span) -> Option<Target> {
        let path = self.modules[id].import_path(import);
        let is_named = self.modules[id].file.header.imports[import].name.is_some();
        match is_named.then(|| self.follow(id, Binding::Import(import))) {
            Some(Ok(item)) => Some(self.target(item)),
            _ if super::package_of(&path) == super::CONSTANTS => Some(Target::Constant),
            _ => self.module_at(id, &path, span).ok().map(|module| Target::Module(module.index())),
        }
    }
}
