//! Walks a declaration, and points each name that no local hides at the item it means.

use shc_base::arena::{Id, List};
use shc_base::{Diagnostic, Severity, Symbol, quote};

use super::Linker;
use super::items::ItemId;
use super::modules::ModuleId;
use super::scope::Scope;
use crate::ast::{Attribute, BlockId, DeclarationKind, ExprId, ExprKind, Field, StmtId, StmtKind, Variable};
use crate::codes;
use crate::syntax::conditions::is_condition;

impl Linker<'_> {
    pub(super) fn bind_references(&mut self, item: ItemId, scope: &mut Scope) {
        let (Some(module), declaration) = (self.items[item].module, self.declaration(item)) else { return };
        self.use_module(module);
        let mut walk = Walk { linker: self, module, scope, unvisited: Vec::new() };
        walk.attributes(declaration.attributes);
        match declaration.kind {
            DeclarationKind::Variable(variable) => walk.variable(variable),
            DeclarationKind::Alias { ty: expr, .. } | DeclarationKind::ConstAssert(expr) => walk.exprs([expr]),
            DeclarationKind::Struct { name, members } if members.is_empty() => {
                let message = format!("conditions leave the structure {} with no members", quote(self.name_text(item)));
                self.report(Diagnostic::error(codes::INVALID_CONDITION, name.span, message));
            }
            DeclarationKind::Struct { members, .. } => walk.fields(members),
            DeclarationKind::Function(function) => walk.scoped(|walk| {
                walk.fields(function.params);
                walk.attributes(function.result_attributes);
                walk.exprs(function.result);
                for param in &walk.linker.ast.fields[function.params] {
                    walk.scope.declare(param.name);
                }
                walk.statements(function.body);
                walk.scope.dissolve_blocks(&mut walk.linker.ast);
            }),
        }
    }
}

struct Walk<'w, 'a> {
    linker: &'w mut Linker<'a>,
    module: ModuleId,
    scope: &'w mut Scope,
    unvisited: Vec<ExprId>,
}

