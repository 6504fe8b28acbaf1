//! The names that conditions removed. A forgotten flag is the usual reason that a later stage cannot find one.

use std::sync::Arc;

use shc_base::{Diagnostic, Names, Remedy, SourceMap, Span, Symbol, quote};

use super::ParsedModule;

#[derive(Default)]
pub struct Removed {
    /// The linked modules, each with its offset in the program.
    files: Vec<(Arc<ParsedModule>, u32)>,
    members: Vec<Member>,
}

struct Member {
    structure: Symbol,
    /// The structure's linked name in quotes, once that is settled.
    quoted_structure: String,
    name: String,
    span: Span,
}

impl Removed {
    pub(super) fn add_file(&mut self, file: Arc<ParsedModule>, start: u32) {
        self.files.push((file, start));
    }

    pub(super) fn add_member(&mut self, structure: Symbol, name: &str, span: Span) {
        self.members.push(Member { structure, quoted_structure: String::new(), name: name.into(), span });
    }

    pub(super) fn name_structures(&mut self, names: &Names) {
        self.members.iter_mut().for_each(|member| member.quoted_structure = quote(names.text(member.structure)));
    }

    /// Adds to an error about an unknown name, if its module would declare it under other flags.
    pub fn explain_name(&self, sources: &SourceMap<'_>, error: Diagnostic) -> Diagnostic {
        let declared_at = |at: Span| {
            let (file, start) = self.files.iter().find(|&&(_, start)| start == sources.file(at.start).start)?;
            let removed = file.candidates(file.ast().names.find(sources.text(at))?).next()?;
            Some(file.binding_span(removed).moved(*start))
        };
        error.span.and_then(declared_at).into_iter().fold(error, blame)
    }

    /// Likewise for an unknown member. The error must start with the name of the structure.
    pub fn explain_member(&self, sources: &SourceMap<'_>, error: Diagnostic) -> Diagnostic {
        let name = error.span.map(|at| sources.text(at));
        let is_meant =
            |member: &&Member| Some(&*member.name) == name && error.message.starts_with(&member.quoted_structure);
        self.members.iter().find(is_meant).map(|member| member.span).into_iter().fold(error, blame)
    }
}

pub(super) fn blame(error: Diagnostic, removed: Span) -> Diagnostic {
    error.label(removed, "its condition is false").remedy(Remedy::SetFlag)
}
