//! What kind of word belongs at the cursor, going by the tokens before it.

use shc_base::Span;
use shc_frontend::ast::takes_enumerants;
use shc_frontend::tokens::{Kind, comments};

use crate::nesting::{Nesting, Open, Region};
use crate::tokens::{Tokens, slice};

pub(super) enum Site<'a> {
    Member(Access),
    /// After `prefix::`. The prefix is empty at the start of an import.
    Path {
        prefix: String,
        in_import: bool,
    },
    Attribute {
        in_body: bool,
    },
    Extension {
        directive: &'a str,
    },
    /// A context-dependent name among an attribute's arguments, perhaps after a `prefix` such as `shc.`.
    Word {
        attribute: &'a str,
        position: usize,
        prefix: String,
    },
    Flag,
    Name(Wanted),
}

/// The place after `base.`.
pub(super) struct Access {
    pub base: Span,
    /// Where its statement or declaration starts.
    pub statement: u32,
    pub in_body: bool,
    /// In the rest of a `for`'s header, its initializer with the `;`. Otherwise it is empty.
    pub initializer: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Declaration,
    Statement,
    Expression,
    Type,
    /// A type or a count.
    TemplateArgument,
    AddressSpace,
    Access,
    TexelFormat,
}

/// Absent in a comment or a number, and where a new name is being made up.
pub(super) fn at(tokens: Tokens<'_>, offset: u32) -> Option<Site<'_>> {
    let at = word_at(tokens, offset)?;
    let (nesting, previous) = (Nesting::before(tokens, at), tokens.kind_before(at));
    let is_attribute = |open: &&Open| {
        open.kind == Kind::OpenParen
            && (tokens.kind_before(open.owner) == Some(Kind::At) || tokens.text(open.owner) == "diagnostic")
    };
    let attribute = nesting.open.iter().rev().find(is_attribute).map(|open| (tokens.text(open.owner), open.commas));
    Some(match (previous, attribute) {
        _ if tokens.text_before(at) == "as" => return None,
        (Some(Kind::At), _) => Site::Attribute { in_body: nesting.region == Region::Body },
        (_, Some(("if" | "elif", _))) => Site::Flag,
        (_, Some((attribute, position))) if takes_enumerants(attribute) => {
            let prefix = if previous == Some(Kind::Dot) { tokens.join(at - 2..at) } else { String::new() };
            Site::Word { attribute, position, prefix }
        }
        _ if nesting.region == Region::Import => {
            let ends = nesting.open.iter().map(|open| open.at).chain([at]);
            let path: String = ends.map(|end| tokens.join(tokens.path_start(end)..end)).collect();
            Site::Path { prefix: path.trim_end_matches(':').to_owned(), in_import: true }
        }
        (Some(Kind::PathSeparator), _) => {
            let prefix = tokens.join(tokens.path_start(at)..at - 1);
            (!prefix.is_empty()).then_some(Site::Path { prefix, in_import: false })?
        }
        (Some(Kind::Dot), _) => Site::Member(Access {
            base: tokens[operand_start(tokens, at - 1)?].span.to(tokens[at - 2].span),
            statement: tokens[nesting.statement].span.start,
            in_body: nesting.region == Region::Body,
            initializer: initializer(tokens, at, &nesting).unwrap_or_default(),
        }),
        _ if matches!(tokens.kind(nesting.statement), Some(Kind::Extensions(_))) && at > nesting.statement => {
            Site::Extension { directive: tokens.text(nesting.statement) }
        }
        _ => Site::Name(wanted(tokens, at, &nesting)?),
    })
}

fn initializer(tokens: Tokens<'_>, cursor: usize, nesting: &Nesting) -> Option<Span> {
    let first = nesting.open.iter().rfind(|open| open.is_for_header(tokens))?.at + 1;
    let end = (first..cursor).find(|&at| tokens[at].kind == Kind::Semicolon)?;
    Some(tokens[first].span.to(tokens[end].span))
}

/// The word that the cursor is in or just after, or else the token that follows it.
fn word_at(tokens: Tokens<'_>, offset: u32) -> Option<usize> {
    let next = tokens.from(offset);
    if let Some(last) = next.checked_sub(1) {
        let is_word = tokens.text(last).starts_with(|c: char| c == '_' || c.is_alphabetic());
        match tokens[last].kind {
            Kind::BadComment => return None,
            _ if tokens[last].span.end < offset => {}
            _ if is_word => return Some(last),
            Kind::Literal(_) => return None,
            _ => {}
        }
    }
    let gap = tokens.gap_before(next);
    let (text, cursor) = (slice(tokens.source, gap), offset.saturating_sub(gap.start) as usize);
    let holds_cursor = |it: std::ops::Range<usize>| {
        it.start < cursor && (cursor < it.end || (cursor == it.end && text[it].starts_with("//")))
    };
    (!comments(text).any(holds_cursor)).then_some(next)
}

fn wanted(tokens: Tokens<'_>, at: usize, nesting: &Nesting) -> Option<Wanted> {
    let (innermost, first) = (nesting.open.last(), tokens.modifiers_before(at));
    if let Some(list) = innermost.filter(|open| open.kind == Kind::Less) {
        return Some(match (tokens.text(list.owner), list.commas) {
            ("var" | "ptr", 0) => Wanted::AddressSpace,
            ("var", _) | ("ptr", 2) => Wanted::Access,
            (name, 0) if name.starts_with("texture_storage") => Wanted::TexelFormat,
            (name, _) if name.starts_with("texture_storage") => Wanted::Access,
            (_, 0) | ("ptr", _) => Wanted::Type,
            _ => Wanted::TemplateArgument,
        });
    }
    let in_attribute = innermost.is_some_and(|open| tokens.kind_before(open.owner) == Some(Kind::At));
    let keyword = (nesting.statement..at).find(|&at| matches!(tokens[at].kind, Kind::Variable(_) | Kind::Alias));
    let is_before_initializer = keyword.is_some_and(|keyword| (keyword..at).all(|at| tokens[at].kind != Kind::Assign));
    match (tokens.kind_before(first), nesting.region) {
        (Some(Kind::Colon | Kind::Arrow), _) => Some(Wanted::Type),
        _ if in_attribute && innermost.is_some_and(|open| open.kind == Kind::OpenParen) => Some(Wanted::Expression),
        (_, Region::Signature | Region::Structure | Region::Import) => None,
        _ if is_before_initializer => None,
        _ if keyword.is_some_and(|keyword| tokens[keyword].kind == Kind::Alias) => Some(Wanted::Type),
        (_, Region::Module) if first <= nesting.statement => Some(Wanted::Declaration),
        (_, Region::Body) if first <= nesting.statement => Some(Wanted::Statement),
        (_, Region::Module | Region::Body) => Some(Wanted::Expression),
    }
}

/// The first token of the operand that ends before `end`, with all its calls, indices and members.
fn operand_start(tokens: Tokens<'_>, mut end: usize) -> Option<usize> {
    loop {
        let last = end.checked_sub(1)?;
        end = match tokens.kind(last)? {
            Kind::Name if tokens.kind_before(last) == Some(Kind::Dot) => last - 1,
            Kind::Name => return Some(tokens.path_start(last)),
            Kind::CloseBracket => tokens.opener(last)?,
            Kind::CloseParen => {
                let open = tokens.opener(last)?;
                let callee = Nesting::before(tokens, open + 1).open.last()?.owner;
                let is_call = tokens.kind(callee) == Some(Kind::Name) && tokens.kind_before(callee) != Some(Kind::At);
                return Some(if is_call { tokens.path_start(callee) } else { open });
            }
            _ => return None,
        };
    }
}
