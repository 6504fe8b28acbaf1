//! Actions that build directives and declarations.

use shc_base::arena::{Id, List};
use shc_base::{Diagnostic, Span, quote};

use super::builder::{At, Builder, Siblings};
use super::expressions::Operand;
use super::header::{ImportId, Part, Placed};
use crate::ast::{
    Attribute, BlockId, Declaration, DeclarationKind, Directive, ExprId, Field, Function, Variable, VariableKind,
};
use crate::tokens::{Extensions, Kind};
use crate::{codes, limits};

/// Something at module scope, just added to the tree, that has yet to get its attributes.
#[derive(Clone, Copy)]
pub(crate) enum Item {
    /// The directives from this index on.
    Directives(u32),
    Declaration(Id<Declaration>),
    /// The keyword, and the statement's first import.
    Imports(At, ImportId),
    ModuleAttribute(At),
}

#[cold]
pub(crate) fn late_directive(span: Span, Span { start, .. }: Span) -> Diagnostic {
    Diagnostic::error(codes::MISPLACED, span, "directives must come before all declarations")
        .label(Span::new(start, start + 1), "move it above this one")
}

impl Builder<'_> {
    pub fn item(&mut self, attributes: List<Attribute>, visibility: Option<At>, item: Item) {
        if self.file.wesl.is_some() {
            return self.wesl_item(attributes, visibility, item);
        }
        self.attach(attributes, item);
        match (item, self.file.first_declaration) {
            (Item::Declaration(id), None) => self.file.first_declaration = Some(self.ast.declarations[id].span),
            (Item::Directives(first), Some(declaration)) => {
                self.file.report(late_directive(self.ast.directives[first as usize].span(), declaration));
            }
            (Item::Declaration(_) | Item::Directives(_) | Item::Imports(..) | Item::ModuleAttribute(_), _) => {}
        }
    }

    /// Gives an item its attributes, if it may have any.
    pub fn attach(&mut self, attributes: List<Attribute>, item: Item) {
        let id = match item {
            Item::Declaration(id) => id,
            Item::Directives(_) => return self.forbid_attributes(attributes, "a directive"),
            Item::Imports(..) => return self.forbid_attributes(attributes, "an import"),
            Item::ModuleAttribute(_) => return self.forbid_attributes(attributes, "a module attribute"),
        };
        let kind = self.ast.declarations[id].kind;
        match kind {
            DeclarationKind::Variable(variable) if self.ast.variables[variable].kind == VariableKind::Const => {
                self.forbid_attributes(attributes, "a `const` declaration");
            }
            DeclarationKind::Alias { .. } => self.forbid_attributes(attributes, "an `alias` declaration"),
            DeclarationKind::Struct { .. } => self.forbid_attributes(attributes, "a `struct` declaration"),
            DeclarationKind::ConstAssert(_) => self.forbid_attributes(attributes, "`const_assert`"),
            DeclarationKind::Variable(_) | DeclarationKind::Function(_) => {
                self.ast.declarations[id].attributes = attributes;
            }
        }
    }

    pub fn empty_declaration(&mut self, semicolon: At) {
        let span = self.span(semicolon);
        match &mut self.file.wesl {
            Some(wesl) => wesl.header.layout.push(Placed { part: Part::Empty, span, condition: None }),
            None => _ = self.file.first_declaration.get_or_insert(span),
        }
    }

    fn directive(&mut self, directive: Directive) -> u32 {
        self.ast.directives.push(directive);
        self.ast.directives.len() as u32 - 1
    }

    pub fn first_extension(&mut self, keyword: At, name: At) -> u32 {
        let enables = self.token(keyword).kind == Kind::Extensions(Extensions::Enable);
        self.directive(if enables { Directive::Enable } else { Directive::Requires }(self.ident(name)))
    }

    pub fn next_extension(&mut self, first: u32, name: At) -> u32 {
        let enables = matches!(self.ast.directives[first as usize], Directive::Enable(_));
        self.directive(if enables { Directive::Enable } else { Directive::Requires }(self.ident(name)));
        first
    }

    pub fn diagnostic_directive(&mut self, keyword: At, (first, close): (u32, At)) -> Item {
        let (args, span) = (self.expression_list(first), self.span(keyword).to(self.span(close)));
        Item::Directives(self.directive(Directive::Diagnostic { args, span }))
    }

    fn declaration(&mut self, kind: DeclarationKind, keyword: At, last: Span) -> Item {
        let span = self.span(keyword).to(last);
        Item::Declaration(self.ast.declarations.add(Declaration { attributes: List::EMPTY, kind, span }))
    }

    pub fn variable(
        &mut self,
        keyword: At,
        template: Option<(u32, At)>,
        name: At,
        ty: Option<Operand>,
        init: Option<Operand>,
    ) -> Id<Variable> {
        let Kind::Variable(kind) = self.token(keyword).kind else { unreachable!() };
        let (name, mut init) = (self.ident(name), init.map(|init| init.id));
        if init.is_none() && matches!(kind, VariableKind::Const | VariableKind::Let) {
            let (keyword, text) = (self.source.slice(self.span(keyword)), quote(self.source.slice(name.span)));
            let error = Diagnostic::error(codes::SYNTAX, name.span, format!("`{keyword}` {text} needs an initializer"));
            self.file.report(error.help("add `= value`, or declare it with `var`"));
            init = Some(self.error_expr(name.span));
        }
        let template = template.map_or(List::EMPTY, |(first, _)| self.expression_list(first));
        self.ast.variables.add(Variable { kind, name, template, ty: ty.map(|ty| ty.id), init })
    }

    #[inline]
    pub fn variable_span(&self, keyword: At, id: Id<Variable>) -> Span {
        let variable = &self.ast.variables[id];
        self.span(keyword).to(variable.init.or(variable.ty).map_or(variable.name.span, |last| self.expr_span(last)))
    }

    pub fn global_variable(&mut self, (keyword, id): (At, Id<Variable>)) -> Item {
        if self.ast.variables[id].kind == VariableKind::Let {
            let error = Diagnostic::error(codes::MISPLACED, self.span(keyword), "`let` is only allowed in a function");
            self.file.report(error.help("at module scope, use `const`"));
            self.ast.variables[id].kind = VariableKind::Const;
        }
        self.declaration(DeclarationKind::Variable(id), keyword, self.variable_span(keyword, id))
    }

    pub fn alias(&mut self, keyword: At, name: At, ty: Operand) -> Item {
        self.declaration(DeclarationKind::Alias { name: self.ident(name), ty: ty.id }, keyword, self.expr_span(ty.id))
    }

    pub fn global_assert(&mut self, keyword: At, condition: Operand) -> Item {
        self.declaration(DeclarationKind::ConstAssert(condition.id), keyword, self.expr_span(condition.id))
    }

    pub fn no_fields(&self) -> Siblings {
        Siblings::starting_at(self.ast.fields.len())
    }

    pub fn field(
        &mut self,
        mut siblings: Siblings,
        attributes: Option<List<Attribute>>,
        name: At,
        ty: Operand,
    ) -> Siblings {
        let (attributes, condition) =
            self.take_condition(&mut siblings.chain, attributes.unwrap_or_default(), self.expr_span(ty.id));
        let id = self.ast.fields.add(Field { attributes, name: self.ident(name), ty: ty.id });
        if condition.is_some() {
            self.header().field_conditions.set(id, condition);
        }
        siblings
    }

    pub fn structure(&mut self, keyword: At, name: At, fields: Siblings, close: At) -> Item {
        let (name, members) = (self.ident(name), self.ast.fields.since(Id::new(fields.first as usize)));
        self.check_limit(members.len(), limits::MEMBERS, name.span, "the number of members in this structure");
        self.declaration(DeclarationKind::Struct { name, members }, keyword, self.span(close))
    }

    pub fn function(
        &mut self,
        (keyword, fields): (At, Siblings),
        body: BlockId,
        result_attributes: List<Attribute>,
        result: Option<ExprId>,
    ) -> Item {
        for id in std::mem::take(&mut self.pending.unclaimed) {
            self.misplaced_statement(id);
        }
        let (name, params) = (self.ident(keyword + 1), self.ast.fields.since(Id::new(fields.first as usize)));
        let function = Function { name, params, result_attributes, result, body };
        self.declaration(DeclarationKind::Function(function), keyword, self.ast.blocks[body].span)
    }
}
