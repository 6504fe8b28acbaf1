//! The types that the source leaves to inference.

use shc_base::Span;
use shc_frontend::ast::{ExprId, ExprKind};
use shc_sema::catalog::NameKind;

use crate::index::Declared;
use crate::resolve::Meaning;
use crate::tokens::touches;
use crate::{Document, Kind};

#[derive(Debug, PartialEq, Eq)]
pub struct Hint {
    /// Just after a declared name.
    pub offset: u32,
    pub ty: String,
}

/// For each declaration in `range` that neither states its type nor is built by that type's constructor.
pub fn hints(document: &Document<'_>, range: Span) -> Vec<Hint> {
    let (file, analysis) = (document.file(), document.analysis());
    let hint = |declared: &Declared| {
        declared.init.filter(|&init| declared.ty.is_none() && !names_its_type(document, init))?;
        Some(Hint {
            offset: declared.name.end,
            ty: shorten(&analysis.spell(analysis.declared(file, declared.name)?.ty)),
        })
    };
    file.index().declared.iter().filter(|declared| touches(range, declared.name.end)).filter_map(hint).collect()
}

/// With WGSL's aliases for vectors and matrices, since a hint takes room from the code.
fn shorten(ty: &str) -> String {
    let aliases = [("<f32>", "f"), ("<f16>", "h"), ("<i32>", "i"), ("<u32>", "u")];
    let piece = |piece: &str| {
        let alias = aliases.iter().find_map(|(element, suffix)| Some((piece.strip_suffix(element)?, suffix)));
        let is_shape = |before: &str| {
            before.rsplit(['<', ' ']).next().is_some_and(|it| it.starts_with("vec") || it.starts_with("mat"))
        };
        alias
            .filter(|(before, _)| is_shape(before))
            .map_or(piece.to_owned(), |(before, suffix)| format!("{before}{suffix}"))
    };
    ty.split_inclusive('>').map(piece).collect()
}

fn names_its_type(document: &Document<'_>, init: ExprId) -> bool {
    let ast = document.file().ast();
    let ExprKind::Call { callee, .. } = ast.exprs[init].kind else { return false };
    let ExprKind::Name(name) = ast.exprs[callee].kind else { return true };
    match document.past_aliases(document.path_meanings(&document.root, ast.names.text(name))).first() {
        Some(Meaning::Predeclared(found)) => found.kind == NameKind::Type,
        Some(Meaning::Declaration(found)) => matches!(found.declared().kind, Kind::Struct | Kind::Alias),
        Some(Meaning::Module(_) | Meaning::Constant | Meaning::Unknown) | None => false,
    }
}
