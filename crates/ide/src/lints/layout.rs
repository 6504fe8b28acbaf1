//! Structures that waste much of their size on padding.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use shc::internal::lints;
use shc_base::{Diagnostic, Severity, abridge, quote};
use shc_sema::Inspection;
use shc_types::{AddressSpace, Member, Traits, Type, TypeId, TypeTable};

use super::warning;
use crate::Document;

/// A saving is worth a change to the host's code if it is a quarter of the size, and this many bytes.
const LEAST_SAVING: u64 = 16;

pub(super) fn check(document: &Document<'_>, found: &mut Vec<Diagnostic>) {
    let (analysis, own) = (document.analysis(), document.file().whole());
    let (Inspection { program, store: types, record, .. }, ast) = (&analysis.program.inspection, &analysis.program.ast);
    let in_memory = laid_out_types(&analysis.program.inspection);
    for structure in program.structs.iter().filter(|it| own.contains(it.name.span) && in_memory.contains(&it.ty)) {
        let Type::Struct(id) = types.ty(structure.ty) else { continue };
        // With `@size` or `@align`, someone has chosen the layout.
        let is_plain =
            record.fields.get(&id).is_some_and(|&list| ast.fields[list].iter().all(|it| it.attributes.is_empty()));
        if !is_plain || !types.is(structure.ty, Traits::CREATION_FIXED) {
            continue;
        }
        let (info, (order, end)) = (types.info(structure.ty), pack(types, types.members(id)));
        let smaller = end.next_multiple_of(info.align.into());
        if info.size.saturating_sub(smaller) >= LEAST_SAVING.max(info.size / 4) {
            let name = quote(program.names.text(structure.name.symbol));
            let message = format!("{name} takes {} bytes, and would take {smaller} in another order", info.size);
            let lint = warning(lints::STRUCT_PADDING, structure.name.span, message).severity(Severity::Info);
            found.extend(advice(types, types.members(id), &order).map(|help| lint.help(help)));
        }
    }
}

/// Absent if members for padding show that the layout was chosen, and each lies where it was meant to.
fn advice(types: &TypeTable, members: &[Member], order: &[Member]) -> Option<String> {
    let is_padding = |member: &Member| {
        let name = types.text(member.name).trim_matches(|c: char| c == '_' || c.is_ascii_digit());
        name.eq_ignore_ascii_case("pad") || name.eq_ignore_ascii_case("padding")
    };
    if !members.iter().any(is_padding) {
        let names = abridge(order.iter().map(|member| quote(types.text(member.name))), 24);
        return Some(format!("order the members as {names}, and change the host's copy to match"));
    }
    let end = |member: &Member| u64::from(member.offset) + types.info(member.ty).size;
    let pair = members.windows(2).find(|pair| is_padding(&pair[1]) && end(&pair[0]) < pair[1].offset.into())?;
    let (name, gap, offset) = (quote(types.text(pair[1].name)), end(&pair[0]), pair[1].offset);
    Some(format!(
        "{name} does not fill the gap at offset {gap}, since its alignment puts it at {offset}; pad with scalars"
    ))
}

/// The types that buffers, immediate data and workgroup memory hold, at any depth.
fn laid_out_types(Inspection { program, store, .. }: &Inspection) -> FxHashSet<TypeId> {
    let globals = program.globals.iter().filter(|it| !matches!(it.space, AddressSpace::Private | AddressSpace::Handle));
    let (mut pending, mut found) = (Vec::from_iter(globals.map(|global| global.ty)), FxHashSet::default());
    while let Some(ty) = pending.pop() {
        match store.ty(ty) {
            _ if !found.insert(ty) => {}
            Type::Struct(id) => pending.extend(store.members(id).iter().map(|member| member.ty)),
            _ => pending.extend(store.part_type(ty, 0)),
        }
    }
    found
}

/// Takes each time the most aligned member that needs no padding before it, or else the least aligned one. Gives the
/// order, and where the last member ends.
fn pack(types: &TypeTable, members: &[Member]) -> (Vec<Member>, u64) {
    let mut by_alignment = BTreeMap::<u64, Vec<Member>>::new();
    members.iter().rev().for_each(|&it| by_alignment.entry(types.info(it.ty).align.into()).or_default().push(it));
    let (mut order, mut end) = (Vec::new(), 0u64);
    while let Some(&align) =
        by_alignment.keys().rfind(|&&align| end.is_multiple_of(align)).or(by_alignment.keys().next())
    {
        match by_alignment.get_mut(&align).and_then(Vec::pop) {
            Some(member) => {
                end = end.next_multiple_of(align) + types.info(member.ty).size;
                order.push(member);
            }
            None => _ = by_alignment.remove(&align),
        }
    }
    (order, end)
}
