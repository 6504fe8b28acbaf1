//! The names that conditions removed. A forgotten flag is the usual reason that a later stage cannot find one.

use shc_base::{Diagnostic, Remedy, SourceMap, Span, quote};

use super::Linker;
use crate::ast::{DeclarationKind, Ident};

#[derive(Debug, Default)]
pub struct Removed {
    /// At module scope.
    names: Vec<(String, Span)>,
    /// Each with the linked name of its structure.
    members: Vec<((String, Span), String)>,
}

impl Linker<'_> {
    pub(super) fn removed(&self) -> Removed {
        let spelled = |name: &Ident| (self.ast.names.text(name.symbol).to_owned(), name.span);
        let used = self.modules.iter().filter(|module| module.used);
        let names = used.flat_map(|module| &module.header.removed).map(spelled).collect();
        let mut members = Vec::new();
        for &item in &self.reached {
            let (declaration, item) = (self.declaration(item), self.items[item]);
            if let (DeclarationKind::Struct { .. }, Some(module), Some(symbol)) =
                (declaration.kind, item.module, item.symbol)
            {
                let fields = &self.modules[module].header.removed_fields;
                let before = |offset| fields.partition_point(|field| field.span.start < offset);
                let inside = &fields[before(declaration.span.start)..before(declaration.span.end)];
                members.extend(inside.iter().map(|field| (spelled(field), quote(self.ast.names.text(symbol)))));
            }
        }
        Removed { names, members }
    }
}

impl Removed {
    /// Adds to an error about an unknown name, if its module would declare it under other flags.
    pub fn explain_name(&self, sources: &SourceMap<'_>, error: Diagnostic) -> Diagnostic {
        let in_file =
            |span: Span| error.span.is_some_and(|at| sources.file(at.start).start == sources.file(span.start).start);
        let found = find(self.names.iter().filter(|&&(_, span)| in_file(span)), sources, &error);
        found.into_iter().fold(error, blame)
    }

    /// Likewise for an unknown member. The error must start with the name of the structure.
    pub fn explain_member(&self, sources: &SourceMap<'_>, error: Diagnostic) -> Diagnostic {
        let members = self.members.iter().filter(|(_, structure)| error.message.starts_with(structure));
        let found = find(members.map(|(member, _)| member), sources, &error);
        found.into_iter().fold(error, blame)
    }
}

/// Where the text that `error` marks was declared.
fn find<'a>(
    mut names: impl Iterator<Item = &'a (String, Span)>,
    sources: &SourceMap<'_>,
    error: &Diagnostic,
) -> Option<Span> {
    let marked = sources.text(error.span?);
    names.find(|(name, _)| name == marked).map(|&(_, span)| span)
}

pub(super) fn blame(error: Diagnostic, removed: Span) -> Diagnostic {
    error.label(removed, "its condition is false").remedy(Remedy::SetFlag)
}
