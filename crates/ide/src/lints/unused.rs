//! Declarations and imports that nothing mentions, and imports that lead nowhere.

use rustc_hash::FxHashMap;
use shc::internal::lints;
use shc_base::{Diagnostic, Severity, quote};
use shc_frontend::ast::{Ast, STAGES};

use super::{Mentions, warning};
use crate::index::{Declared, Import, Visibility};
use crate::{Document, File, Kind};

pub(super) fn check(document: &Document<'_>, mentions: &Mentions<'_>, found: &mut Vec<Diagnostic>) {
    let (file, index, ast) = (document.file(), document.file().index(), document.file().ast());
    // Without an entry point it is a library, or a piece that a build pastes into other shaders.
    let is_program = index.declared.iter().any(|declared| has_attribute(ast, declared, STAGES));
    for (id, declared) in index.declared.ids().zip(index.declared.iter()).filter(|(id, it)| it.group == *id) {
        let name = file.slice(declared.name);
        let is_used = match (declared.parent, declared.visibility) {
            (Some(_), _) => !mentions.locals[id].is_empty(),
            (None, Visibility::Public) => true,
            (None, Visibility::Package) if !is_program => true,
            (None, Visibility::Package | Visibility::Private) => mentions.module_scope.contains(name),
        };
        if !is_used && !name.starts_with('_') {
            let can_be_imported =
                declared.parent.is_none() && declared.visibility == Visibility::Package && document.context.is_wesl();
            found.extend(
                unused(file, declared, &quote(name)).filter(|_| !(can_be_imported && document.others_mention(name))),
            );
        }
    }
    let (broken, mut used_wildcards) = (broken_imports(document, found), FxHashMap::default());
    for import in
        index.imports.iter().filter(|import| !import.is_public && broken.binary_search(&import.span.start).is_err())
    {
        let is_used = match import.name {
            Some(name) => mentions.module_scope.contains(file.slice(name)),
            None => *used_wildcards.entry(&import.path).or_insert_with(|| is_wildcard_used(document, import, mentions)),
        };
        if !is_used {
            let name = import.name.map_or_else(|| format!("{}::*", import.path), |name| file.slice(name).to_owned());
            found.push(warning(
                lints::UNUSED_IMPORT,
                import.span,
                format!("the import {} is never used", quote(&name)),
            ));
        }
    }
}

fn has_attribute(ast: &Ast, declared: &Declared, names: &[&str]) -> bool {
    ast.attributes[declared.attributes].iter().any(|attribute| names.contains(&ast.names.text(attribute.name)))
}

fn unused(file: &File, declared: &Declared, name: &str) -> Option<Diagnostic> {
    let (ast, tokens) = (file.ast(), file.tokens());
    let is_sample_index = |at| tokens.text(at) == "builtin" && tokens.text(at + 2) == "sample_index";
    let lint = |code, what: &str| warning(code, declared.name, format!("{what} {name} is never used"));
    Some(match declared.kind {
        Kind::Function if has_attribute(ast, declared, STAGES) => return None,
        Kind::Function => lint(lints::UNUSED_FUNCTION, "the function"),
        // It may be there to match the stage before.
        Kind::Parameter if has_attribute(ast, declared, &["location"]) => return None,
        // It makes the shader run for each sample, whether or not it is read.
        Kind::Parameter if tokens.within(declared.whole).any(is_sample_index) => return None,
        Kind::Parameter => lint(lints::UNUSED_PARAMETER, "the parameter").severity(Severity::Info),
        Kind::Var if has_attribute(ast, declared, &["binding"]) => lint(lints::UNUSED_BINDING, "the binding")
            .note("it is left out of the module, and of a layout that is derived from it"),
        Kind::Const if declared.parent.is_some() => lint(lints::UNUSED_VARIABLE, "the constant"),
        Kind::Var | Kind::Let => lint(lints::UNUSED_VARIABLE, "the variable"),
        // The host may rely on types, overrides and constants, and they cost nothing.
        Kind::Const | Kind::Override | Kind::Struct | Kind::Alias | Kind::Member | Kind::Module => return None,
        Kind::Flag | Kind::Attribute | Kind::Word | Kind::Keyword => return None,
    })
}

fn is_wildcard_used(document: &Document<'_>, import: &Import, mentions: &Mentions<'_>) -> bool {
    document.module_from(&document.root, &import.path).is_none_or(|source| {
        source.file.index().module_scope.keys().any(|name| mentions.module_scope.contains(name.as_str()))
    })
}

/// A build looks only at the imports that it uses. Gives where all the broken ones start.
fn broken_imports(document: &Document<'_>, found: &mut Vec<Diagnostic>) -> Vec<u32> {
    let (program, file) = (&document.analysis().program, document.file());
    let traced = program.trace.imports.iter().filter(|it| it.target.is_none() && file.whole().contains(it.span));
    let starts = Vec::from_iter(traced.map(|import| import.span.start));
    for import in file.index().imports.iter().filter(|import| starts.binary_search(&import.span.start).is_ok()) {
        let (holder, name) =
            import.path.rsplit_once("::").filter(|_| import.name.is_some()).unwrap_or((&import.path, ""));
        let is_reported =
            || program.diagnostics.iter().any(|it| it.span.is_some_and(|at| import.statement.contains(at)));
        // A folder can be imported, and so can a declaration that other flags keep.
        let is_folder = || document.folder(&import.path).is_some();
        let message = match document.module_from(&document.root, holder) {
            Some(module) if module.file.index().module_scope.contains_key(name) => continue,
            _ if is_reported() || is_folder() => continue,
            Some(_) => format!("{} has no declaration or module named {}", quote(holder), quote(name)),
            None => format!("cannot find the module {}", quote(holder)),
        };
        found.push(
            warning(lints::MISSING_MODULE, import.span, message).note("it will be an error once the import is used"),
        );
    }
    starts
}
