//! Blocks, assignments and the other statements that run straight through.

use shc_base::{Diagnostic, Span};
use shc_frontend::ast::{BinaryOp, Block, BlockId, ExprId, ExprKind, StmtId, StmtKind};
use shc_types::{AddressSpace, Op, Stage, Traits};

use super::expressions::binary_op;
use super::scope::{Enclosing, Entity};
use super::{Checked, Checker, Reference, Reported, Typed};
use crate::codes;
use crate::program::{Behavior, NodeId, NodeKind, Scope};

/// A lexical scope that is being checked.
#[must_use]
pub(super) struct OpenScope {
    enclosing: Enclosing,
    first: NodeId,
}

impl Checker<'_> {
    pub(super) fn open_scope(&mut self) -> OpenScope {
        OpenScope { enclosing: self.scopes.enter(), first: self.program.nodes.next_id() }
    }

    pub(super) fn close_scope(&mut self, scope: OpenScope, span: Span) {
        if self.scopes.leave(scope.enclosing) {
            self.program.scopes.add(Scope { nodes: self.program.nodes.since(scope.first), span });
        }
    }

    pub(super) fn block(&mut self, id: BlockId) -> Behavior {
        let block = &self.ast.blocks[id];
        let scope = self.open_scope();
        let behavior = self.statements(block);
        self.close_scope(scope, block.span);
        behavior
    }

    /// Checks a block's statements in the current scope.
    pub(super) fn statements(&mut self, block: &Block) -> Behavior {
        self.statement_attributes(block.attributes, block.span);
        let (mut behavior, mut dead) = (Behavior::NEXT, None);
        for &id in &self.ast.stmt_lists[block.stmts] {
            if self.has_given_up() {
                break;
            }
            if !behavior.contains(Behavior::NEXT) && dead.is_none() {
                dead =
                    Some(self.emit_effect(NodeKind::Unreachable { until: self.program.nodes.next_id() }, block.span));
            }
            let next = self.statement(id);
            if dead.is_none() {
                behavior = (behavior - Behavior::NEXT) | next;
            }
        }
        if let Some(marker) = dead {
            self.program.nodes[marker].kind = NodeKind::Unreachable { until: self.program.nodes.next_id() };
        }
        behavior
    }

    pub(super) fn statement(&mut self, id: StmtId) -> Behavior {
        let statement = &self.ast.stmts[id];
        let span = statement.span;
        self.statement_attributes(statement.attributes, span);
        match statement.kind {
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { arms, otherwise } => self.if_statement(arms, otherwise),
            StmtKind::Switch { selector, body_attributes, clauses } => {
                self.switch(selector, body_attributes, clauses, span)
            }
            StmtKind::Loop { body, continuing } => self.loop_statement(body, continuing, span),
            StmtKind::For { init, condition, update, body } => self.for_statement(init, condition, update, body, span),
            StmtKind::While { condition, body } => self.for_statement(None, Some(condition), None, body, span),
            StmtKind::Break => self.break_statement(span),
            StmtKind::BreakIf(condition) => self.break_if(condition),
            StmtKind::Continue => self.continue_statement(span),
            StmtKind::Return(value) => self.return_statement(value, span),
            ref simple => {
                // Whether or not it has an error, it is taken to run straight through.
                let _ = self.simple_statement(simple, span);
                Behavior::NEXT
            }
        }
    }

    #[inline(never)]
    fn simple_statement(&mut self, kind: &StmtKind, span: Span) -> Checked<()> {
        match *kind {
            StmtKind::Variable(variable) => self.local_variable(&self.ast.variables[variable]),
            StmtKind::Assign { target, op, value } => self.assign(target, op, value, span)?,
            StmtKind::Increment { target, op } => self.increment(target, op, span)?,
            StmtKind::Phony(value) => _ = self.value(value)?,
            StmtKind::ConstAssert(condition) => self.assertion(condition)?,
            StmtKind::Call(call) => {
                if let ExprKind::Call { callee, args } = self.ast.exprs[call].kind {
                    self.call_statement(callee, args, self.span(call))?;
                }
            }
            StmtKind::Discard => {
                self.body.forbid(&[Stage::Vertex, Stage::Compute]);
                self.emit_effect(NodeKind::Discard, span);
            }
            _ => unreachable!("`statement` takes the control flow"),
        }
        Ok(())
    }

    fn assign(&mut self, target: ExprId, op: Option<BinaryOp>, value: ExprId, span: Span) -> Checked<()> {
        let target = self.assignable(target).map_err(|_| self.salvage(&[value]))?;
        let value = match op {
            Some(op) => self.binary(op, target, value, span)?,
            None => self.value(value)?,
        };
        self.store_to(target, value, span)
    }

    fn increment(&mut self, target: ExprId, op: BinaryOp, span: Span) -> Checked<()> {
        let target = self.assignable(target)?;
        self.require_integer(target).inspect_err(|_| {
            self.amend(|error| error.help("`++` and `--` are only for integers; write `+= 1` or `-= 1`"));
        })?;
        let one = target.ty.component().map(|scalar| self.store.scalar(scalar, 1)).ok_or(Reported)?;
        let args = [self.load(target)?, Typed::constant(one, target.ty, span)];
        let value = self.operate(binary_op(op).unwrap_or(Op::Add), &args, target.ty, span)?;
        self.store_to(target, value, span)
    }

    #[inline]
    fn store_to(&mut self, target: Typed, value: Typed, span: Span) -> Checked<()> {
        let mut value = self.convert(value, target.ty)?;
        if let Some(components) = target.swizzled() {
            value = self.scatter(target, components, value)?;
        }
        self.emit_effect(NodeKind::Store { pointer: target.node(), value: value.operand }, span);
        Ok(())
    }

    #[inline]
    fn assignable(&mut self, id: ExprId) -> Checked<Typed> {
        let target = self.expression(id)?;
        if target.reference.is_some_and(Reference::is_writable) && self.store.is(target.ty, Traits::CONSTRUCTIBLE) {
            Ok(target)
        } else {
            Err(self.cannot_assign(id, target))
        }
    }

    #[cold]
    fn cannot_assign(&mut self, id: ExprId, target: Typed) -> Reported {
        let (what, help) = match target.reference.or_else(|| self.swizzled_memory(target)) {
            Some(reference) if reference.is_writable() && self.store.is(target.ty, Traits::HAS_ATOMIC) => {
                (self.spell(target.ty), "write an atomic with `atomicStore(&.., value)`")
            }
            Some(reference) if reference.is_writable() => (self.spell(target.ty), "assign to its elements one by one"),
            Some(Reference { space: AddressSpace::Storage, .. }) => {
                ("read-only storage".into(), "declare the variable as `var<storage, read_write>`")
            }
            Some(Reference { space, .. }) => {
                (format!("the read-only `{space}` address space"), "copy it to a local `var` first")
            }
            None if self.store.pointee(target.ty).is_some() => ("a pointer".into(), "write through it with `*`"),

            None => return self.report(self.immutable(id)),
        };
        self.report(
            Diagnostic::error(codes::INVALID_ACCESS, target.span, format!("cannot assign to {what}")).help(help),
        )
    }

    /// The error for assigning to a value, which names the declaration that it is, or is a part of.
    #[cold]
    fn immutable(&self, target: ExprId) -> Diagnostic {
        let error = |message: String| Diagnostic::error(codes::INVALID_ACCESS, self.span(target), message);
        let of_value = || error("cannot assign to a value".into()).help("only a `var`, or a part of one, can change");
        let mut root = target;
        let symbol = loop {
            root = match self.ast.exprs[root].kind {
                ExprKind::Name(symbol) => break symbol,
                ExprKind::Member { base, .. } | ExprKind::Index { base, .. } | ExprKind::Parenthesized(base) => base,
                _ => return of_value(),
            };
        };
        let entity = self.scopes.meanings[symbol.index()];
        let local = if let Entity::Local(index) = entity { Some(self.scopes.locals[index as usize]) } else { None };
        let node = local.and_then(|local| local.value.ok()?.operand.as_node()).map(|node| self.program.nodes[node]);
        let is_pointer = node.is_some_and(|node| self.store.pointee(node.ty).is_some());
        let (what, help) = match (entity, node.map(|node| node.kind)) {
            (Entity::Const(_), _) => ("a `const`", "declare it with `var<private>`"),
            (Entity::Override(_), _) => ("an `override`", "copy it to a `var` first"),
            (Entity::Local(_), None) => ("a `const`", "declare it with `var`"),
            (_, Some(NodeKind::Param { .. })) if !is_pointer => (
                "a parameter",
                "copy it to a `var` first, or take a `ptr<function, ..>` to change the caller's variable",
            ),
            (_, Some(NodeKind::Let { .. })) if !is_pointer => ("a `let`", "declare it with `var`"),
            _ => return of_value(),
        };
        let error = error(format!("cannot assign to {}, which is {what}", self.name(symbol))).help(help);
        local.into_iter().fold(error, |error, local| error.label(local.name.span, "declared here"))
    }
}
