//! What could be typed at the cursor. The editor narrows the list by the letters that are already there.

mod members;
mod names;
mod paths;
mod site;

use rustc_hash::FxHashSet;
use shc::internal::lints;
use shc_sema::catalog;

use self::site::Site;
use super::describe;
use crate::resolve::Definition;
use crate::{Document, Kind};

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub kind: Kind,
    /// A type or a signature.
    pub detail: Option<String>,
    /// Markdown.
    pub comment: Option<String>,
}

impl Completion {
    fn plain(label: impl Into<String>, kind: Kind) -> Self {
        Self { label: label.into(), kind, detail: None, comment: None }
    }

    fn declared(document: &Document<'_>, label: &str, definition: &Definition) -> Self {
        let (detail, comment) = (Some(describe::headline(document, definition)), describe::comment(definition));
        Self { detail, comment, ..Self::plain(label, definition.declared().kind) }
    }
}

/// The nearest first: locals, then the module's names, then WGSL's own.
pub fn completions(document: &Document<'_>, offset: u32) -> Vec<Completion> {
    let all = |kind, words: Vec<String>| words.into_iter().map(|word| Completion::plain(word, kind)).collect();
    let enabled = || document.analysis().program.inspection.enabled;
    let mut found: Vec<Completion> = match site::at(document.file().tokens(), offset) {
        None => Vec::new(),
        Some(Site::Member(access)) => members::of(document, access),
        Some(Site::Path { prefix, in_import }) => paths::under(document, &prefix, in_import),
        Some(Site::Name(wanted)) => names::in_scope(document, offset, wanted),
        Some(Site::Attribute { in_body }) => {
            let conditions = ["if", "elif", "else"].into_iter().filter(|_| document.context.is_wesl());
            let names = catalog::attributes(enabled()).map(|it| it.0).filter(|&name| !in_body || name == "diagnostic");
            all(Kind::Attribute, names.chain(conditions).map(String::from).collect())
        }
        Some(Site::Extension { directive }) => {
            all(Kind::Word, catalog::extension_names(directive).into_iter().map(String::from).collect())
        }
        Some(Site::Word { attribute, position, prefix }) => {
            let mut words = catalog::attribute_words(attribute, position, enabled());
            if (attribute, position) == ("diagnostic", 1) {
                words.extend(lints::ALL.iter().map(|&(code, _)| lints::rule(code)));
            }
            all(Kind::Word, words.iter().filter_map(|word| word.strip_prefix(&prefix).map(String::from)).collect())
        }
        Some(Site::Flag) => all(Kind::Flag, flags(document, offset)),
    };
    // The first of a name hides the others.
    let mut seen = FxHashSet::default();
    found.retain(|completion| seen.insert(completion.label.clone()));
    found
}

/// Those that are defined, and those that the program's modules test, other than the one that is being typed.
fn flags(document: &Document<'_>, offset: u32) -> Vec<String> {
    let modules = document.analysis().program.trace.modules.iter();
    let tested = modules.flat_map(|module| module.file.flags().map(|(name, span)| (name, span.moved(module.start))));
    let tested = tested.filter(|&(_, span)| !crate::tokens::touches(span, offset)).map(|(name, _)| name);
    document.context.defines().iter().map(|(name, _)| name.as_str()).chain(tested).map(String::from).collect()
}
