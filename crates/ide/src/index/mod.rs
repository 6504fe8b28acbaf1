//! Every name in one file, with the part that it plays there.
//!
//! The compiler sees one branch of each condition. The index covers them all, which is what lets a rename reach removed
//! code and keeps a lint from calling something unused that other flags use. Declarations that stand in for each other
//! under different flags form one *group*:
//!
//! ```text
//! @if(FAST) let steps = 4;
//! @else     let steps = 64;
//! march(steps);                 // means the group of both
//! ```
//!
//! Locals are resolved here. What a module-scope name, a path or a member means depends on other files, and is left
//! to [`crate::resolve`].

mod bindings;
mod imports;
mod scopes;
mod walk;

use rustc_hash::FxHashMap;
use shc_base::arena::{Arena, Id, List};
use shc_base::{Sort, Span};
use shc_frontend::ast::{Attribute, ExprId};
use shc_frontend::wesl::ParsedModule;

use self::bindings::DistinctImports;
pub(crate) use self::bindings::{Bindings, MOST_ALTERNATIVES};
use crate::Kind;
use crate::tokens::{Tokens, slice, touches};

pub(crate) type DeclaredId = Id<Declared>;

#[derive(Default)]
pub(crate) struct Index {
    /// In source order. Those in code that did not parse are absent.
    pub names: Vec<Name>,
    pub declared: Arena<Declared>,
    pub imports: Vec<Import>,
    /// What binds each name at module scope.
    pub module_scope: FxHashMap<String, Bindings>,
    pub wildcards: DistinctImports,
    /// The first member of each name, by its structure's group.
    members: FxHashMap<DeclaredId, FxHashMap<String, DeclaredId>>,
    /// The declarations of each group, by its first.
    groups: FxHashMap<DeclaredId, Vec<DeclaredId>>,
    /// The outermost code that conditions govern, in order.
    conditional: Vec<Span>,
    /// Where each thing that has a condition ends, in order.
    conditional_ends: Vec<u32>,
}

pub(crate) struct Name {
    pub span: Span,
    pub role: Role,
}

pub(crate) enum Role {
    Declaration(DeclaredId),
    Local {
        id: DeclaredId,
        usage: Usage,
        /// Whether some local of this name is in scope under all flags.
        is_certain: bool,
    },
    /// A declaration at module scope, an import, or one of WGSL's own names.
    Global,
    Segment {
        /// As written, up to and with this segment.
        path: String,
        is_last: bool,
        in_import: bool,
    },
    /// A member or a swizzle of this expression.
    Member(ExprId),
    Flag,
    Attribute,
    /// A context-dependent name, such as `position` in `@builtin(position)`.
    Word,
}

/// What a mention does to a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    Read,
    /// `x[i]`, read.
    Index,
    /// `x = ..`.
    Write,
    /// `x.a = ..`, `x += ..` or `x++`.
    Update,
    /// `&x`.
    Borrow,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visibility {
    Private,
    Package,
    Public,
}

#[derive(Clone, Copy)]
pub(crate) struct Declared {
    pub name: Span,
    /// [`Kind::Module`] for the name after an import's `as`.
    pub kind: Kind,
    /// From its first attribute to its end.
    pub whole: Span,
    /// Where its body or its initializer is about to start.
    pub head_end: u32,
    /// The function or structure that holds it.
    pub parent: Option<DeclaredId>,
    /// The first declaration of its group.
    pub group: DeclaredId,
    /// Where a local can be named.
    pub scope: Span,
    pub visibility: Visibility,
    pub attributes: List<Attribute>,
    /// Its type, or a function's result type.
    pub ty: Option<ExprId>,
    pub init: Option<ExprId>,
}

/// One name or wildcard of an import statement.
pub(crate) struct Import {
    /// As written, without the `::*` of a wildcard.
    pub path: String,
    /// The name that it binds. A wildcard has none.
    pub name: Option<Span>,
    pub alias: Option<DeclaredId>,
    /// From the start of its own part of the path, through any `as` name.
    pub span: Span,
    /// From its condition to its `;`.
    pub statement: Span,
    pub is_public: bool,
}

