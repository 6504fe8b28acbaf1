//! Which declarations make up the linked program.

use shc_base::arena::{Id, List};
use shc_base::{Diagnostic, Sort, Span, Symbol, quote};

use super::modules::ModuleId;
use super::parsed::Binding;
use super::{Linker, Reported, Value};
use crate::ast::{
    Ast, Declaration, DeclarationKind, Expr, ExprKind, FloatSuffix, Ident, IntSuffix, Variable, VariableKind,
};
use crate::codes;
use crate::syntax::header::{Modifiers, Visibility};

pub(super) type ItemId = Id<Item>;

/// A declaration that may join the linked program.
#[derive(Clone, Copy)]
pub(super) struct Item {
    /// Absent for one of the caller's constants.
    pub source: Option<(ModuleId, Id<Declaration>)>,
    pub reached: bool,
    /// Its name in the linked program, once it is reached.
    pub symbol: Option<Symbol>,
    /// Its copy in the linked tree, once that is made.
    pub linked: Option<Declaration>,
    /// Whether the root module declares or re-exports it, which lets the host name it.
    pub exposed: bool,
}

impl Item {
    pub(super) fn declared(module: ModuleId, declaration: Id<Declaration>) -> Self {
        Self { source: Some((module, declaration)), reached: false, symbol: None, linked: None, exposed: false }
    }

    pub(super) fn module(self) -> Option<ModuleId> {
        self.source.map(|(module, _)| module)
    }
}

impl Linker<'_> {
    /// The declaration as written, and the tree that holds it.
    pub(super) fn declaration(&self, item: ItemId) -> (&Ast, Declaration) {
        match self.items[item] {
            Item { source: Some((module, id)), .. } => {
                let ast = self.modules[module].file.ast();
                (ast, ast.declarations[id])
            }
            Item { linked, .. } => (&self.ast, linked.expect("a constant is made in the linked tree")),
        }
    }

    pub(super) fn modifiers(&self, item: ItemId) -> Modifiers {
        let own = |(module, id): (ModuleId, _)| self.modules[module].file.modifiers(Binding::Declaration(id));
        self.items[item].source.map_or(Modifiers { visibility: Visibility::Public, ..Modifiers::default() }, own)
    }

    pub(super) fn name_span(&self, item: ItemId) -> Span {
        let own = |(module, id): (ModuleId, _)| self.modules[module].binding_span(Binding::Declaration(id));
        self.items[item].source.map_or(self.declaration(item).1.span, own)
    }

    /// The name as declared. That of a `const_assert` is empty.
    pub(super) fn name_text(&self, item: ItemId) -> &str {
        let (ast, declaration) = self.declaration(item);
        ast.declared_name(&declaration).map_or("", |name| ast.names.text(name.symbol))
    }

    /// Starts the program with all that the root declares or re-exports.
    pub(super) fn expose(&mut self, root: ModuleId) {
        for item in self.modules[root].items.ids() {
            let modifiers = self.modifiers(item);
            if self.keeps(root, modifiers.condition) {
                self.items[item].exposed = modifiers.visibility != Visibility::Private;
                self.add_item(item, None);
            }
        }
        let file = self.file(root);
        for id in file.header.imports.ids().filter(|&id| file.header.is_reexport(id)) {
            let import = file.header.imports[id];
            if let Some(name) = import.name
                && self.keeps(root, import.modifiers.condition)
                && let Ok(item) = self.follow(root, Binding::Import(id))
            {
                self.items[item].exposed = true;
                self.add_item(item, Some(file.spelling(name)));
            }
        }
        self.use_module(root);
    }

    /// Puts `item` in the program, and gives its name there.
    pub(super) fn add_item(&mut self, item: ItemId, alias: Option<&str>) -> Option<Symbol> {
        if !std::mem::replace(&mut self.items[item].reached, true) {
            self.reached.push(item);
            let name = alias.unwrap_or(self.name_text(item)).to_owned();
            self.items[item].symbol = (!name.is_empty()).then(|| self.ast.names.fresh(&name));
        }
        self.items[item].symbol
    }

    /// A module with an item in the program brings its assertions along.
    pub(super) fn use_module(&mut self, module: ModuleId) {
        if std::mem::replace(&mut self.modules[module].used, true) {
            return;
        }
        self.removed.add_file(self.file(module), self.modules[module].start);
        self.load_wildcards(module);
        for item in self.modules[module].items.ids() {
            if let DeclarationKind::ConstAssert(_) = self.declaration(item).1.kind
                && self.keeps(module, self.modifiers(item).condition)
            {
                self.add_item(item, None);
            }
        }
    }

    /// A declaration of `constants::name`, if the caller defined it. It is located at its first use.
    pub(super) fn constant(&mut self, name: &str, span: Span) -> Option<Result<ItemId, Reported>> {
        if let Some(&item) = self.constants.get(name) {
            return Some(Ok(item));
        }
        let kind = match self.flags.consult(name)? {
            Value::Bool(value) => ExprKind::Bool(value),
            Value::Int(value) => ExprKind::Int(IntSuffix::None, value),
            Value::Float(value) if value.is_finite() => ExprKind::Float(FloatSuffix::None, value),
            Value::Float(value) => {
                let message = format!("{} is defined as {value}, which is not a finite number", quote(name));
                return Some(Err(self.report(Diagnostic::error(codes::INVALID_LITERAL, span, message))));
            }
        };
        let symbol = self.ast.names.intern(name);
        let kind = self.constant_declaration(Ident { symbol, span }, kind);
        let linked = Some(Declaration { attributes: List::EMPTY, kind, span });
        let item = self.items.add(Item { source: None, reached: false, symbol: None, linked, exposed: false });
        self.constants.insert(name.into(), item);
        Some(Ok(item))
    }

    /// `const name = value` in the linked tree.
    pub(super) fn constant_declaration(&mut self, name: Ident, value: ExprKind) -> DeclarationKind {
        let init = Some(self.ast.exprs.add(Expr { kind: value, span: name.span }));
        let variable = Variable { kind: VariableKind::Const, name, template: List::EMPTY, ty: None, init };
        DeclarationKind::Variable(self.ast.variables.add(variable))
    }

    /// Gives the tree its directives, and its declarations under their linked names: by module, in source order.
    pub(super) fn assemble(&mut self) {
        let filters = self.link_directives();
        let mut in_order = self.reached.clone();
        in_order.order_by(|item| item.index());
        for item in in_order {
            let Item { linked: Some(mut declaration), symbol, .. } = self.items[item] else { continue };
            let mut attributes = self.ast.attributes[declaration.attributes].to_vec();
            if let (DeclarationKind::Function(_), Some(module)) = (declaration.kind, self.items[item].module()) {
                filters.add_to_function(&self.ast, module, &mut attributes);
            } else if self.is_hidden_override(item) {
                attributes.retain(|attribute| self.ast.names.text(attribute.name) != "id");
            }
            if attributes.len() != declaration.attributes.len() {
                declaration.attributes = self.ast.attributes.add_all(attributes);
            }
            if let Some(symbol) = symbol {
                match &mut declaration.kind {
                    DeclarationKind::Variable(variable) => self.ast.variables[*variable].name.symbol = symbol,
                    DeclarationKind::Alias { name, .. } | DeclarationKind::Struct { name, .. } => name.symbol = symbol,
                    DeclarationKind::Function(function) => function.name.symbol = symbol,
                    DeclarationKind::ConstAssert(_) => {}
                }
            }
            self.ast.declarations.push(declaration);
        }
    }
}
