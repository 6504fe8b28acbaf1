//! Drafts directives and declarations.

use rustc_hash::FxHashSet;
use shc_base::arena::{Id, List};

use super::draft::{Draft, Drafter, Entity, Local};
use crate::ast::{
    Attribute, Declaration, DeclarationKind, Directive, ExprId, ExprKind, Field, Function, Variable, VariableKind,
    takes_enumerants,
};

impl Drafter<'_> {
    /// Several modules may give the same directive, which is written once.
    pub fn directives(&mut self) -> String {
        let (mut text, mut seen) = (String::new(), FxHashSet::default());
        for &directive in &self.ast.directives {
            match directive {
                Directive::Enable(name) | Directive::Requires(name) => {
                    self.write(if let Directive::Enable(_) = directive { "enable " } else { "requires " });
                    self.token(self.ast.names.text(name.symbol));
                }
                Directive::Diagnostic { args, .. } => {
                    self.write("diagnostic");
                    self.enumerants(args);
                }
            }
            self.write(";");
            self.new_line();
            let line = self.take_draft().text;
            if seen.insert(line.clone()) {
                text += &line;
            }
        }
        text
    }

    pub fn declaration(&mut self, id: Id<Declaration>) -> Draft {
        let Declaration { attributes, kind, .. } = self.ast.declarations[id];
        match kind {
            DeclarationKind::Variable(variable) => {
                self.attributes(attributes);
                self.variable(variable, |drafter| drafter.name(Entity::Global(id)));
                self.write(";");
            }
            DeclarationKind::Alias { ty, .. } => {
                self.write("alias ");
                self.name(Entity::Global(id));
                self.write(" = ");
                self.expr(ty);
                self.write(";");
            }
            DeclarationKind::Struct { members, .. } => {
                self.write("struct ");
                self.name(Entity::Global(id));
                self.write(" {");
                self.fields(members, true, |drafter, member| drafter.token(drafter.ast.names.text(member.name.symbol)));
                self.write("}");
            }
            DeclarationKind::Function(function) => {
                self.separated(self.ast.attributes[attributes].iter(), " ", |drafter, &one| drafter.attribute(one));
                if !attributes.is_empty() {
                    self.new_line();
                }
                self.write("fn ");
                self.name(Entity::Global(id));
                self.function(function);
            }
            DeclarationKind::ConstAssert(_) => unreachable!("nothing refers to an assertion"),
        }
        self.new_line();
        self.take_draft()
    }

    /// From the parameters on. They are in scope only in the body, which they share a scope with.
    fn function(&mut self, Function { params, result_attributes, result, body, .. }: Function) {
        const MOST_ON_ONE_LINE: usize = 4;
        let weight = |param: &Field| 1 + 2 * param.attributes.len();
        let is_tall = params.len() > 1 && self.ast.fields[params].iter().map(weight).sum::<usize>() > MOST_ON_ONE_LINE;
        let mut locals: Vec<Id<Local>> = Vec::new();
        self.write("(");
        self.fields(params, is_tall, |drafter, param| locals.push(drafter.new_local(param.name.symbol)));
        self.write(") ");
        if let Some(ty) = result {
            self.write("-> ");
            self.attributes(result_attributes);
            self.expr(ty);
            self.write(" ");
        }
        self.scoped(|drafter| {
            locals.into_iter().for_each(|param| drafter.bring_into_scope(param));
            drafter.braces(body, None);
        });
    }

    fn fields(&mut self, fields: List<Field>, is_tall: bool, mut name: impl FnMut(&mut Self, &Field)) {
        let mut one = |drafter: &mut Self, field: &Field| {
            drafter.attributes(field.attributes);
            name(drafter, field);
            drafter.write(": ");
            drafter.expr(field.ty);
        };
        if !is_tall || self.options.minify {
            return self.separated(self.ast.fields[fields].iter(), ", ", one);
        }
        self.indented(|drafter| {
            for field in &drafter.ast.fields[fields] {
                drafter.new_line();
                one(drafter, field);
                drafter.write(",");
            }
        });
    }

    /// Without its `;`. Gives what `name` does.
    pub fn variable<T>(&mut self, id: Id<Variable>, name: impl FnOnce(&mut Self) -> T) -> T {
        let Variable { kind, template, ty, init, .. } = self.ast.variables[id];
        self.write(match kind {
            VariableKind::Const => "const",
            VariableKind::Override => "override",
            VariableKind::Let => "let",
            VariableKind::Var => "var",
        });
        self.template(template);
        self.write(" ");
        let named = name(self);
        for (before, part) in [(": ", ty), (" = ", init)] {
            if let Some(part) = part {
                self.write(before);
                self.expr(part);
            }
        }
        named
    }

    /// Each with a blank after it.
    pub fn attributes(&mut self, attributes: List<Attribute>) {
        for &attribute in &self.ast.attributes[attributes] {
            self.attribute(attribute);
            self.write(" ");
        }
    }

    fn attribute(&mut self, Attribute { name, args, .. }: Attribute) {
        let name = self.ast.names.text(name);
        self.token("@");
        self.token(name);
        match args {
            Some(args) if takes_enumerants(name) => self.enumerants(args),
            Some(args) => self.arguments(args),
            None => {}
        }
    }

    /// Words that refer to no declaration, in parentheses.
    fn enumerants(&mut self, args: List<ExprId>) {
        self.write("(");
        self.separated(self.ast.expr_lists[args].iter().copied(), ", ", Self::enumerant);
        self.write(")");
    }

    fn enumerant(&mut self, id: ExprId) {
        match self.ast.exprs[id].kind {
            ExprKind::Name(word) => self.token(self.ast.names.text(word)),
            ExprKind::Member { base, name } => {
                self.enumerant(base);
                self.token(".");
                self.token(self.ast.names.text(name));
            }
            kind => unreachable!("the checker takes no {kind:?} for an enumerant"),
        }
    }

    pub fn separated<T>(&mut self, items: impl Iterator<Item = T>, separator: &str, mut one: impl FnMut(&mut Self, T)) {
        for (index, item) in items.enumerate() {
            if index > 0 {
                self.write(separator);
            }
            one(self, item);
        }
    }
}
