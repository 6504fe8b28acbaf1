//! What each name is, for colouring, and which code the current flags remove.

use rustc_hash::FxHashMap;
use shc_base::Span;
use shc_frontend::tokens::Kind as Token;

use super::describe::predeclared_kind;
use crate::index::{Name, Role, outermost};
use crate::resolve::Meaning;
use crate::{Document, Kind};

#[derive(Debug)]
pub struct Highlights {
    /// In order. None is in removed code.
    pub names: Vec<Highlight>,
    /// In order, and apart from each other.
    pub removed: Vec<Span>,
}

#[derive(Clone, Copy, Debug)]
pub struct Highlight {
    pub span: Span,
    pub kind: Kind,
    pub is_declaration: bool,
    pub is_predeclared: bool,
}

pub fn highlights(document: &Document<'_>) -> Highlights {
    let (file, index) = (document.file(), document.file().index());
    let removed = document.analysis().removed.iter().filter(|&&span| file.whole().contains(span));
    let with_separator = |&span: &Span| {
        let next = file.tokens().list.get(file.tokens().from(span.end));
        next.filter(|next| matches!(next.kind, Token::Semicolon | Token::Comma)).map_or(span, |next| span.to(next.span))
    };
    let removed = outermost(removed.map(with_separator).collect());
    let is_kept = |name: &&Name| {
        removed
            .get(removed.partition_point(|span| span.end <= name.span.start))
            .is_none_or(|it| name.span.end <= it.start)
    };
    let mut globals = FxHashMap::default();
    let highlight = |name: &Name| {
        let (kind, is_predeclared) = match name.role {
            Role::Declaration(id) | Role::Local { id, .. } if index.declared[id].kind != Kind::Module => {
                (index.declared[id].kind, false)
            }
            Role::Global => (*globals.entry(file.slice(name.span)).or_insert_with(|| classify(document, name)))?,
            Role::Segment { is_last: false, .. } if matches!(file.slice(name.span), "package" | "super") => {
                return None;
            }
            Role::Segment { is_last: false, .. } => (Kind::Module, false),
            Role::Declaration(_) | Role::Local { .. } | Role::Segment { .. } => classify(document, name)?,
            Role::Member(_) => (Kind::Member, false),
            Role::Flag => (Kind::Flag, false),
            Role::Attribute => (Kind::Attribute, true),
            Role::Word => (Kind::Word, true),
        };
        Some(Highlight {
            span: name.span,
            kind,
            is_declaration: matches!(name.role, Role::Declaration(_)),
            is_predeclared,
        })
    };
    Highlights { names: index.names.iter().filter(is_kept).filter_map(highlight).collect(), removed }
}

/// Also says whether the name is one of WGSL's own.
fn classify(document: &Document<'_>, name: &Name) -> Option<(Kind, bool)> {
    match document.past_aliases(document.meanings(&document.root, name)).first()? {
        Meaning::Declaration(definition) => Some((definition.declared().kind, false)),
        Meaning::Module(_) => Some((Kind::Module, false)),
        Meaning::Predeclared(found) => Some((predeclared_kind(found.kind), true)),
        Meaning::Constant => Some((Kind::Const, false)),
        Meaning::Unknown => None,
    }
}
