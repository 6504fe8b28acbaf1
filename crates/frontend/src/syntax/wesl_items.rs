//! Actions that read what WESL adds at module scope, and fill in the [`Header`].

use shc_base::arena::{Id, List};
use shc_base::{Diagnostic, Span, Symbol, quote};

use super::builder::{At, Builder};
use super::conditions::{Chain, ConditionId};
use super::declarations::Item;
use super::header::{Group, Header, Import, ImportId, Modifiers, Part, Placed, Visibility};
use super::rules::Filters;
use crate::ast::{Attribute, BinaryOp, Directive, Ident};
use crate::tokens::Kind;
use crate::{codes, limits};

/// The parser's state for a WESL file.
#[derive(Default)]
pub(crate) struct Wesl {
    pub header: Header,
    chain: Chain,
    /// For each open `@if(..) { declarations }`, the chain around it and its condition.
    sections: Vec<(Chain, Option<ConditionId>)>,
    open_group: Option<Id<Group>>,
    /// How many imports belong to statements that were read to their end.
    whole_imports: usize,
}

impl Wesl {
    /// Forgets the item that a syntax error cut short.
    pub fn restart(&mut self, directives: &mut Vec<Directive>) {
        self.open_group = None;
        self.header.imports.truncate(self.whole_imports);
        directives.truncate(self.header.directive_conditions.len());
    }
}

