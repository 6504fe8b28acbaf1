//! A checked tree as one file of plain WGSL.
//!
//! In a linked tree two symbols may be spelled alike, and a spelling may be a path, so names cannot be copied out.
//! Each declaration that the roots reach is written as a `Draft`, which has a hole wherever a declared name goes.
//! Then `naming` spells every declaration and local so that each reference keeps its meaning, and the holes are
//! filled.

mod declarations;
mod draft;
mod expressions;
mod literals;
mod naming;
mod statements;

use draft::{Draft, Drafter};
pub use naming::joined_path;
use shc_base::arena::{Id, SideTable};
use shc_base::{SourceMap, Span, Symbol};

use crate::ast::{Ast, Declaration};

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The declarations to print, with all that they reach. They keep their names, as do overrides and resources.
    pub roots: &'a [Symbol],
    /// Leaves out every blank that it can, and shortens the names that the host does not see.
    pub minify: bool,
    /// Whether statements and blocks keep their `@diagnostic` attributes, which naga refuses.
    pub statement_attributes: bool,
    /// The text that the tree was read from, which tells which integers were written in hexadecimal.
    pub sources: &'a SourceMap<'a>,
}

pub struct Printed {
    pub text: String,
    pub displaced: Vec<Displaced>,
}

/// A root or an override that could not have the name that the host expects, which means something else too.
pub struct Displaced {
    pub name: String,
    pub span: Span,
}

/// The tree must have passed the checker. Module-scope assertions are left out.
pub fn print(ast: &Ast, options: &Options) -> Printed {
    let mut drafter = Drafter::new(ast, options);
    let directives = drafter.directives();
    let mut drafts: SideTable<Id<Declaration>, Option<Draft>> = ast.declarations.ids().map(|_| None).collect();
    let mut unvisited = Vec::from_iter(options.roots.iter().filter_map(|&root| drafter.global(root)));
    while let Some(id) = unvisited.pop() {
        if drafts[id].is_none() {
            unvisited.extend(drafts[id].insert(drafter.declaration(id)).globals());
        }
    }
    let drafts = Vec::from_iter(drafts.iter().filter_map(|(id, draft)| Some((id, draft.as_ref()?))));
    let (spellings, displaced) = naming::spell(ast, &drafts, &drafter.locals, options);

    let (mut text, mut was_tall) = (directives, true);
    for (_, draft) in drafts {
        // A blank line stands on each side of a declaration of several lines.
        let is_tall = draft.text.trim_end().contains('\n');
        if !options.minify && !text.is_empty() && (is_tall || was_tall) {
            text.push('\n');
        }
        draft.fill(&spellings, &mut text);
        was_tall = is_tall;
    }
    if options.minify {
        text.push('\n');
    }
    Printed { text, displaced }
}
