//! One walk over a file's own tree, which notes each declaration and each mention of a name.

use rustc_hash::FxHashMap;
use shc_base::arena::{Id, List};
use shc_base::{Span, Symbol};
use shc_frontend::ast::*;

use super::scopes::{Presence, Scopes};
use super::{DeclaredId, Index, Name, Role, Usage};
use crate::Kind;
use crate::tokens::Tokens;

pub(super) fn walk(index: &mut Index, ast: &Ast, tokens: Tokens<'_>) {
    let mut walker =
        Walker { index, ast, tokens, scopes: Scopes::default(), parent: None, members: FxHashMap::default() };
    for directive in &ast.directives {
        match *directive {
            Directive::Enable(name) | Directive::Requires(name) => walker.add(name.span, Role::Word),
            Directive::Diagnostic { args, .. } => walker.words(args),
        }
    }
    ast.declarations.iter().for_each(|declaration| walker.declaration(declaration));
}

struct Walker<'a> {
    index: &'a mut Index,
    ast: &'a Ast,
    tokens: Tokens<'a>,
    scopes: Scopes,
    /// The function or structure that is being walked.
    parent: Option<DeclaredId>,
    /// The first member of each name, by its structure's name.
    members: FxHashMap<(Symbol, Symbol), DeclaredId>,
}

