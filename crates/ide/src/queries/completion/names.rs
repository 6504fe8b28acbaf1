//! The names and keywords that can stand at a place.

use shc_base::Sort;
use shc_sema::catalog::{self, NameKind};

use super::site::Wanted;
use super::{Completion, paths};
use crate::index::{DeclaredId, Visibility};
use crate::queries::describe;
use crate::resolve::Definition;
use crate::tokens::touches;
use crate::{Document, Kind};

const DECLARATION_KEYWORDS: &str = "fn struct const var override alias const_assert enable requires diagnostic";
const STATEMENT_KEYWORDS: &str =
    "let var const return if else for while loop switch case default break continue continuing discard const_assert";

pub(super) fn in_scope(document: &Document<'_>, offset: u32, wanted: Wanted) -> Vec<Completion> {
    let is_wesl = document.context.is_wesl();
    let (keywords, wesl_keywords) = match wanted {
        Wanted::Declaration => (DECLARATION_KEYWORDS, "import public private"),
        Wanted::Statement => (STATEMENT_KEYWORDS, "package super"),
        Wanted::Expression => ("true false", "package super"),
        Wanted::Type | Wanted::TemplateArgument => ("", "package super"),
        Wanted::AddressSpace | Wanted::Access | Wanted::TexelFormat => ("", ""),
    };
    let keywords = keywords.split_whitespace().chain(wesl_keywords.split_whitespace().filter(|_| is_wesl));

    let index = document.file().index();
    let is_visible = |&id: &DeclaredId| index.declared[id].scope.end > 0 && touches(index.declared[id].scope, offset);
    let locals =
        index.declared.ids().rev().filter(is_visible).map(|id| Definition { module: document.root.clone(), id });
    let mut found = Vec::from_iter(locals.map(|local| Completion::declared(document, local.name(), &local)));
    found.extend(paths::bound_in(document, &document.root, Visibility::Private));
    for source in document.wildcards(&document.root).iter().flatten().flatten() {
        found.extend(paths::bound_in(document, source, Visibility::Package));
    }
    found.retain(|completion| fits(wanted, completion.kind));
    found.extend(keywords.map(|keyword| Completion::plain(keyword, Kind::Keyword)));
    found.extend(predeclared(document, wanted));
    found
}

fn fits(wanted: Wanted, kind: Kind) -> bool {
    let is_type = matches!(kind, Kind::Struct | Kind::Alias | Kind::Module);
    match wanted {
        Wanted::Expression => true,
        Wanted::Statement => !matches!(kind, Kind::Struct | Kind::Alias),
        Wanted::Type => is_type,
        Wanted::TemplateArgument => is_type || matches!(kind, Kind::Const | Kind::Override),
        Wanted::Declaration | Wanted::AddressSpace | Wanted::Access | Wanted::TexelFormat => false,
    }
}

fn predeclared(document: &Document<'_>, wanted: Wanted) -> Vec<Completion> {
    let enabled = document.analysis().program.inspection.enabled;
    let mut names = Vec::from_iter(catalog::names(enabled).filter(|name| match name.kind {
        NameKind::AddressSpace => wanted == Wanted::AddressSpace,
        NameKind::Access => wanted == Wanted::Access,
        NameKind::TexelFormat => wanted == Wanted::TexelFormat,
        kind => fits(wanted, describe::predeclared_kind(kind)),
    }));
    names.order_by(|name| name.text);
    let complete = |name: catalog::Name| {
        let detail = match name.kind {
            NameKind::Function(op) => {
                catalog::overloads(op, enabled).first().map(|it| describe::overload(name.text, it))
            }
            NameKind::Generator { example } => Some(format!("{}{example}", name.text)),
            _ => None,
        };
        Completion { detail, ..Completion::plain(name.text, describe::predeclared_kind(name.kind)) }
    };
    names.into_iter().map(complete).collect()
}
