//! What is under the pointer.

use shc::Define;
use shc_base::Span;
use shc_sema::catalog::{self, NameKind};
use shc_types::{BuiltinValue, Member, Traits, Type, TypeId, TypeTable};

use super::describe;
use crate::index::{DeclaredId, Name, Role};
use crate::resolve::{Definition, Meaning};
use crate::tokens::touches;
use crate::{Document, Kind};

#[derive(Debug)]
pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

/// A larger structure's table is cut short, as is a longer list of conditional declarations.
const MOST_ROWS: usize = 64;

pub fn hover(document: &Document<'_>, offset: u32) -> Option<Hover> {
    if let Some(name) = document.file().index().name_at(offset) {
        let parts = of_name(document, name);
        if !parts.is_empty() {
            return Some(Hover { span: name.span, markdown: parts.join("\n\n") });
        }
    }
    let tokens = document.file().tokens();
    let token = tokens[..tokens.from(offset.saturating_add(1))].last().filter(|token| touches(token.span, offset))?;
    let (span, text) = of_expression(document, token.span)?;
    Some(Hover { span, markdown: code(&text) })
}

fn code(text: &str) -> String {
    // Only a string in a broken declaration could hold a fence.
    format!("```wgsl\n{}\n```", text.replace('`', "'"))
}

/// The type of the expression around `span`, and its value if it is a constant.
fn of_expression(document: &Document<'_>, span: Span) -> Option<(Span, String)> {
    let analysis = document.analysis();
    let (expression, known) = analysis.expression_around(span)?;
    let value = known.value.map(|value| format!(" = {}", analysis.program.inspection.store.display_value(value)));
    Some((expression.span, analysis.spell(known.ty?) + &value.unwrap_or_default()))
}

fn of_name(document: &Document<'_>, name: &Name) -> Vec<String> {
    let (text, meanings) = (document.file().slice(name.span), document.meanings(&document.root, name));
    let definitions = match name.role {
        Role::Declaration(id) if document.file().index().declared[id].kind != Kind::Module => {
            vec![Definition { module: document.root.clone(), id }]
        }
        Role::Flag => return vec![of_definition_by_caller(document, text)],
        Role::Word => return Vec::from_iter(of_word(document, name.span)),
        _ => document.in_force(meanings.clone()),
    };
    if !definitions.is_empty() {
        return definitions
            .iter()
            .take(MOST_ROWS)
            .flat_map(|definition| of_declaration(document, definition))
            .collect();
    }
    match document.past_aliases(meanings).first() {
        Some(Meaning::Module(module)) => {
            vec![code(&module.path), describe::escape(&module.file.path().to_string_lossy())]
        }
        Some(Meaning::Constant) => vec![of_definition_by_caller(document, text)],
        Some(&Meaning::Predeclared(found)) => of_predeclared(document, found, name.span),
        Some(Meaning::Declaration(_) | Meaning::Unknown) | None => Vec::new(),
    }
}

fn of_definition_by_caller(document: &Document<'_>, name: &str) -> String {
    match document.context.defines().iter().rfind(|(defined, _)| defined == name).map(|&(_, value)| value) {
        Some(Define::Flag(value)) => format!("`{name}` is `{value}`"),
        Some(Define::Int(value)) => format!("`{name}` is `{value}`"),
        Some(Define::Float(value)) => format!("`{name}` is `{value:?}`"),
        _ => format!("`{name}` is not set"),
    }
}

fn of_word(document: &Document<'_>, span: Span) -> Option<String> {
    let (tokens, text) = (document.file().tokens(), document.file().slice(span));
    if let Some((_, meaning)) = shc::internal::lints::find(text) {
        return Some(meaning.to_owned());
    }
    let value = BuiltinValue::from_name(text)
        .filter(|_| tokens.text_before(tokens.from(span.start).max(1) - 1) == "builtin")?;
    Some(format!("The built-in value `{value}` is {}.", catalog::builtin_value_type(value)))
}

