//! Copies a declaration from its module's tree into the linked one.

mod expressions;
mod statements;

use shc_base::arena::{Id, List};
use shc_base::{Diagnostic, Span, Symbol, quote};

use super::items::ItemId;
use super::modules::ModuleId;
use super::scope::Scope;
use super::{Linker, ParsedModule};
use crate::ast::{
    Ast, Attribute, Declaration, DeclarationKind, Directive, ExprId, ExprKind, Field, Function, Ident, StmtId,
    Variable, takes_enumerants,
};
use crate::codes;
use crate::syntax::conditions::{ConditionId, is_condition};
use expressions::Names;

/// Memory that each copy uses and leaves empty.
#[derive(Default)]
pub(super) struct Scratch {
    scope: Scope,
    /// Copied expressions whose operands are still those of the module's tree.
    unfinished: Vec<ExprId>,
    /// The statements of the blocks that are open.
    statements: Vec<StmtId>,
    /// What conditions have removed from the declaration.
    removed: Vec<Span>,
}

struct Copier<'c, 'a> {
    linker: &'c mut Linker<'a>,
    module: ModuleId,
    file: &'c ParsedModule,
    /// The module's tree. The linked one is the linker's.
    from: &'c Ast,
    start: u32,
    scratch: &'c mut Scratch,
}

impl Linker<'_> {
    pub(super) fn copy_item(&mut self, item: ItemId, scratch: &mut Scratch) {
        let Some((module, id)) = self.items[item].source else { return };
        self.use_module(module);
        let linked = self.with_copier(module, scratch, |copier| copier.declaration(item, copier.from.declarations[id]));
        self.items[item].linked = Some(linked);
    }

    pub(super) fn copy_directive(&mut self, module: ModuleId, directive: Directive) -> Directive {
        self.with_copier(module, &mut Scratch::default(), |copier| match directive {
            Directive::Enable(name) => Directive::Enable(copier.ident(name)),
            Directive::Requires(name) => Directive::Requires(copier.ident(name)),
            Directive::Diagnostic { args, span } => {
                Directive::Diagnostic { args: copier.list(args, Names::Enumerants), span: span.moved(copier.start) }
            }
        })
    }

    fn with_copier<T>(&mut self, module: ModuleId, scratch: &mut Scratch, copy: impl FnOnce(&mut Copier) -> T) -> T {
        let (file, start) = (self.file(module), self.modules[module].start);
        copy(&mut Copier { linker: self, module, file: &file, from: file.ast(), start, scratch })
    }
}

impl Copier<'_, '_> {
    /// The declaration keeps its own name for now.
    fn declaration(&mut self, item: ItemId, Declaration { attributes, kind, span }: Declaration) -> Declaration {
        let whole = self.from.attributes[attributes].first().map_or(span, |first| first.span.to(span));
        let attributes = self.attributes(attributes);
        let kind = match kind {
            DeclarationKind::Variable(variable) => DeclarationKind::Variable(self.variable(variable)),
            DeclarationKind::Alias { name, ty } => DeclarationKind::Alias { name: self.ident(name), ty: self.expr(ty) },
            DeclarationKind::ConstAssert(condition) => DeclarationKind::ConstAssert(self.expr(condition)),
            DeclarationKind::Struct { name, members } => self.structure(item, name, members),
            DeclarationKind::Function(function) => DeclarationKind::Function(self.function(function)),
        };
        self.copy_leniencies(whole);
        Declaration { attributes, kind, span: span.moved(self.start) }
    }

    fn copy_leniencies(&mut self, declaration: Span) {
        let removed = &self.scratch.removed;
        let is_linked = |at: Span| declaration.contains(at) && !removed.iter().any(|removed| removed.contains(at));
        let warnings = self.from.leniencies.iter().filter(|warning| warning.span.is_some_and(is_linked));
        self.linker.ast.leniencies.extend(warnings.map(|warning| warning.clone().moved(self.start)));
        self.scratch.removed.clear();
    }