impl Builder<'_> {
    fn wesl(&mut self) -> &mut Wesl {
        self.file.wesl.as_mut().expect("only a WESL file has WESL's tokens")
    }

    pub fn header(&mut self) -> &mut Header {
        &mut self.wesl().header
    }

    /// Records an item's condition and modifiers, and gives it the attributes that are WGSL's.
    pub fn wesl_item(&mut self, attributes: List<Attribute>, keyword: Option<At>, item: Item) {
        let (mut part, span, last) = self.place(item);
        let visibility = self.visibility(keyword, item);
        let (attributes, condition) = self.item_condition(attributes, last);
        let mut modifiers = Modifiers { visibility, condition, filters: Filters::default() };
        let attributes = self.take_attributes(attributes, |this, Attribute { name, args, .. }| {
            this.ast.names.text(name) == "diagnostic"
                && modifiers.filters.record(this.ast, args.unwrap_or_default()).is_some()
        });
        match item {
            Item::Declaration(_) => self.header().modifiers.push(modifiers),
            Item::Imports(_, first) => self.check_under(condition, |this| this.finish_imports(first, modifiers)),
            Item::ModuleAttribute(at) => {
                self.header().wildcardable.push(condition);
                self.check_under(condition, |this| this.check_module_attribute(this.ident(at)));
            }
            Item::Directives(first) => {
                let mut filters = Filters::default();
                if let Directive::Diagnostic { args, .. } = self.ast.directives[first as usize]
                    && filters.record(self.ast, args).is_some()
                {
                    part = Part::Filter;
                    self.ast.directives.pop();
                    self.header().filters.push((filters, condition));
                }
                let directives = self.ast.directives.len();
                self.header().directive_conditions.resize(directives, condition);
            }
        }
        self.header().layout.push(Placed { part, span, condition });
        if part != Part::Filter {
            self.check_under(condition, |this| this.attach(attributes, item));
        }
    }

    /// An item's kind, the span that an error about its place marks, and the span that it ends with.
    fn place(&mut self, item: Item) -> (Part, Span, Span) {
        match item {
            Item::Declaration(id) => {
                (Part::Declaration, self.ast.declarations[id].span, self.ast.declarations[id].span)
            }
            Item::ModuleAttribute(at) => (Part::ModuleAttribute, self.span(at), self.span(at)),
            Item::Imports(keyword, _) => {
                let keyword = self.span(keyword);
                (Part::Import, keyword, self.header().imports.last().map_or(keyword, |last| last.span))
            }
            Item::Directives(first) => {
                let directives = &self.ast.directives[first as usize..];
                (Part::Directive, directives[0].span(), directives[directives.len() - 1].span())
            }
        }
    }

    /// An item with no condition of its own has that of its section.
    fn item_condition(&mut self, attributes: List<Attribute>, last: Span) -> (List<Attribute>, Option<ConditionId>) {
        let mut chain = self.wesl().chain;
        let (attributes, own) = self.take_condition(&mut chain, attributes, last);
        let wesl = self.wesl();
        let section = wesl.sections.last().and_then(|&(_, condition)| condition);
        wesl.chain = chain;
        if let Some(own) = own {
            wesl.header.conditions[own].section = section;
        }
        (attributes, own.or(section))
    }

    pub fn open_section(&mut self, attributes: List<Attribute>, brace: At) {
        let (others, condition) = self.item_condition(attributes, self.span(brace));
        if !others.is_empty() {
            let message = "braces at module scope take a condition and no other attribute";
            self.check_under(condition, |this| this.error(codes::MISPLACED, this.span(brace), message));
        }
        let Wesl { sections, chain, .. } = self.wesl();
        sections.push((chain.take(), condition));
    }

    pub fn close_section(&mut self, brace: At) {
        let (end, wesl) = (self.span(brace).end, self.wesl());
        let (outer, condition) = wesl.sections.pop().unwrap_or_default();
        wesl.chain = outer;
        if let Some(condition) = condition {
            wesl.header.conditions[condition].span.end = end;
        }
    }

    fn visibility(&mut self, keyword: Option<At>, item: Item) -> Visibility {
        let Some(span) = keyword.map(|at| self.span(at)) else { return Visibility::Package };
        self.header().uses_visibility = true;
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

    fn finish_imports(&mut self, first: ImportId, modifiers: Modifiers) {
        let Wesl { header, whole_imports, .. } = self.wesl();
        *whole_imports = header.imports.len();
        let statement = header.imports.since(first);
        statement.ids().for_each(|id| header.imports[id].modifiers = modifiers);
        if modifiers.visibility == Visibility::Public
            && let Some(&Import { span, .. }) = header.imports[statement].iter().find(|import| import.name.is_none())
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

    fn check_module_attribute(&mut self, Ident { symbol, span }: Ident) {
        if self.ast.names.text(symbol) != "wildcardable" {
            let message = format!("unknown module attribute {}", quote(self.source.slice(span)));
            self.file.report(Diagnostic::error(codes::SYNTAX, span, message).note("WESL has only `@!wildcardable`"));
        }
    }

    pub fn import(&mut self, path: At, alias: Option<At>) -> ImportId {
        let (path, last) = (self.relative_path(path), self.ident(alias.unwrap_or(path)));
        let name = self.ast.names.text(last.symbol).rsplit(':').next().unwrap_or_default().to_owned();
        let name = self.ast.names.intern(&name);
        self.add_import(Some(path), Some(name), path.span.to(last.span))
    }

    pub fn wildcard(&mut self, module: Option<At>, star: At) -> ImportId {
        let (module, span) = (module.map(|at| self.relative_path(at)), self.span(star));
        if self.token(star).kind != Kind::InfixOrPrefix(BinaryOp::Mul) {
            self.error(codes::SYNTAX, span, &format!("expected a name or `*`, found `{}`", self.source.slice(span)));
        } else if module.is_none() && self.wesl().open_group.is_none() {
            self.error(codes::SYNTAX, span, "a wildcard must follow a module's path, as in `import package::math::*;`");
        }
        self.add_import(module, None, module.map_or(span, |module| module.span.to(span)))
    }

    fn add_import(&mut self, path: Option<Ident>, name: Option<Symbol>, span: Span) -> ImportId {
        let Wesl { header, open_group, .. } = self.wesl();
        header.imports.add(Import { group: *open_group, path, name, span, modifiers: Modifiers::default() })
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
        let bytes = own_bytes + open_group.map_or(0, |parent| header.groups[parent].bytes + "::".len());
        *open_group = Some(header.groups.add(Group { parent: *open_group, prefix: prefix.symbol, bytes }));
        self.check_limit(bytes, limits::PATH_BYTES, prefix.span, "the length of this path in bytes");
    }

    pub fn close_imports(&mut self, first: ImportId) -> ImportId {
        let Wesl { header, open_group, .. } = self.wesl();
        *open_group = open_group.and_then(|group| header.groups[group].parent);
        first
    }
}
