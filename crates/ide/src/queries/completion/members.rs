//! Members and swizzles.
//!
//! The statement at the cursor rarely parses. So the operand before the dot is copied into a statement of its own just
//! before that one, and the checker is asked for its type there.

use rustc_hash::FxHashMap;
use shc_base::Span;
use shc_types::{Type, TypeId};

use super::Completion;
use super::site::Access;
use crate::queries::describe;
use crate::resolve::Definition;
use crate::{Document, Edit, Kind};

pub(super) fn of(document: &Document<'_>, Access { base, statement, in_body, initializer }: Access) -> Vec<Completion> {
    let (operand, initializer) = (document.file().slice(base), document.file().slice(initializer));
    // The copy starts with a keyword, so that the parser cannot join it to a half-typed statement above.
    let (lead, end) =
        if in_body { (format!("if true {{ {initializer} _ = "), "; }") } else { ("const_assert ".into(), ";") };
    let probe = Edit { span: Span::new(statement, statement), text: format!("{lead}{operand}{end}") };
    let draft = document.with_drafts(vec![document.file().draft(&[probe])]);
    let span = Span::new(0, operand.len() as u32).moved(statement + lead.len() as u32);

    // The index has the members' comments, and also finds members in removed code, which the checker never sees.
    let declared = declared_members(&draft, span);
    let first_by_name = FxHashMap::from_iter(declared.iter().rev().map(|member| (member.name(), member)));
    let analysis = draft.analysis();
    let checked = analysis.typed().find(|(expr, _)| expr.span == span).and_then(|(_, known)| known.ty);
    let types = &analysis.program.inspection.store;
    let typed = |label: &str, ty| Completion {
        detail: Some(analysis.spell(ty)),
        comment: first_by_name.get(label).copied().and_then(describe::comment),
        ..Completion::plain(label, Kind::Member)
    };
    match checked.map(|ty| types.ty(types.pointee(ty).unwrap_or(ty))) {
        Some(Type::Struct(id)) => types.members(id).iter().map(|it| typed(types.text(it.name), it.ty)).collect(),
        Some(Type::Vector { size, scalar }) => {
            swizzles(size.into()).map(|text| typed(text, TypeId::vector(text.len() as u8, scalar))).collect()
        }
        Some(_) => Vec::new(),
        None => declared.iter().map(|member| Completion::declared(&draft, member.name(), member)).collect(),
    }
}

fn declared_members(draft: &Document<'_>, operand: Span) -> Vec<Definition> {
    let exprs = &draft.file().ast().exprs;
    let found = exprs.ids().rfind(|&id| exprs[id].span == operand);
    let structures = found.map(|id| draft.structures(&draft.root, id)).unwrap_or_default();
    let members = |Definition { module, id }: Definition| {
        Vec::from_iter(module.file.index().children(id).map(|id| Definition { module: module.clone(), id }))
    };
    structures.iter().flat_map(Definition::variants).flat_map(members).collect()
}

/// Each component, and each run of neighbours. The other orders are many, and as quick to type as to pick.
fn swizzles(size: usize) -> impl Iterator<Item = &'static str> {
    let runs = move |letters: &'static str| {
        (1..=size).flat_map(move |length| (0..=size - length).map(move |start| &letters[start..start + length]))
    };
    ["xyzw", "rgba"].into_iter().flat_map(runs)
}
