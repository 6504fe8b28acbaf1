//! Which declarations make up the linked program.

use shc_base::arena::{Arena, Id, List};
use shc_base::{Diagnostic, Span, Symbol, quote};

use super::filters::ModuleFilters;
use super::modules::{Binding, ModuleId};
use super::{Linker, ROOT, Reported, Value};
use crate::ast::{
    Attribute, Declaration, DeclarationKind, Directive, Expr, ExprKind, FloatSuffix, Ident, IntSuffix, Variable,
    VariableKind,
};
use crate::codes;
use crate::syntax::header::{Modifiers, Visibility};

pub(super) type ItemId = Id<Item>;

/// What the linker knows of the declaration with the same index.
#[derive(Clone, Copy)]
pub(super) struct Item {
    /// Absent for one of the caller's constants.
    pub module: Option<ModuleId>,
    pub modifiers: Modifiers,
    pub reached: bool,
    /// Its name in the linked program, once it is reached.
    pub symbol: Option<Symbol>,
    /// Whether the root module declares or re-exports it, which lets the host name it.
    pub exposed: bool,
}

impl Item {
    pub(super) fn new(module: Option<ModuleId>, modifiers: Modifiers) -> Self {
        Self { module, modifiers, reached: false, symbol: None, exposed: false }
    }
}

impl Linker<'_> {
    pub(super) fn declaration(&self, item: ItemId) -> Declaration {
        self.ast.declarations[Id::new(item.index())]
    }

    /// The name as declared.
    pub(super) fn name_of(&self, item: ItemId) -> Option<Ident> {
        self.ast.declared_name(&self.declaration(item))
    }

    pub(super) fn name_span(&self, item: ItemId) -> Span {
        self.name_of(item).map_or(self.declaration(item).span, |name| name.span)
    }

    pub(super) fn name_text(&self, item: ItemId) -> &str {
        self.name_of(item).map_or("", |name| self.ast.names.text(name.symbol))
    }

    /// Starts the program with all that the root declares or re-exports. These get the first pick of names.
    pub(super) fn expose(&mut self, root: ModuleId) {
        for item in self.modules[root].items.ids() {
            self.items[item].exposed = self.items[item].modifiers.visibility != Visibility::Private;
            self.add_item(item, None);
        }
        for index in 0..self.modules[root].header.imports.len() {
            if self.is_reexport(root, index)
                && let Ok(item) = self.follow(root, Binding::Import(index))
            {
                self.items[item].exposed = true;
                self.add_item(item, self.modules[root].header.imports[index].name);
            }
        }
        self.use_module(root);
    }

    /// Puts `item` in the program, and gives its name there.
    pub(super) fn add_item(&mut self, item: ItemId, alias: Option<Symbol>) -> Option<Symbol> {
        if !std::mem::replace(&mut self.items[item].reached, true) {
            self.reached.push(item);
            if let Some(name) = self.name_of(item) {
                let spelling = self.ast.names.text(alias.unwrap_or(name.symbol)).to_owned();
                self.items[item].symbol = Some(self.ast.names.fresh(&spelling));
            }
        }
        self.items[item].symbol
    }

    /// A module with an item in the program brings its assertions along.
    pub(super) fn use_module(&mut self, module: ModuleId) {
        if std::mem::replace(&mut self.modules[module].used, true) {
            return;
        }
        self.load_wildcards(module);
        for item in self.modules[module].items.ids() {
            if let DeclarationKind::ConstAssert(_) = self.declaration(item).kind {
                self.add_item(item, None);
            }
        }
    }

    /// A declaration of `constants::name`, if the caller defined it. It is located at its first use.
    pub(super) fn constant(&mut self, name: &str, span: Span) -> Option<Result<ItemId, Reported>> {
        let (&name, &value) = self.defines.get_key_value(name)?;
        if let Some(&item) = self.constants.get(name) {
            return Some(Ok(item));
        }
        let kind = match value {
            Value::Bool(value) => ExprKind::Bool(value),
            Value::Int(value) => ExprKind::Int(IntSuffix::None, value),
            Value::Float(value) if value.is_finite() => ExprKind::Float(FloatSuffix::None, value),
            Value::Float(value) => {
                let message = format!("{} is defined as {value}, which is not a finite number", quote(name));
                return Some(Err(self.report(Diagnostic::error(codes::INVALID_LITERAL, span, message))));
            }
        };
        let (ident, init) =
            (Ident { symbol: self.ast.names.intern(name), span }, self.ast.exprs.add(Expr { kind, span }));
        let variable =
            Variable { kind: VariableKind::Const, name: ident, template: List::EMPTY, ty: None, init: Some(init) };
        let kind = DeclarationKind::Variable(self.ast.variables.add(variable));
        self.ast.declarations.push(Declaration { attributes: List::EMPTY, kind, span });
        let item =
            self.items.add(Item::new(None, Modifiers { visibility: Visibility::Public, ..Modifiers::default() }));
        self.constants.insert(name, item);
        Some(Ok(item))
    }

    /// Leaves in the tree only what was reached, under its linked name.
    pub(super) fn assemble(&mut self) {
        let (mut declarations, filters) = (Arena::with_capacity(self.reached.len()), self.module_filters());
        for item in self.items.ids().filter(|&item| self.items[item].reached).collect::<Vec<_>>() {
            let mut declaration = self.declaration(item);
            declaration.attributes = self.linked_attributes(item, &filters);
            if let Some(symbol) = self.items[item].symbol {
                match &mut declaration.kind {
                    DeclarationKind::Variable(variable) => self.ast.variables[*variable].name.symbol = symbol,
                    DeclarationKind::Alias { name, .. } | DeclarationKind::Struct { name, .. } => name.symbol = symbol,
                    DeclarationKind::Function(function) => function.name.symbol = symbol,
                    DeclarationKind::ConstAssert(_) => {}
                }
            }
            declarations.push(declaration);
        }
        self.ast.declarations = declarations;
        for id in self.modules.ids().filter(|&id| self.modules[id].used) {
            let is_global = |directive: &&Directive| id == ROOT || !matches!(directive, Directive::Diagnostic { .. });
            self.ast.directives.extend(self.modules[id].directives.iter().filter(is_global));
        }
        self.ast.directives.extend(filters.unknown);
    }

    fn linked_attributes(&mut self, item: ItemId, filters: &ModuleFilters) -> List<Attribute> {
        let Declaration { attributes, kind, .. } = self.declaration(item);
        let mut list = self.ast.attributes[attributes].to_vec();
        match (kind, self.items[item].module) {
            (DeclarationKind::Function(_), Some(module)) if module != ROOT => {
                filters.add_to_function(&self.ast, module, &mut list)
            }
            _ if self.is_hidden_override(item) => list.retain(|attribute| self.ast.names.text(attribute.name) != "id"),
            _ => {}
        }
        if list.len() == attributes.len() { attributes } else { self.ast.attributes.add_all(list) }
    }
}
