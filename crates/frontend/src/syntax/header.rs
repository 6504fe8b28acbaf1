//! Actions that read what WESL adds at module scope: imports, visibility and module attributes.

use rustc_hash::FxHashSet;
use shc_base::arena::List;
use shc_base::{Diagnostic, Names, Severity, Span, Symbol, quote};

use super::builder::{At, Builder};
use super::conditions::{Chain, Features};
use super::declarations::Item;
use crate::ast::{Ast, Attribute, BinaryOp, Directive, ExprId, ExprKind, Ident, StmtId};
use crate::tokens::Kind;
use crate::{codes, limits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Visibility {
    Private,
    #[default]
    Package,
    Public,
}

/// The triggering rules that WESL adds to `diagnostic` filters.
#[derive(Clone, Copy, Debug)]
pub enum Rule {
    UnsupportedWildcard,
    CrossPackageWildcard,
    WildcardShadow,
    BuiltinShadow,
}

impl Rule {
    pub const ALL: [Self; 4] =
        [Self::UnsupportedWildcard, Self::CrossPackageWildcard, Self::WildcardShadow, Self::BuiltinShadow];

    pub fn name(self) -> &'static str {
        match self {
            Self::UnsupportedWildcard => "unsupported_wildcard",
            Self::CrossPackageWildcard => "cross_package_wildcard",
            Self::WildcardShadow => "wildcard_shadow",
            Self::BuiltinShadow => "builtin_shadow",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.name() == name)
    }
}

/// For each [`Rule`], the severity that a filter gives it. An inner `None` is `off`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Filters([Option<Option<Severity>>; Rule::ALL.len()]);

impl FromIterator<(Rule, Option<Severity>)> for Filters {
    fn from_iter<I: IntoIterator<Item = (Rule, Option<Severity>)>>(given: I) -> Self {
        let mut filters = Self::default();
        given.into_iter().for_each(|(rule, severity)| filters.0[rule as usize] = Some(severity));
        filters
    }
}

impl Filters {
    pub fn get(self, rule: Rule) -> Option<Option<Severity>> {
        self.0[rule as usize]
    }

    /// Records the arguments of a `diagnostic` filter, if they name one of WESL's rules.
    fn record(&mut self, ast: &Ast, args: List<ExprId>) -> Option<()> {
        let word = |id: ExprId| match ast.exprs[id].kind {
            ExprKind::Name(name) => Some(ast.names.text(name)),
            _ => None,
        };
        let [severity, rule] = ast.expr_lists[args] else { return None };
        let rule = Rule::from_name(word(rule)?)?;
        self.0[rule as usize] = Some(match word(severity)? {
            "off" => None,
            "info" => Some(Severity::Info),
            "warning" => Some(Severity::Warning),
            "error" => Some(Severity::Error),
            _ => return None,
        });
        Some(())
    }
}

/// What stood before a declaration or an import.
#[derive(Clone, Copy, Default)]
pub(crate) struct Modifiers {
    pub visibility: Visibility,
    pub filters: Filters,
}

/// One name, or one wildcard, of an import statement.
#[derive(Clone, Copy)]
pub(crate) struct Import {
    /// The innermost `prefix::{ }` around it.
    group: Option<usize>,
    /// The path within that group. A wildcard may have none.
    path: Option<Symbol>,
    /// The name it binds. A wildcard has none.
    pub name: Option<Symbol>,
    pub span: Span,
    pub modifiers: Modifiers,
}

#[derive(Clone, Copy)]
struct Group {
    parent: Option<usize>,
    prefix: Symbol,
    /// With those of the groups around it.
    bytes: usize,
}

/// What a WESL file says beyond its WGSL tree.
#[derive(Default)]
pub(crate) struct Header {
    pub imports: Vec<Import>,
    groups: Vec<Group>,
    /// One for each declaration of the file.
    pub modifiers: Vec<Modifiers>,
    /// The names of the declarations and imports that conditions removed.
    pub removed: Vec<Ident>,
    /// The names of the overrides and resources, removed ones too.
    pub host_names: Vec<Symbol>,
    /// The names that `public import` binds, removed ones too.
    pub reexported_names: Vec<Symbol>,
    /// The names of removed members and parameters, in source order.
    pub removed_fields: Vec<Ident>,
    /// The compound statements that were kept under a condition.
    pub conditional_blocks: FxHashSet<StmtId>,
    pub filters: Filters,
    pub wildcardable: bool,
    pub uses_visibility: bool,
}

impl Header {
    /// The whole path of `import`, as written.
    pub fn path(&self, import: &Import, names: &Names) -> String {
        let groups = std::iter::successors(import.group, |&group| self.groups[group].parent);
        let parts = import.path.into_iter().chain(groups.map(|group| self.groups[group].prefix));
        let mut parts: Vec<_> = parts.map(|part| names.text(part)).collect();
        parts.reverse();
        parts.join("::")
    }
}