impl Walk<'_, '_> {
    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.scope.enter();
        inside(self);
        self.scope.leave(outer);
    }

    fn attributes(&mut self, attributes: List<Attribute>) {
        for id in attributes.ids() {
            let Attribute { name, args, span } = self.linker.ast.attributes[id];
            match self.linker.ast.names.text(name) {
                // Their arguments are context-dependent names, which refer to no declaration.
                "builtin" | "interpolate" | "diagnostic" | "early_depth_test" => {}
                name if is_condition(name) => {
                    let message = format!("`@{name}` cannot remove a body or a result type");
                    let error = Diagnostic::error(codes::INVALID_CONDITION, span, message);
                    self.linker.report(error.help("put it before the whole statement or declaration"));
                }
                _ => self.list(args.unwrap_or_default()),
            }
        }
    }

    fn fields(&mut self, fields: List<Field>) {
        for id in fields.ids() {
            let field = self.linker.ast.fields[id];
            self.attributes(field.attributes);
            self.exprs([field.ty]);
        }
    }

    fn variable(&mut self, id: Id<Variable>) {
        let variable = self.linker.ast.variables[id];
        self.list(variable.template);
        self.exprs(variable.init.into_iter().chain(variable.ty));
    }

    fn block(&mut self, block: BlockId) {
        self.scoped(|walk| walk.statements(block));
    }

    /// Leaves the block's declarations in scope.
    fn statements(&mut self, block: BlockId) {
        self.attributes(self.linker.ast.blocks[block].attributes);
        for position in self.linker.ast.blocks[block].stmts.ids() {
            let id = self.linker.ast.stmt_lists[position];
            match self.linker.ast.stmts[id].kind {
                StmtKind::Block(inner) if self.linker.modules[self.module].header.conditional_blocks.contains(&id) => {
                    self.scope.enter_conditional(inner, block);
                    self.statements(inner);
                    self.scope.leave_conditional();
                }
                _ => self.statement(id),
            }
        }
    }

    fn statement(&mut self, id: StmtId) {
        let statement = self.linker.ast.stmts[id];
        self.attributes(statement.attributes);
        match statement.kind {
            StmtKind::Block(block) => self.block(block),
            StmtKind::Variable(variable) => {
                self.variable(variable);
                self.scope.declare(self.linker.ast.variables[variable].name);
            }
            StmtKind::Assign { target, value, .. } => self.exprs([value, target]),
            StmtKind::Phony(expr)
            | StmtKind::Increment { target: expr, .. }
            | StmtKind::Call(expr)
            | StmtKind::BreakIf(expr)
            | StmtKind::ConstAssert(expr) => self.exprs([expr]),
            StmtKind::Return(value) => self.exprs(value),
            StmtKind::If { arms, otherwise } => {
                for id in arms.ids() {
                    let arm = self.linker.ast.if_arms[id];
                    self.exprs([arm.condition]);
                    self.block(arm.body);
                }
                otherwise.into_iter().for_each(|block| self.block(block));
            }
            StmtKind::Switch { selector, body_attributes, clauses } => {
                self.exprs([selector]);
                self.attributes(body_attributes);
                for id in clauses.ids() {
                    let clause = self.linker.ast.clauses[id];
                    self.list(clause.selectors);
                    self.block(clause.body);
                }
            }
            StmtKind::Loop { body, continuing } => self.scoped(|walk| {
                walk.statements(body);
                continuing.into_iter().for_each(|block| walk.block(block));
            }),
            StmtKind::For { init, condition, update, body } => self.scoped(|walk| {
                init.into_iter().chain(update).for_each(|part| walk.statement(part));
                walk.exprs(condition);
                walk.block(body);
            }),
            StmtKind::While { condition, body } => {
                self.exprs([condition]);
                self.block(body);
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Discard => {}
        }
    }

    fn list(&mut self, list: List<ExprId>) {
        self.unvisited.extend(self.linker.ast.expr_lists[list].iter().rev());
        self.exprs([]);
    }

    /// Takes them last first. Parts are visited in source order, so an error is shown at a name's first use.
    fn exprs(&mut self, roots: impl IntoIterator<Item = ExprId>) {
        self.unvisited.extend(roots);
        while let Some(id) = self.unvisited.pop() {
            let (ast, unvisited) = (&self.linker.ast, &mut self.unvisited);
            match ast.exprs[id].kind {
                ExprKind::Name(name) => self.value(id, name),
                ExprKind::Templated { name, args } => {
                    unvisited.extend(ast.expr_lists[args].iter().rev());
                    self.reference(id, name);
                }
                ExprKind::Call { callee, args } => {
                    unvisited.extend(ast.expr_lists[args].iter().rev());
                    match ast.exprs[callee].kind {
                        ExprKind::Name(name) => _ = self.reference(callee, name),
                        _ => unvisited.push(callee),
                    }
                }
                ExprKind::Binary { left, right, .. } | ExprKind::Index { base: left, index: right } => {
                    unvisited.extend([right, left]);
                }
                ExprKind::Unary { operand: inner, .. }
                | ExprKind::Member { base: inner, .. }
                | ExprKind::Parenthesized(inner) => unvisited.push(inner),
                ExprKind::Bool(_)
                | ExprKind::Int(..)
                | ExprKind::Float(..)
                | ExprKind::String(_)
                | ExprKind::Default
                | ExprKind::Error => {}
            }
        }
    }

    /// A name that is not called, so it could be a local of a conditional block that has ended.
    fn value(&mut self, id: ExprId, name: Symbol) {
        let is_declared = self.reference(id, name);
        let Some(declared_at) = self.scope.lingering(name) else { return };
        if !is_declared {
            return self.scope.extend_scope_of(name);
        }
        let message =
            format!("{} here is not the local of the `@if` block above", quote(self.linker.ast.names.text(name)));
        let warning = Diagnostic::error(codes::AMBIGUOUS_SCOPE, self.linker.ast.exprs[id].span, message)
            .severity(Severity::Warning)
            .label(declared_at, "its scope ends with its block, but some WESL tools extend it");
        self.linker.report(warning.help("rename one of the two"));
    }

    /// Whether the program declares the name.
    fn reference(&mut self, id: ExprId, name: Symbol) -> bool {
        if self.scope.has(name) {
            return true;
        }
        let meaning = self.linker.meaning(self.module, name, self.linker.ast.exprs[id].span);
        if let Ok(Some(item)) = meaning
            && let Some(linked) = self.linker.add_item(item, None)
            && let ExprKind::Name(name) | ExprKind::Templated { name, .. } = &mut self.linker.ast.exprs[id].kind
        {
            *name = linked;
        }
        !matches!(meaning, Ok(None))
    }
}