fn of_predeclared(document: &Document<'_>, name: catalog::Name, span: Span) -> Vec<String> {
    let here = of_expression(document, span);
    let mut parts = match name.kind {
        NameKind::Function(op) => {
            let overloads = catalog::overloads(op, document.analysis().program.inspection.enabled);
            let line = |overload: &catalog::SpelledOverload| match &overload.condition {
                Some(condition) => format!("{} // {condition}", describe::overload(name.text, overload)),
                None => describe::overload(name.text, overload),
            };
            let lines = Vec::from_iter(overloads.iter().map(line));
            let result = here.filter(|(call, text)| call.start == span.start && text != "void");
            let listing = code(&if lines.is_empty() { format!("fn {}", name.text) } else { lines.join("\n") });
            Vec::from_iter([listing].into_iter().chain(result.map(|(_, text)| format!("Here it gives `{text}`."))))
        }
        NameKind::Type | NameKind::Generator { .. } => {
            let known = document.analysis().expression_around(span).filter(|(found, _)| found.span.start == span.start);
            let example = if let NameKind::Generator { example } = name.kind { example } else { "" };
            match known.and_then(|(_, known)| known.ty) {
                Some(ty) => [code(&document.analysis().spell(ty))].into_iter().chain(layout(document, ty)).collect(),
                None => vec![code(&format!("{}{example}", name.text))],
            }
        }
        NameKind::Constant(value) => vec![code(&format!("const {}: u32 = {value}", name.text))],
        NameKind::AddressSpace => vec![format!("The address space `{}`.", name.text)],
        NameKind::Access => vec![format!("The access mode `{}`.", name.text)],
        NameKind::TexelFormat => vec![format!("The texel format `{}`.", name.text)],
    };
    parts.extend(name.extension.map(|extension| format!("It needs `{extension}`.")));
    parts
}

fn of_declaration(document: &Document<'_>, definition: &Definition) -> Vec<String> {
    let (analysis, module, declared) = (document.analysis(), &definition.module, definition.declared());
    let is_imported = module.file.real_path() != document.file().real_path();
    let origin = if is_imported { format!("// {}\n", module.path) } else { String::new() };
    let mut parts = vec![code(&(origin + &describe::headline(document, definition)))];
    parts.extend(describe::comment(definition));
    let type_of = |id: DeclaredId| Some(analysis.declared(&module.file, module.file.index().declared[id].name)?.ty);
    match (declared.kind, declared.parent) {
        (Kind::Struct | Kind::Alias, _) => parts.extend(type_of(definition.id).and_then(|ty| layout(document, ty))),
        (Kind::Member, Some(parent)) => {
            let types = &analysis.program.inspection.store;
            if let Some(ty) = type_of(parent)
                && let Type::Struct(id) = types.ty(ty)
                && let Some(at) = types.members(id).iter().position(|it| types.text(it.name) == definition.name())
            {
                let (member, padding) = (types.members(id)[at], padding_after(types, ty, types.members(id), at));
                let padding = if padding > 0 { format!(", then {padding} bytes of padding") } else { String::new() };
                parts.push(format!("Offset {}, size {}{padding}.", member.offset, size(types, member.ty)));
            }
        }
        _ => {}
    }
    if analysis.is_removed(&module.file, declared.name) {
        parts.push("The current flags remove it.".into());
    }
    parts
}

fn size(types: &TypeTable, ty: TypeId) -> String {
    let more = if types.is(ty, Traits::CREATION_FIXED) { "" } else { " or more" };
    format!("{}{more}", types.info(ty).size)
}

fn padding_after(types: &TypeTable, structure: TypeId, members: &[Member], at: usize) -> u64 {
    let member = members[at];
    let end = u64::from(member.offset).saturating_add(types.info(member.ty).size);
    let next = members.get(at + 1).map_or(types.info(structure).size, |next| next.offset.into());
    if types.is(member.ty, Traits::CREATION_FIXED) { next.saturating_sub(end) } else { 0 }
}

/// A type's size and alignment, and for a structure a table of its members and its padding.
fn layout(document: &Document<'_>, ty: TypeId) -> Option<String> {
    let types = &document.analysis().program.inspection.store;
    let info = Some(types.info(ty)).filter(|info| info.size > 0 && !info.traits.contains(Traits::ABSTRACT))?;
    let summary = format!("Size {}, alignment {}", size(types, ty), info.align);
    let Type::Struct(id) = info.ty else { return Some(summary + ".") };
    let members = types.members(id);
    let padding: u64 = (0..members.len()).map(|at| padding_after(types, ty, types.members(id), at)).sum();
    let mut text = format!("{summary}, padding {padding}.\n\n| Offset | Size | Member |\n|--:|--:|:--|");
    for (at, member) in members.iter().enumerate().take(MOST_ROWS) {
        let (offset, name) = (u64::from(member.offset), types.text(member.name));
        text += &format!("\n| {offset} | {} | `{name}: {}` |", size(types, member.ty), types.display(member.ty));
        match padding_after(types, ty, types.members(id), at) {
            0 => {}
            padding => text += &format!("\n| {} | {padding} | *padding* |", offset + types.info(member.ty).size),
        }
    }
    Some(if members.len() > MOST_ROWS {
        format!("{text}\n| | | and {} more |", members.len() - MOST_ROWS)
    } else {
        text
    })
}
