//! Blocks, and the statements that run straight through.

use shc_base::Span;
use shc_base::arena::List;
use shc_frontend::ast::{Attribute, Block, BlockId, ExprKind, StmtId, StmtKind};
use shc_types::Type;

use super::FunctionChecker;
use crate::builtins;
use crate::check::report::Checked;
use crate::check::scope::Enclosing;
use crate::check::typer::attributes::Kind;
use crate::program::{Behavior, NodeId, NodeKind, Scope};

/// A lexical scope that is being checked.
#[must_use]
pub struct OpenScope {
    enclosing: Enclosing,
    first: NodeId,
}

impl FunctionChecker<'_, '_> {
    pub fn open_scope(&mut self) -> OpenScope {
        OpenScope { enclosing: self.typer.scopes.enter(), first: self.typer.program.nodes.next_id() }
    }

    pub fn close_scope(&mut self, scope: OpenScope, span: Span) {
        if self.typer.scopes.leave(scope.enclosing) {
            self.typer.program.scopes.add(Scope { nodes: self.typer.program.nodes.since(scope.first), span });
        }
    }

    pub fn block(&mut self, id: BlockId) -> Behavior {
        let block = &self.typer.ast.blocks[id];
        let scope = self.open_scope();
        let behavior = self.statements(block);
        self.close_scope(scope, block.span);
        behavior
    }

    /// Checks a block's statements in the current scope.
    pub fn statements(&mut self, block: &Block) -> Behavior {
        self.statement_attributes(block.attributes, block.span);
        let (mut behavior, mut dead) = (Behavior::NEXT, None);
        for &id in &self.typer.ast.stmt_lists[block.stmts] {
            if self.typer.report.has_given_up() {
                break;
            }
            if !behavior.contains(Behavior::NEXT) && dead.is_none() {
                dead = Some(
                    self.typer
                        .emit_effect(NodeKind::Unreachable { until: self.typer.program.nodes.next_id() }, block.span),
                );
            }
            let next = self.statement(id);
            if dead.is_none() {
                behavior = (behavior - Behavior::NEXT) | next;
            }
        }
        if let Some(marker) = dead {
            self.typer.program.nodes[marker].kind = NodeKind::Unreachable { until: self.typer.program.nodes.next_id() };
        }
        behavior
    }

    pub fn statement(&mut self, id: StmtId) -> Behavior {
        let statement = &self.typer.ast.stmts[id];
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

    /// Checks the attributes of a statement or block, which may only be filters over `range`.
    #[inline]
    pub fn statement_attributes(&mut self, list: List<Attribute>, range: Span) {
        if !list.is_empty() && self.typer.attributes(list, &[Kind::Diagnostic], "a statement").is_ok() {
            self.typer.range_filters(list, Some(self.id), range);
        }
    }

    #[inline(never)]
    fn simple_statement(&mut self, kind: &StmtKind, span: Span) -> Checked<()> {
        match *kind {
            StmtKind::Variable(variable) => self.local_variable(&self.typer.ast.variables[variable]),
            StmtKind::Assign { target, op, value } => self.assign(target, op, value, span)?,
            StmtKind::Increment { target, op } => self.increment(target, op, span)?,
            StmtKind::Phony(value) => {
                let value = self.typer.expression(value)?;
                // A binding array cannot be read whole, but naming it makes the entry point use it.
                if !matches!(self.typer.store.ty(value.ty), Type::BindingArray { .. }) {
                    self.typer.load(value)?;
                }
            }
            StmtKind::ConstAssert(condition) => self.typer.assertion(condition)?,
            StmtKind::Call(call) => {
                if let ExprKind::Call { callee, args } = self.typer.ast.exprs[call].kind {
                    self.typer.call_statement(callee, args, self.typer.span(call))?;
                }
            }
            StmtKind::Discard => {
                self.typer.restrict(builtins::DISCARD_STAGES);
                self.typer.emit_effect(NodeKind::Discard, span);
            }
            _ => unreachable!("`statement` takes the control flow"),
        }
        Ok(())
    }
}