impl Index {
    pub fn new(module: &ParsedModule, tokens: Tokens<'_>) -> Self {
        let conditional = Vec::from_iter(module.conditions());
        let mut conditional_ends = Vec::from_iter(conditional.iter().map(|span| span.end));
        conditional_ends.order();
        let mut index = Self { conditional: outermost(conditional), conditional_ends, ..Self::default() };
        imports::read(&mut index, tokens);
        walk::walk(&mut index, module.ast(), tokens);
        index.names.extend(module.flags().map(|(_, span)| Name { span, role: Role::Flag }));
        // The parser's stand-ins for what it could not read have names of no width.
        index.names.retain(|name| name.span.start < name.span.end);
        index.names.order_by(|name| name.span.start);
        index.names.dedup_by_key(|name| name.span.start);
        for id in index.declared.ids() {
            let group = index.leader(id);
            index.declared[id].group = group;
            index.groups.entry(group).or_default().push(id);
            let Declared { kind, parent, name, .. } = index.declared[id];
            if let (Kind::Member, Some(structure)) = (kind, parent) {
                let members = index.members.entry(index.declared[structure].group).or_default();
                members.entry(slice(tokens.source, name).to_owned()).or_insert(id);
            }
        }
        bindings::sum_up(&mut index, tokens.source);
        index
    }

    /// The name that a cursor is in or beside.
    pub fn name_at(&self, offset: u32) -> Option<&Name> {
        let after = self.names.partition_point(|name| name.span.start <= offset);
        self.names[..after].last().filter(|name| touches(name.span, offset))
    }

    /// The declarations of the group that `id` is in.
    pub fn variants(&self, id: DeclaredId) -> &[DeclaredId] {
        &self.groups[&self.declared[id].group]
    }

    /// A member of any structure in the group that `structure` is in.
    pub fn member(&self, structure: DeclaredId, name: &str) -> Option<DeclaredId> {
        self.members.get(&self.declared[structure].group)?.get(name).copied()
    }

    /// The members of a structure, or the parameters and locals of a function.
    pub fn children(&self, id: DeclaredId) -> impl Iterator<Item = DeclaredId> {
        (id.index() + 1..self.declared.len())
            .map(Id::new)
            .take_while(move |&child| self.declared[child].parent == Some(id))
    }

    /// Whether some flags remove the code at `offset`.
    pub fn is_under_condition(&self, offset: u32) -> bool {
        last_starting_by(&self.conditional, offset).is_some_and(|span| offset < span.end)
    }

    /// Whether the statement or member at `span` has a condition of its own.
    pub fn has_condition(&self, span: Span) -> bool {
        self.conditional_ends.binary_search(&span.end).is_ok()
    }

    /// Adds a declaration, in a group of its own.
    fn declare(&mut self, tokens: Tokens<'_>, name: Span, kind: Kind, span: Span) -> DeclaredId {
        let (first, id) = (tokens.modifiers_before(tokens.from(span.start)), self.declared.next_id());
        let is_keyword = |&at: &usize| tokens.text(at + 1) != ">" && tokens.text(at + 1) != ")";
        let visibility = (first..tokens.from(name.start)).filter(is_keyword).find_map(|at| match tokens.text(at) {
            "private" => Some(Visibility::Private),
            "public" => Some(Visibility::Public),
            _ => None,
        });
        self.names.push(Name { span: name, role: Role::Declaration(id) });
        self.declared.add(Declared {
            name,
            kind,
            whole: Span::new(tokens.get(first).map_or(span.start, |token| token.span.start.min(span.start)), span.end),
            head_end: name.end,
            parent: None,
            group: id,
            scope: Span::default(),
            visibility: visibility.unwrap_or(Visibility::Package),
            attributes: List::EMPTY,
            ty: None,
            init: None,
        })
    }

    fn bind(&mut self, name: &str, id: DeclaredId) {
        let first = *self.module_scope.entry(name.to_owned()).or_default().group.get_or_insert(id);
        self.unite(first, id);
    }

    /// While the index is built, `group` points to some earlier declaration of the group, as in a union-find.
    fn leader(&mut self, mut id: DeclaredId) -> DeclaredId {
        while self.declared[id].group != id {
            self.declared[id].group = self.declared[self.declared[id].group].group;
            id = self.declared[id].group;
        }
        id
    }

    fn unite(&mut self, one: DeclaredId, other: DeclaredId) {
        let mut leaders = [self.leader(one), self.leader(other)];
        leaders.order_by(|id| id.index());
        self.declared[leaders[1]].group = leaders[0];
    }
}

/// Of spans that are in order, the last that starts at or before `offset`.
pub(crate) fn last_starting_by(spans: &[Span], offset: u32) -> Option<Span> {
    spans[..spans.partition_point(|span| span.start <= offset)].last().copied()
}

/// Of spans that nest, those that no other holds, in order.
pub(crate) fn outermost(mut spans: Vec<Span>) -> Vec<Span> {
    spans.order_by(|span| (span.start, std::cmp::Reverse(span.end)));
    spans.dedup_by(|inner, outer| inner.start < outer.end);
    spans
}