    fn structure(&mut self, item: ItemId, name: Ident, members: List<Field>) -> DeclarationKind {
        for id in members.ids() {
            if let Some(structure) = self.linker.items[item].symbol
                && !self.keeps(self.file.header.field_conditions.find(id))
            {
                let member = self.from.fields[id].name;
                self.linker.removed.add_member(
                    structure,
                    self.file.spelling(member.symbol),
                    member.span.moved(self.start),
                );
            }
        }
        let (name, members) = (self.ident(name), self.fields(members));
        if !members.is_empty() {
            return DeclarationKind::Struct { name, members };
        }
        let message = format!("conditions leave the structure {} with no members", quote(self.linker.name_text(item)));
        self.linker.report(Diagnostic::error(codes::INVALID_CONDITION, name.span, message));
        self.linker.constant_declaration(name, ExprKind::Error)
    }

    fn function(&mut self, function: Function) -> Function {
        let (name, params) = (self.ident(function.name), self.fields(function.params));
        let result_attributes = self.attributes(function.result_attributes);
        let result = function.result.map(|ty| self.expr(ty));
        let outer = self.scratch.scope.enter();
        for param in &self.linker.ast.fields[params] {
            self.scratch.scope.declare(param.name, param.name.symbol);
        }
        let body = self.body(function.body);
        self.scratch.scope.leave(outer);
        self.scratch.scope.dissolve_blocks(&mut self.linker.ast);
        Function { name, params, result_attributes, result, body }
    }

    fn keeps(&mut self, condition: Option<ConditionId>) -> bool {
        let Some(id) = condition else { return true };
        let is_kept = self.linker.keeps(self.module, condition);
        if !is_kept {
            self.scratch.removed.push(self.file.header.conditions[id].span);
        }
        is_kept
    }

    /// The linked tree's symbol of the same spelling.
    #[inline]
    fn symbol(&mut self, own: Symbol) -> Symbol {
        let symbols = &mut self.linker.modules[self.module].symbols;
        symbols.find(own).unwrap_or_else(|| {
            let linked = self.linker.ast.names.intern(self.from.names.text(own));
            symbols.set(own, Some(linked));
            linked
        })
    }

    fn ident(&mut self, Ident { symbol, span }: Ident) -> Ident {
        Ident { symbol: self.symbol(symbol), span: span.moved(self.start) }
    }

    fn attributes(&mut self, attributes: List<Attribute>) -> List<Attribute> {
        let first = self.linker.ast.attributes.next_id();
        for &Attribute { name, args, span } in &self.from.attributes[attributes] {
            let (text, span) = (self.from.names.text(name), span.moved(self.start));
            if is_condition(text) {
                let message = format!("`@{text}` cannot remove a body or a result type");
                let error = Diagnostic::error(codes::INVALID_CONDITION, span, message);
                self.linker.report(error.help("put it before the whole statement or declaration"));
                continue;
            }
            let names = if takes_enumerants(text) { Names::Enumerants } else { Names::References };
            let attribute = Attribute { name: self.symbol(name), args: args.map(|args| self.list(args, names)), span };
            self.linker.ast.attributes.push(attribute);
        }
        self.linker.ast.attributes.since(first)
    }

    fn fields(&mut self, fields: List<Field>) -> List<Field> {
        let first = self.linker.ast.fields.next_id();
        for id in fields.ids() {
            if self.keeps(self.file.header.field_conditions.find(id)) {
                let Field { attributes, name, ty } = self.from.fields[id];
                let field =
                    Field { attributes: self.attributes(attributes), name: self.ident(name), ty: self.expr(ty) };
                self.linker.ast.fields.push(field);
            }
        }
        self.linker.ast.fields.since(first)
    }

    fn variable(&mut self, id: Id<Variable>) -> Id<Variable> {
        let Variable { kind, name, template, ty, init } = self.from.variables[id];
        let (name, template) = (self.ident(name), self.list(template, Names::References));
        let (ty, init) = (ty.map(|ty| self.expr(ty)), init.map(|init| self.expr(init)));
        self.linker.ast.variables.add(Variable { kind, name, template, ty, init })
    }
}
