//! Renaming a declaration in every file and under all flags, or saying why that cannot be done.
//!
//! There is no list of ways to capture a name. The edits are tried out, and every name that they could affect must
//! then mean what it did before.

use std::rc::Rc;

use shc_base::{Span, quote};
use shc_frontend::tokens::Kind as Token;

use crate::index::{Name, Role};
use crate::resolve::{Definition, Identity, Meaning};
use crate::workspace::MOST_ENTRIES;
use crate::{Document, Edit, File, Kind};

pub struct FileEdits {
    pub file: Rc<File>,
    /// In order.
    pub edits: Vec<Edit>,
}

/// The name that a rename at `offset` would change, or why there can be none.
pub fn rename_target(document: &Document<'_>, offset: u32) -> Result<Span, String> {
    target(document, offset).map(|(span, _)| span)
}

/// The error is a sentence for the user.
pub fn rename(document: &Document<'_>, offset: u32, new_name: &str) -> Result<Vec<FileEdits>, String> {
    let (_, target) = target(document, offset)?;
    if !shc_frontend::is_identifier(new_name) {
        return Err(format!("{} cannot be a name in WGSL", quote(new_name)));
    }
    let spellings = [target.name(), new_name];
    let others = if target.is_local() { Vec::new() } else { other_users(document, &target, spellings)? };
    let users = Vec::from_iter(std::iter::once(document).chain(&others));
    let mut changes = Vec::new();
    for user in &users {
        let edits = Vec::from_iter(uses(user, &target)?.into_iter().map(|span| Edit { span, text: new_name.into() }));
        changes.extend((!edits.is_empty()).then(|| FileEdits { file: Rc::clone(user.file()), edits }));
    }
    if changes.iter().all(|change| change.file.real_path() != target.module.file.real_path()) {
        return Err(format!("{} is declared outside the project", quote(target.name())));
    }
    let drafts = Vec::from_iter(changes.iter().map(|change| change.file.draft(&change.edits)));
    users.iter().try_for_each(|user| compare(user, &user.with_drafts(drafts.clone()), spellings))?;
    Ok(changes)
}

fn target(document: &Document<'_>, offset: u32) -> Result<(Span, Definition), String> {
    let name = document.file().index().name_at(offset).ok_or("there is no name here")?;
    let text = quote(document.file().slice(name.span));
    match &document.meanings(&document.root, name)[..] {
        [Meaning::Declaration(definition)] => Ok((name.span, definition.clone())),
        [Meaning::Module(_)] => Err(format!("{text} is a module, which has the name of its file")),
        [Meaning::Predeclared(_)] => Err(format!("{text} is one of WGSL's own names")),
        [] | [Meaning::Constant | Meaning::Unknown] => Err(format!("no shader here declares {text}")),
        [_, _, ..] => Err(format!("{text} can mean more than one thing here, depending on the flags")),
    }
}

/// The other documents in which either spelling could have to do with the target.
fn other_users<'w>(
    document: &Document<'w>,
    target: &Definition,
    spellings: [&str; 2],
) -> Result<Vec<Document<'w>>, String> {
    let found = document.search(|text| spellings.iter().any(|spelling| text.contains(spelling)));
    let mut found = found.ok_or(format!("the project's folders hold over {MOST_ENTRIES} files, too many to search"))?;
    // A short name is in nearly every text, and following a file's imports costs far more than reading its tokens.
    let has_spelling = |file: &File| (0..file.tokens().len()).any(|at| spellings.contains(&file.tokens().text(at)));
    found.retain(|user| user.file().real_path() != document.file().real_path() && has_spelling(user.file()));
    found.retain(|user| user.may_reach(&target.module));
    Ok(found)
}

fn uses(user: &Document<'_>, target: &Definition) -> Result<Vec<Span>, String> {
    let (file, tokens) = (user.file(), user.file().tokens());
    let function = target.declared().parent.filter(|_| target.is_local());
    let scope = function.map_or(file.whole(), |id| target.module.file.index().declared[id].whole);
    let (wanted, mut spans) = (Meaning::Declaration(target.clone()), Vec::new());
    for at in tokens.within(scope).filter(|&at| tokens.text(at) == target.name()) {
        let span = tokens[at].span;
        let refusal = |why| Err(format!("{} at {} {why}", quote(target.name()), position(file, span)));
        let is_member = target.declared().kind == Kind::Member;
        let follows_dot = tokens.kind_before(at) == Some(Token::Dot);
        let Some(name) = file.index().name_at(span.start).filter(|name| name.span == span) else {
            if file.parsed.errors().is_empty() || (follows_dot && !is_member) {
                continue;
            }
            return refusal("is in code with a syntax error");
        };
        let meanings = user.meanings(&user.root, name);
        let found = Vec::from_iter(meanings.iter().map(Meaning::identity));
        match (found.contains(&wanted.identity()), found.len()) {
            (true, 1) => spans.push(span),
            (true, _) => return refusal("means this under some flags only"),
            (false, _) if found.contains(&Identity::Unknown) && follows_dot == is_member && !target.is_local() => {
                return refusal("may mean this too, but an error or a missing module hides what it means");
            }
            (false, _) => {}
        }
    }
    Ok(spans)
}

/// Fails unless each name that has one of the spellings, and each path, means the same in both.
fn compare(before: &Document<'_>, after: &Document<'_>, spellings: [&str; 2]) -> Result<(), String> {
    let (file, renamed) = (before.file(), &after.file().index().names);
    let differ = |old: &Name, new: &Name| {
        let (old, new) = (before.meanings(&before.root, old), after.meanings(&after.root, new));
        old.iter().map(Meaning::identity).ne(new.iter().map(Meaning::identity))
    };
    for (at, name) in file.index().names.iter().enumerate() {
        let is_affected = spellings.contains(&file.slice(name.span)) || matches!(name.role, Role::Segment { .. });
        if is_affected && renamed.get(at).is_none_or(|new| differ(name, new)) {
            let (text, place) = (quote(file.slice(name.span)), position(file, name.span));
            return Err(match name.role {
                Role::Declaration(_) => format!("{} would be declared twice, as at {place}", quote(spellings[1])),
                _ => format!("the new name would change what {text} means at {place}"),
            });
        }
    }
    Ok(())
}

fn position(file: &File, span: Span) -> String {
    format!("{}:{}", file.short_name(), file.slice(Span::new(0, span.start)).matches('\n').count() + 1)
}
