//! What a WESL file says beyond its WGSL tree: imports, visibility, conditions and module attributes.

use rustc_hash::FxHashSet;
use shc_base::arena::{Arena, Id, SideTable};
use shc_base::{Diagnostic, Names, Span, Symbol};

use super::conditions::{Condition, ConditionId};
use super::rules::Filters;
use crate::ast::{BlockId, Declaration, Field, Ident, StmtId};

pub(crate) type ImportId = Id<Import>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Visibility {
    Private,
    #[default]
    Package,
    Public,
}

/// What stood before a declaration or an import.
#[derive(Clone, Copy, Default)]
pub(crate) struct Modifiers {
    pub visibility: Visibility,
    pub filters: Filters,
    pub condition: Option<ConditionId>,
}

/// One name, or one wildcard, of an import statement.
#[derive(Clone, Copy)]
pub(crate) struct Import {
    /// The innermost `prefix::{ }` around it.
    pub group: Option<Id<Group>>,
    /// The path within that group. A wildcard may have none.
    pub path: Option<Ident>,
    /// The name it binds. A wildcard has none.
    pub name: Option<Symbol>,
    pub span: Span,
    pub modifiers: Modifiers,
}

#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub parent: Option<Id<Group>>,
    pub prefix: Symbol,
    /// The length of the prefix, with those of the groups around it.
    pub bytes: usize,
}

/// The kinds of item, as far as the rules on their order tell them apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Import,
    Directive,
    /// A `diagnostic` directive for one of WESL's rules.
    Filter,
    ModuleAttribute,
    Declaration,
    /// A lone `;`, which ends the directives but not the imports.
    Empty,
}

#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub part: Part,
    pub span: Span,
    pub condition: Option<ConditionId>,
}

#[derive(Default)]
pub(crate) struct Header {
    pub imports: Arena<Import>,
    pub groups: Arena<Group>,
    pub conditions: Arena<Condition>,
    /// Each mention of a flag in a condition.
    pub flags: Vec<Ident>,
    pub modifiers: SideTable<Id<Declaration>, Modifiers>,
    /// One for each of the tree's directives.
    pub directive_conditions: Vec<Option<ConditionId>>,
    // These three end at the last node that has a condition.
    pub field_conditions: SideTable<Id<Field>, Option<ConditionId>>,
    pub statement_conditions: SideTable<StmtId, Option<ConditionId>>,
    /// By the clause's body.
    pub clause_conditions: SideTable<BlockId, Option<ConditionId>>,
    /// The `continuing` statements that are last in their loop only under some flags. In the tree they are compound
    /// statements of the loop's body.
    pub conditional_continuings: FxHashSet<StmtId>,
    /// The errors that count only where their condition holds.
    pub conditional_errors: Vec<(ConditionId, Diagnostic)>,
    /// Every item in source order. Whether that order is allowed can depend on the flags.
    pub layout: Vec<Placed>,
    /// The `diagnostic` directives for WESL's rules.
    pub filters: Vec<(Filters, Option<ConditionId>)>,
    /// The condition of each `@!wildcardable`.
    pub wildcardable: Vec<Option<ConditionId>>,
    pub uses_visibility: bool,
    /// Whether a syntax error cost an import, so that a name may seem unknown only for that reason.
    pub has_lost_imports: bool,
}

impl Header {
    /// The whole path of an import, as written.
    pub fn path(&self, id: ImportId, names: &Names) -> String {
        let Import { group, path, .. } = self.imports[id];
        let groups = std::iter::successors(group, |&group| self.groups[group].parent);
        let parts = path.map(|path| path.symbol).into_iter().chain(groups.map(|group| self.groups[group].prefix));
        let mut parts: Vec<_> = parts.map(|part| names.text(part)).collect();
        parts.reverse();
        parts.join("::")
    }

    pub fn is_reexport(&self, id: ImportId) -> bool {
        self.imports[id].modifiers.visibility == Visibility::Public
    }
}
