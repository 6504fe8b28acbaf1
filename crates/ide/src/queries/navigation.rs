//! From a name to its declaration, and from a declaration to its uses.

use shc_base::{Sort, Span};

use crate::index::{Name, Role, Usage};
use crate::resolve::{Definition, Meaning};
use crate::{Document, Kind, Place};

#[derive(Clone)]
pub struct Reference {
    pub place: Place,
    pub is_declaration: bool,
    pub is_write: bool,
}

/// There are several only if the current flags remove them all.
pub fn definitions(document: &Document<'_>, offset: u32) -> Vec<Place> {
    let Some(name) = document.file().index().name_at(offset) else { return Vec::new() };
    let meanings = document.past_aliases(document.meanings(&document.root, name));
    let start =
        |meaning: &Meaning| if let Meaning::Module(it) = meaning { Some(it.place(Span::default())) } else { None };
    let modules = Vec::from_iter(meanings.iter().filter_map(start));
    document.in_force(meanings).iter().map(Definition::place).chain(modules).collect()
}

/// In every file of the project and under any flags, with the uses of each name that an import's `as` gives it.
pub fn references(document: &Document<'_>, offset: u32) -> Vec<Reference> {
    // Each costs a search of the project.
    const MOST_SPELLINGS: usize = 32;
    let Some(name) = document.file().index().name_at(offset) else { return Vec::new() };
    let mut targets = document.meanings(&document.root, name);
    if !targets.iter().any(|target| matches!(target, Meaning::Declaration(it) if !it.is_local())) {
        return references_in_file(document, offset);
    }
    let (mut found, mut next) = (Vec::new(), 0);
    while let Some(target) = targets.get(next).filter(|_| next < MOST_SPELLINGS).cloned() {
        next += 1;
        let Meaning::Declaration(definition) = &target else { continue };
        let users = document.search(|text| text.contains(definition.name()));
        for user in users.as_deref().unwrap_or(std::slice::from_ref(document)) {
            for name in mentions(user, definition.name(), std::slice::from_ref(&target)) {
                found.push(reference(user, name));
                let alias =
                    alias_after(user, name).filter(|_| targets.len() < MOST_SPELLINGS).map(Meaning::Declaration);
                targets.extend(alias.filter(|alias| targets.iter().all(|known| known.identity() != alias.identity())));
            }
        }
    }
    found.order_by(|it| (it.place.file.real_path().to_owned(), it.place.span.start));
    found.dedup_by_key(|it| (it.place.file.real_path().to_owned(), it.place.span.start));
    found
}

pub fn references_in_file(document: &Document<'_>, offset: u32) -> Vec<Reference> {
    let (file, index) = (document.file(), document.file().index());
    let Some(name) = index.name_at(offset) else { return Vec::new() };
    let (text, targets) = (file.slice(name.span), document.meanings(&document.root, name));
    let is_flag = |name: &Name| matches!(name.role, Role::Flag);
    let flags = index.names.iter().filter(|other| is_flag(name) && is_flag(other) && file.slice(other.span) == text);
    mentions(document, text, &targets).chain(flags).map(|name| reference(document, name)).collect()
}

fn mentions<'a>(user: &'a Document<'_>, text: &'a str, targets: &'a [Meaning]) -> impl Iterator<Item = &'a Name> {
    let is_target = |meaning: &Meaning| {
        !matches!(meaning, Meaning::Unknown) && targets.iter().any(|target| target.identity() == meaning.identity())
    };
    let spelled = user.file().index().names.iter().filter(move |name| user.file().slice(name.span) == text);
    spelled.filter(move |name| user.meanings(&user.root, name).iter().any(is_target))
}

fn reference(user: &Document<'_>, name: &Name) -> Reference {
    Reference {
        place: user.root.place(name.span),
        is_declaration: matches!(name.role, Role::Declaration(_)),
        is_write: matches!(name.role, Role::Local { usage: Usage::Write | Usage::Update, .. }),
    }
}

/// The `b` of `import m::a as b`, given the `a`.
fn alias_after(user: &Document<'_>, name: &Name) -> Option<Definition> {
    let (tokens, index) = (user.file().tokens(), user.file().index());
    let at = Some(tokens.from(name.span.start)).filter(|&at| tokens.text(at + 1) == "as")?;
    let Role::Declaration(id) = index.name_at(tokens.get(at + 2)?.span.start)?.role else { return None };
    (index.declared[id].kind == Kind::Module).then(|| Definition::group(&user.root, id))
}