/// The parser's state for a WESL file.
pub(crate) struct Wesl<'w> {
    pub features: &'w Features<'w>,
    /// Those already reported.
    pub unset_flags: FxHashSet<Symbol>,
    pub header: Header,
    chain: Chain,
    /// For each open `@if(..) { declarations }`, the chain around it, and whether its contents are kept.
    sections: Vec<(Chain, bool)>,
    open_group: Option<usize>,
    /// Whether something other than an import has been kept.
    past_imports: bool,
}

impl<'w> Wesl<'w> {
    pub fn new(features: &'w Features<'w>) -> Self {
        let (unset_flags, header, sections) = Default::default();
        Self { features, unset_flags, header, chain: Chain::None, sections, open_group: None, past_imports: false }
    }

    /// Forgets the statement that a syntax error cut short.
    pub fn restart(&mut self) {
        self.open_group = None;
    }
}

impl<'w> Builder<'_, 'w> {
    fn wesl(&mut self) -> &mut Wesl<'w> {
        self.file.wesl.as_mut().expect("only a WESL file has WESL's tokens")
    }

    /// Applies an item's conditions and modifiers. Gives the attributes that are WGSL's, unless the item is gone.
    pub fn wesl_item(
        &mut self,
        attributes: List<Attribute>,
        keyword: Option<At>,
        item: Item,
    ) -> Option<List<Attribute>> {
        let mut modifiers = Modifiers { visibility: self.visibility(keyword, item), ..Modifiers::default() };
        self.note_host_names(item, modifiers.visibility);
        let Some(attributes) = self.translate_item(attributes) else {
            self.remove(item);
            return None;
        };
        let attributes = self.take_attributes(attributes, |this, Attribute { name, args, .. }| {
            this.ast.names.text(name) == "diagnostic"
                && modifiers.filters.record(this.ast, args.unwrap_or_default()).is_some()
        });
        self.wesl().past_imports |= !matches!(item, Item::Imports(..));
        match item {
            Item::Declaration(_) => self.wesl().header.modifiers.push(modifiers),
            Item::Imports(keyword, first) => self.keep_imports(keyword, first as usize, modifiers),
            Item::ModuleAttribute(at) => self.keep_module_attribute(self.ident(at)),
            Item::Directives(first) => {
                let mut filters = self.wesl().header.filters;
                if let Directive::Diagnostic { args, .. } = self.ast.directives[first as usize]
                    && filters.record(self.ast, args).is_some()
                {
                    self.wesl().header.filters = filters;
                    self.remove(item);
                    return None;
                }
            }
        }
        Some(attributes)
    }

    fn note_host_names(&mut self, item: Item, visibility: Visibility) {
        match item {
            Item::Declaration(id) if self.ast.is_supplied_by_host(&self.ast.declarations[id]) => {
                let name = self.ast.declared_name(&self.ast.declarations[id]);
                self.wesl().header.host_names.extend(name.map(|name| name.symbol));
            }
            Item::Imports(_, first) if visibility == Visibility::Public => {
                let Header { imports, reexported_names, .. } = &mut self.wesl().header;
                reexported_names.extend(imports[first as usize..].iter().filter_map(|import| import.name));
            }
            Item::Declaration(_) | Item::Imports(..) | Item::Directives(_) | Item::ModuleAttribute(_) => {}
        }
    }

    fn translate_item(&mut self, attributes: List<Attribute>) -> Option<List<Attribute>> {
        let mut chain = self.wesl().chain;
        let attributes = self.translate(&mut chain, attributes);
        self.wesl().chain = chain;
        attributes.filter(|_| self.wesl().sections.last().is_none_or(|&(_, kept)| kept))
    }

    pub fn open_section(&mut self, attributes: List<Attribute>, brace: At) {
        let others = self.translate_item(attributes);
        if others.is_some_and(|others| !others.is_empty()) {
            let message = "braces at module scope take a condition and no other attribute";
            self.error(codes::MISPLACED, self.span(brace), message);
        }
        let Wesl { sections, chain, .. } = self.wesl();
        sections.push((std::mem::replace(chain, Chain::None), others.is_some()));
    }

    pub fn close_section(&mut self) {
        let Wesl { sections, chain, .. } = self.wesl();
        *chain = sections.pop().map_or(Chain::None, |(outer, _)| outer);
    }

    /// Records a compound statement whose only attribute was a condition.
    pub fn conditional_block(&mut self, id: StmtId) {
        self.wesl().header.conditional_blocks.insert(id);
    }

    pub fn remove_field(&mut self, name: At) {
        let name = self.ident(name);
        self.wesl().header.removed_fields.push(name);
    }

    fn remove(&mut self, item: Item) {
        match item {
            Item::Directives(first) => self.ast.directives.truncate(first as usize),
            Item::Declaration(id) => {
                let name = self.ast.declared_name(&self.ast.declarations[id]);
                self.wesl().header.removed.extend(name);
                self.ast.declarations.truncate(id.index());
            }
            Item::Imports(_, first) => {
                let Header { imports, removed, .. } = &mut self.wesl().header;
                let imports = imports.drain(first as usize..);
                removed.extend(imports.filter_map(|import| Some(Ident { symbol: import.name?, span: import.span })));
            }
            Item::ModuleAttribute(_) => {}
        }
    }

    fn visibility(&mut self, keyword: Option<At>, item: Item) -> Visibility {
        let Some(span) = keyword.map(|at| self.span(at)) else { return Visibility::Package };
        self.wesl().header.uses_visibility = true;
        let has_name = match item {
            Item::Declaration(id) => self.ast.declared_name(&self.ast.declarations[id]).is_some(),
            Item::Imports(..) => true,
            Item::Directives(_) | Item::ModuleAttribute(_) => false,
        };
        if !has_name {
            self.error(codes::MISPLACED, span, "only a named declaration or an import has a visibility");
        }
        if self.source.slice(span) == "public" { Visibility::Public } else { Visibility::Private }
    }

    fn keep_imports(&mut self, keyword: At, first: usize, modifiers: Modifiers) {
        if self.wesl().past_imports {
            self.error(codes::MISPLACED, self.span(keyword), "imports must come before directives and declarations");
        }
        let imports = &mut self.wesl().header.imports[first..];
        imports.iter_mut().for_each(|import| import.modifiers = modifiers);
        if modifiers.visibility == Visibility::Public
            && let Some(&Import { span, .. }) = imports.iter().find(|import| import.name.is_none())
        {
            self.error(codes::VISIBILITY, span, "a `public import` must name each item that it re-exports");
        }
    }

    pub fn module_attribute(&mut self, at: At, args: Option<(u32, At)>) -> Item {
        if let Some((first, close)) = args {
            self.expression_list(first);
            self.error(codes::SYNTAX, self.span(at).to(self.span(close)), "a module attribute takes no arguments");
        }
        Item::ModuleAttribute(at)
    }

    fn keep_module_attribute(&mut self, Ident { symbol, span }: Ident) {
        if self.ast.names.text(symbol) != "wildcardable" {
            let message = format!("unknown module attribute {}", quote(self.source.slice(span)));
            self.file.report(Diagnostic::error(codes::SYNTAX, span, message).note("WESL has only `@!wildcardable`"));
        } else if self.file.first_declaration.is_some() {
            self.error(codes::MISPLACED, span, "a module attribute must come before all declarations");
        }
        self.wesl().header.wildcardable = true;
    }

    pub fn import(&mut self, path: At, alias: Option<At>) -> u32 {
        let (path, last) = (self.relative_path(path), self.ident(alias.unwrap_or(path)));
        let name = self.ast.names.text(last.symbol).rsplit(':').next().unwrap_or_default().to_owned();
        let name = self.ast.names.intern(&name);
        self.add_import(Some(path.symbol), Some(name), path.span.to(last.span))
    }

    pub fn wildcard(&mut self, module: Option<At>, star: At) -> u32 {
        let (module, span) = (module.map(|at| self.relative_path(at)), self.span(star));
        if self.token(star).kind != Kind::InfixOrPrefix(BinaryOp::Mul) {
            self.error(codes::SYNTAX, span, &format!("expected a name or `*`, found `{}`", self.source.slice(span)));
        } else if module.is_none() && self.wesl().open_group.is_none() {
            self.error(codes::SYNTAX, span, "a wildcard must follow a module's path, as in `import package::math::*;`");
        }
        self.add_import(module.map(|module| module.symbol), None, module.map_or(span, |module| module.span.to(span)))
    }

    fn add_import(&mut self, path: Option<Symbol>, name: Option<Symbol>, span: Span) -> u32 {
        let Wesl { header, open_group, .. } = self.wesl();
        header.imports.push(Import { group: *open_group, path, name, span, modifiers: Modifiers::default() });
        header.imports.len() as u32 - 1
    }

    /// A path that continues the prefix of the open group, if there is one.
    fn relative_path(&mut self, at: At) -> Ident {
        let (path, is_inner) = (self.ident(at), self.wesl().open_group.is_some());
        if is_inner && let Some(word @ ("package" | "super")) = self.ast.names.text(path.symbol).split(':').next() {
            self.error(codes::SYNTAX, path.span, &format!("`{word}` can only start a path"));
        }
        path
    }

    pub fn open_imports(&mut self, prefix: At) {
        let prefix = self.relative_path(prefix);
        let own_bytes = self.ast.names.text(prefix.symbol).len();
        let Wesl { header, open_group, .. } = self.wesl();
        let bytes = own_bytes + open_group.map_or(0, |parent| header.groups[parent].bytes + 2);
        let parent = open_group.replace(header.groups.len());
        header.groups.push(Group { parent, prefix: prefix.symbol, bytes });
        self.check_limit(bytes, limits::PATH_BYTES, prefix.span, "the length of this path in bytes");
    }

    pub fn close_imports(&mut self, first: u32) -> u32 {
        let Wesl { header, open_group, .. } = self.wesl();
        *open_group = open_group.and_then(|group| header.groups[group].parent);
        first
    }
}
