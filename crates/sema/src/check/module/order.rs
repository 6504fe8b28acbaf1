//! Module-scope declarations may come in any order, so each is checked after those that it mentions.

use shc_base::arena::{Id, List, SideTable};
use shc_base::{Diagnostic, Span};
use shc_frontend::ast::{Ast, Attribute, Declaration, DeclarationKind, ExprId, ExprKind, Ident};

use super::ModuleChecker;
use crate::check::scope::{Entity, redeclared};
use crate::check::typer::attributes::Kind;
use crate::codes;

/// How many steps of a cycle its error shows.
const STEPS_SHOWN: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    /// On the path from the declaration that the walk started at.
    Open,
    Done,
}

#[derive(Clone, Copy)]
enum Step {
    /// Reaches a declaration through the mention at the span.
    Visit(Id<Declaration>, Span),
    /// Checks a declaration, now that all it mentions is done.
    Finish(Id<Declaration>, Span),
}

fn name_of(ast: &Ast, id: Id<Declaration>) -> Option<Ident> {
    ast.declared_name(&ast.declarations[id])
}

impl ModuleChecker<'_, '_> {
    pub fn declarations(&mut self) {
        let ast = self.typer.ast;
        let mut states = SideTable::filled(ast.declarations.len(), State::Waiting);
        for id in ast.declarations.ids() {
            let Some(name) = name_of(ast, id) else { continue };
            if let Entity::Pending(first) = self.typer.scopes.meanings[name.symbol] {
                self.typer.report.add(redeclared(self.typer.ast, name, name_of(ast, first).unwrap_or(name).span));
                if [first, id].iter().all(|&id| matches!(ast.declarations[id].kind, DeclarationKind::Function(_))) {
                    self.typer
                        .report
                        .amend(|error| error.help("WGSL has no overloading; give each function its own name"));
                }
                states[id] = State::Done;
            } else {
                self.typer.scopes.meanings[name.symbol] = Entity::Pending(id);
            }
        }
        let (mut steps, mut expressions) = (Vec::with_capacity(16), Vec::with_capacity(64));
        for root in ast.declarations.ids() {
            steps.push(Step::Visit(root, Span::default()));
            while let Some(step) = steps.pop().filter(|_| !self.typer.report.has_given_up()) {
                match step {
                    Step::Visit(id, mention) => match states[id] {
                        State::Waiting => {
                            states[id] = State::Open;
                            steps.push(Step::Finish(id, mention));
                            header_expressions(ast, &ast.declarations[id], &mut expressions);
                            self.visit_mentions(&mut expressions, &mut steps);
                        }
                        State::Open => self.report_cycle(id, mention, &steps),
                        State::Done => {}
                    },
                    Step::Finish(id, _) => {
                        states[id] = State::Done;
                        let entity = self.declaration(id).unwrap_or(Entity::Poisoned);
                        if let Some(name) = name_of(ast, id) {
                            self.typer.scopes.meanings[name.symbol] = entity;
                            self.typer.record_declaration(name, entity);
                        }
                    }
                }
            }
        }
    }

    /// Empties `expressions`, adding a step for each mention of a declaration that is not checked yet.
    fn visit_mentions(&self, expressions: &mut Vec<ExprId>, steps: &mut Vec<Step>) {
        let ast = self.typer.ast;
        while let Some(id) = expressions.pop() {
            let expression = &ast.exprs[id];
            if let ExprKind::Name(name) | ExprKind::Templated { name, .. } = expression.kind
                && let Entity::Pending(declaration) = self.typer.scopes.meanings[name]
            {
                steps.push(Step::Visit(declaration, expression.span));
            }
            match expression.kind {
                // The role in `coop_mat8x8<f32, A>` is a word, whatever else is called `A`.
                ExprKind::Templated { name, args }
                    if args.len() == 2 && ast.names.text(name).starts_with("coop_mat") =>
                {
                    expressions.push(ast.expr_lists[args][0])
                }
                ExprKind::Templated { args, .. } => expressions.extend(&ast.expr_lists[args]),
                ExprKind::Call { callee, args } => expressions.extend([callee].iter().chain(&ast.expr_lists[args])),
                ExprKind::Binary { left, right, .. } | ExprKind::Index { base: left, index: right } => {
                    expressions.extend([left, right]);
                }
                ExprKind::Unary { operand, .. }
                | ExprKind::Member { base: operand, .. }
                | ExprKind::Parenthesized(operand) => {
                    expressions.push(operand);
                }
                _ => {}
            }
        }
    }

    #[cold]
    fn report_cycle(&mut self, id: Id<Declaration>, closing: Span, steps: &[Step]) {
        let name = |id| name_of(self.typer.ast, id).map(|name| self.typer.name(name.symbol)).unwrap_or_default();
        let open = steps.iter().filter_map(|step| match *step {
            Step::Finish(id, mention) => Some((id, mention)),
            Step::Visit(..) => None,
        });
        let mut error = Diagnostic::error(codes::RECURSION, closing, format!("{} depends on itself", name(id)));
        let mut user = id;
        for (used, mention) in open.skip_while(|step| step.0 != id).skip(1).take(STEPS_SHOWN) {
            error = error.label(mention, format!("{} uses {} here", name(user), name(used)));
            user = used;
        }
        self.typer.report.add(error);
    }
}

/// The expressions of a declaration, other than those in a function's body.
fn header_expressions(ast: &Ast, declaration: &Declaration, found: &mut Vec<ExprId>) {
    let attributes = |found: &mut Vec<ExprId>, list: List<Attribute>| {
        for attribute in &ast.attributes[list] {
            if Kind::from_name(ast.names.text(attribute.name)).is_some_and(Kind::takes_expressions) {
                found.extend(&ast.expr_lists[attribute.args.unwrap_or_default()]);
            }
        }
    };
    attributes(found, declaration.attributes);
    let mut fields = List::EMPTY;
    match declaration.kind {
        DeclarationKind::Variable(variable) => {
            let variable = &ast.variables[variable];
            found.extend(ast.expr_lists[variable.template].iter().chain(&variable.ty).chain(&variable.init));
        }
        DeclarationKind::Alias { ty: expression, .. } | DeclarationKind::ConstAssert(expression) => {
            found.push(expression)
        }
        DeclarationKind::Struct { members, .. } => fields = members,
        DeclarationKind::Function(function) => {
            attributes(found, function.result_attributes);
            found.extend(function.result);
            fields = function.params;
        }
    }
    for field in &ast.fields[fields] {
        attributes(found, field.attributes);
        found.push(field.ty);
    }
}