impl Walker<'_> {
    fn add(&mut self, span: Span, role: Role) {
        self.index.names.push(Name { span, role });
    }

    /// Declares `name`, and walks the type that is written for it.
    fn declare(&mut self, name: Ident, kind: Kind, span: Span, ty: Option<ExprId>) -> DeclaredId {
        let id = self.index.declare(self.tokens, name.span, kind, span);
        let declared = &mut self.index.declared[id];
        (declared.parent, declared.ty) = (self.parent, ty);
        declared.head_end = ty.map_or(name.span.end, |ty| self.ast.exprs[ty].span.end);
        self.expressions(ty);
        id
    }

    fn declaration(&mut self, declaration: &Declaration) {
        let (span, name) = (declaration.span, self.ast.declared_name(declaration));
        self.attributes(declaration.attributes);
        let id = match declaration.kind {
            DeclarationKind::Variable(variable) => self.variable(variable, span),
            DeclarationKind::Alias { name, ty } => self.declare(name, Kind::Alias, span, Some(ty)),
            DeclarationKind::Struct { name, members } => self.structure(name, members, span),
            DeclarationKind::Function(function) => self.function(function, span),
            DeclarationKind::ConstAssert(condition) => return self.expressions([condition]),
        };
        self.parent = None;
        self.index.declared[id].attributes = declaration.attributes;
        name.into_iter().for_each(|name| self.index.bind(self.ast.names.text(name.symbol), id));
    }

    fn variable(&mut self, variable: Id<Variable>, span: Span) -> DeclaredId {
        let Variable { kind, name, template, ty, init } = self.ast.variables[variable];
        self.expressions(self.ast.expr_lists[template].iter().copied().chain(init));
        let kind = match kind {
            VariableKind::Const => Kind::Const,
            VariableKind::Override => Kind::Override,
            VariableKind::Let => Kind::Let,
            VariableKind::Var => Kind::Var,
        };
        let id = self.declare(name, kind, span, ty);
        self.index.declared[id].init = init;
        id
    }

    fn field(&mut self, Field { attributes, name, ty }: Field, kind: Kind) -> DeclaredId {
        self.attributes(attributes);
        let id = self.declare(name, kind, name.span.to(self.ast.exprs[ty].span), Some(ty));
        self.index.declared[id].attributes = attributes;
        id
    }

    fn structure(&mut self, name: Ident, members: List<Field>, span: Span) -> DeclaredId {
        let id = self.declare(name, Kind::Struct, span, None);
        self.parent = Some(id);
        for &member in &self.ast.fields[members] {
            let declared = self.field(member, Kind::Member);
            let first = *self.members.entry((name.symbol, member.name.symbol)).or_insert(declared);
            self.index.unite(first, declared);
        }
        id
    }

    fn function(&mut self, function: Function, span: Span) -> DeclaredId {
        self.attributes(function.result_attributes);
        let (id, body) =
            (self.declare(function.name, Kind::Function, span, function.result), self.ast.blocks[function.body]);
        self.index.declared[id].head_end = body.span.start;
        self.parent = Some(id);
        // No parameter is in scope in the type of another.
        let params = &self.ast.fields[function.params];
        let declared = Vec::from_iter(params.iter().map(|&param| self.field(param, Kind::Parameter)));
        self.attributes(body.attributes);
        self.scoped(body.span.end, |walker| {
            for (param, id) in params.iter().zip(declared) {
                let first = walker.tokens.from(walker.index.declared[id].whole.start);
                let mut modifiers = first..walker.tokens.from(param.name.span.start);
                let has_condition = modifiers.any(|at| matches!(walker.tokens.text(at), "if" | "elif" | "else"));
                walker.add_local(param.name.symbol, id, has_condition, body.span.start);
            }
            walker.statements(body.stmts);
        });
        id
    }

    fn add_local(&mut self, symbol: Symbol, id: DeclaredId, has_condition: bool, visible_from: u32) {
        self.index.declared[id].scope.start = visible_from;
        let presence = if has_condition { Presence::Sometimes } else { Presence::Always };
        if let Some(sibling) = self.scopes.declare(symbol, id, presence) {
            self.index.unite(sibling, id);
        }
    }

    /// Walks a scope that ends at `end`.
    fn scoped(&mut self, end: u32, walk: impl FnOnce(&mut Self)) {
        let outer = self.scopes.enter();
        walk(self);
        self.scopes.innermost().for_each(|id| self.index.declared[id].scope.end = end);
        self.scopes.leave(outer);
    }

    fn block(&mut self, id: BlockId) {
        let block = self.ast.blocks[id];
        self.attributes(block.attributes);
        self.scoped(block.span.end, |walker| walker.statements(block.stmts));
    }

    fn statements(&mut self, list: List<StmtId>) {
        self.ast.stmt_lists[list].iter().for_each(|&id| self.statement(id));
    }

    fn statement(&mut self, id: StmtId) {
        let (ast, Stmt { attributes, kind, span }) = (self.ast, self.ast.stmts[id]);
        self.attributes(attributes);
        match kind {
            StmtKind::Block(block) if self.index.has_condition(span) => {
                self.attributes(ast.blocks[block].attributes);
                let outer = self.scopes.enter();
                self.statements(ast.blocks[block].stmts);
                self.scopes.leave_conditional_block(outer);
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::Variable(variable) => {
                let id = self.variable(variable, span);
                self.add_local(ast.variables[variable].name.symbol, id, self.index.has_condition(span), span.end);
            }
            StmtKind::Assign { target, op, value } => {
                self.expression(target, if op.is_none() { Usage::Write } else { Usage::Update });
                self.expressions([value]);
            }
            StmtKind::Increment { target, .. } => self.expression(target, Usage::Update),
            StmtKind::Phony(value)
            | StmtKind::Call(value)
            | StmtKind::BreakIf(value)
            | StmtKind::ConstAssert(value) => {
                self.expressions([value]);
            }
            StmtKind::Return(value) => self.expressions(value),
            StmtKind::If { arms, otherwise } => {
                self.expressions(ast.if_arms[arms].iter().map(|arm| arm.condition));
                ast.if_arms[arms].iter().map(|arm| arm.body).chain(otherwise).for_each(|block| self.block(block));
            }
            StmtKind::Switch { selector, body_attributes, clauses } => {
                self.expressions([selector]);
                self.attributes(body_attributes);
                for clause in &ast.clauses[clauses] {
                    self.expressions(ast.expr_lists[clause.selectors].iter().copied());
                    self.block(clause.body);
                }
            }
            StmtKind::Loop { body, continuing } => self.scoped(span.end, |walker| {
                walker.attributes(ast.blocks[body].attributes);
                walker.statements(ast.blocks[body].stmts);
                continuing.into_iter().for_each(|block| walker.block(block));
            }),
            StmtKind::For { init, condition, update, body } => self.scoped(span.end, |walker| {
                init.into_iter().chain(update).for_each(|part| walker.statement(part));
                walker.expressions(condition);
                walker.block(body);
            }),
            StmtKind::While { condition, body } => {
                self.expressions([condition]);
                self.block(body);
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Discard => {}
        }
    }

    fn attributes(&mut self, list: List<Attribute>) {
        for attribute in &self.ast.attributes[list] {
            if let Some(name) = self.tokens.get(self.tokens.from(attribute.span.start) + 1) {
                self.add(name.span, Role::Attribute);
            }
            let args = attribute.args.unwrap_or_default();
            if takes_enumerants(self.ast.names.text(attribute.name)) {
                self.words(args);
            } else {
                self.expressions(self.ast.expr_lists[args].iter().copied());
            }
        }
    }

    fn words(&mut self, args: List<ExprId>) {
        let tokens = self.tokens;
        for at in self.ast.expr_lists[args].iter().flat_map(|&arg| tokens.within(self.ast.exprs[arg].span)) {
            if tokens[at].kind == shc_frontend::tokens::Kind::Name {
                self.add(tokens[at].span, Role::Word);
            }
        }
    }

    fn expressions(&mut self, ids: impl IntoIterator<Item = ExprId>) {
        ids.into_iter().for_each(|id| self.expression(id, Usage::Read));
    }

    /// `usage` is what happens to the variable at the expression's root. Chains of operators and of accesses can be
    /// very long, so those are followed in a loop.
    fn expression(&mut self, mut id: ExprId, mut usage: Usage) {
        let ast = self.ast;
        let of_part = |usage| if usage == Usage::Write { Usage::Update } else { usage };
        loop {
            let Expr { kind, span } = ast.exprs[id];
            (id, usage) = match kind {
                ExprKind::Name(name) => return self.mention(name, span, Some(usage)),
                ExprKind::Templated { name, args } => {
                    self.mention(name, span, None);
                    return self.expressions(ast.expr_lists[args].iter().copied());
                }
                ExprKind::Call { callee, args } => {
                    match ast.exprs[callee].kind {
                        ExprKind::Name(name) => self.mention(name, ast.exprs[callee].span, None),
                        _ => self.expressions([callee]),
                    }
                    return self.expressions(ast.expr_lists[args].iter().copied());
                }
                ExprKind::Unary { op: UnaryOp::AddressOf, operand } => (operand, Usage::Borrow),
                ExprKind::Unary { operand, .. } => (operand, Usage::Read),
                ExprKind::Binary { left, right, .. } => {
                    self.expressions([right]);
                    (left, Usage::Read)
                }
                ExprKind::Index { base, index } => {
                    self.expressions([index]);
                    let is_dynamic = usage == Usage::Read && !matches!(ast.exprs[index].kind, ExprKind::Int(..));
                    (base, if is_dynamic { Usage::Index } else { of_part(usage) })
                }
                ExprKind::Member { base, .. } => {
                    if let Some(name) = self.tokens.within(span).next_back() {
                        self.add(self.tokens[name].span, Role::Member(base));
                    }
                    (base, of_part(usage))
                }
                ExprKind::Parenthesized(inner) => (inner, usage),
                ExprKind::Bool(_) | ExprKind::Int(..) | ExprKind::Float(..) | ExprKind::String(_) => return,
                ExprKind::Default | ExprKind::Error => return,
            };
        }
    }

    /// A name or a path at the start of `span`. A function or a type generator has no `usage`.
    fn mention(&mut self, symbol: Symbol, span: Span, usage: Option<Usage>) {
        let (text, first) = (self.ast.names.text(symbol), self.tokens.from(span.start));
        if text.contains(':') {
            let ends = text.match_indices("::").map(|(end, _)| end).chain([text.len()]);
            for (end, token) in ends.zip(self.tokens.list[first..].iter().step_by(2)) {
                let role = Role::Segment { path: text[..end].to_owned(), is_last: end == text.len(), in_import: false };
                self.add(token.span, role);
            }
            return;
        }
        let (locals, is_certain) = self.scopes.find(symbol);
        let role = match locals.first() {
            Some(&id) if is_certain || usage.is_some() => {
                locals.iter().for_each(|&other| self.index.unite(id, other));
                Role::Local { id, usage: usage.unwrap_or(Usage::Read), is_certain }
            }
            Some(_) | None => Role::Global,
        };
        self.add(Span::new(span.start, span.end.min(span.start + text.len() as u32)), role);
    }
}
