//! The outline of a file, and declarations by name across the workspace.

use std::rc::Rc;

use shc_base::Span;

use crate::index::DeclaredId;
use crate::{Document, File, Kind, Place, Workspace};

#[derive(Clone)]
pub struct Symbol {
    pub name: Place,
    pub kind: Kind,
    /// With its attributes and its body.
    pub whole: Span,
    /// Its type as written, or a function's parameters and result.
    pub detail: String,
    pub members: Vec<Symbol>,
}

/// The declarations at module scope, under any flags.
pub fn symbols(document: &Document<'_>) -> Vec<Symbol> {
    let (file, index) = (document.file(), document.file().index());
    let is_listed = |&id: &DeclaredId| index.declared[id].parent.is_none() && index.declared[id].kind != Kind::Module;
    index.declared.ids().filter(is_listed).map(|id| symbol(file, id)).collect()
}

/// Those whose names hold the letters of `query` in order, in either case.
pub fn workspace_symbols(workspace: &Workspace, query: &str) -> Vec<Symbol> {
    const MOST: usize = 1000;
    let matches = |text: &str| {
        let mut letters = text.chars().flat_map(char::to_lowercase);
        query.chars().flat_map(char::to_lowercase).all(|wanted| letters.any(|letter| letter == wanted))
    };
    let documents = workspace.search(Vec::new(), |_| true).unwrap_or_default();
    documents.iter().flat_map(symbols).filter(|it| matches(it.name.file.slice(it.name.span))).take(MOST).collect()
}

fn symbol(file: &Rc<File>, id: DeclaredId) -> Symbol {
    let (index, declared) = (file.index(), file.index().declared[id]);
    let detail = file.tokens().one_line(Span::new(declared.name.end, declared.head_end));
    let members = index.children(id).filter(|&child| index.declared[child].kind == Kind::Member);
    Symbol {
        name: Place { file: Rc::clone(file), span: declared.name },
        kind: declared.kind,
        // A declaration that did not parse may seem to end before its name does.
        whole: Span::new(declared.whole.start.min(declared.name.start), declared.whole.end.max(declared.name.end)),
        detail: detail.trim_start_matches([':', '=', ' ']).to_owned(),
        members: members.map(|member| symbol(file, member)).collect(),
    }
}
