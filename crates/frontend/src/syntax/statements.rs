//! Actions that build statements.

use shc_base::arena::{Id, List};
use shc_base::{Diagnostic, Span};

use super::builder::{At, Builder, Siblings};
use super::conditions::ConditionId;
use super::expressions::Operand;
use crate::ast::{
    Attribute, Block, BlockId, Clause, ExprId, ExprKind, IfArm, Stmt, StmtId, StmtKind, UnaryOp, Variable, VariableKind,
};
use crate::tokens::Kind;
use crate::{codes, limits};

impl Builder<'_> {
    #[inline]
    fn statement(&mut self, kind: StmtKind, span: Span) -> StmtId {
        self.ast.stmts.add(Stmt { attributes: List::EMPTY, kind, span })
    }

    #[inline]
    fn through_block(&mut self, keyword: At, last: BlockId, kind: StmtKind) -> StmtId {
        self.statement(kind, self.span(keyword).to(self.ast.blocks[last].span))
    }

    #[inline]
    pub fn no_statements(&self) -> Siblings {
        Siblings::starting_at(self.pending.stmts.len())
    }

    #[inline]
    pub fn append(&mut self, siblings: Siblings, statement: StmtId) -> Siblings {
        self.pending.stmts.push(statement);
        Siblings { chain: None, ..siblings }
    }

    pub fn append_attributed(&mut self, mut siblings: Siblings, attributes: List<Attribute>, id: StmtId) -> Siblings {
        let (attributes, condition) = self.take_condition(&mut siblings.chain, attributes, self.ast.stmts[id].span);
        let is_continuing = self.pending.unclaimed.last() == Some(&id);
        match self.ast.stmts[id].kind {
            StmtKind::Block(block) if !is_continuing => self.ast.blocks[block].attributes = attributes,
            StmtKind::If { .. }
            | StmtKind::Switch { .. }
            | StmtKind::Loop { .. }
            | StmtKind::For { .. }
            | StmtKind::While { .. } => self.ast.stmts[id].attributes = attributes,
            StmtKind::Block(_)
            | StmtKind::Variable(_)
            | StmtKind::Assign { .. }
            | StmtKind::Phony(_)
            | StmtKind::Increment { .. }
            | StmtKind::Call(_)
            | StmtKind::Break
            | StmtKind::BreakIf(_)
            | StmtKind::Continue
            | StmtKind::Return(_)
            | StmtKind::Discard
            | StmtKind::ConstAssert(_) => self.forbid_attributes_under(condition, attributes, "this statement"),
        }
        if condition.is_some() {
            self.header().statement_conditions.set(id, condition);
            let previous = self.pending.stmts[siblings.first as usize..].last().copied();
            [Some(id), previous].into_iter().for_each(|statement| self.leave_to_linker(statement));
        }
        self.pending.stmts.push(id);
        siblings
    }

    /// Whether a `continuing` or `break if` comes last depends on the flags if it or the next statement has a condition.
    fn leave_to_linker(&mut self, statement: Option<StmtId>) {
        if let Some(id) = self.pending.unclaimed.pop_if(|unclaimed| Some(*unclaimed) == statement)
            && let StmtKind::Block(_) = self.ast.stmts[id].kind
        {
            self.header().conditional_continuings.insert(id);
        }
    }

    fn forbid_attributes_under(&mut self, condition: Option<ConditionId>, attributes: List<Attribute>, place: &str) {
        self.check_under(condition, |this| this.forbid_attributes(attributes, place));
    }

    /// Stands for a statement whose error has been reported.
    fn error_statement(&mut self, span: Span) -> StmtId {
        let error = self.error_expr(span);
        self.statement(StmtKind::Phony(error), span)
    }

    pub fn block(&mut self, attributes: List<Attribute>, (open, siblings): (At, Siblings), close: At) -> BlockId {
        let stmts = self.ast.stmt_lists.add_all(self.pending.stmts.drain(siblings.first as usize..));
        self.ast.blocks.add(Block { attributes, stmts, span: self.span(open).to(self.span(close)) })
    }

    pub fn compound(&mut self, statements: (At, Siblings), close: At) -> StmtId {
        let block = self.block(List::EMPTY, statements, close);
        self.through_block(statements.0, block, StmtKind::Block(block))
    }

    pub fn keyword_statement(&mut self, keyword: At, kind: StmtKind) -> StmtId {
        self.statement(kind, self.span(keyword))
    }

    pub fn with_value(&mut self, first: At, value: Operand, kind: StmtKind) -> StmtId {
        self.statement(kind, self.span(first).to(self.expr_span(value.id)))
    }

    pub fn local_variable(&mut self, (keyword, id): (At, Id<Variable>)) -> StmtId {
        if self.ast.variables[id].kind == VariableKind::Override {
            self.error(codes::MISPLACED, self.span(keyword), "`override` is only allowed at module scope");
            let init = Some(self.error_expr(self.variable_span(keyword, id)));
            self.ast.variables[id] = Variable { kind: VariableKind::Let, init, ..self.ast.variables[id] };
        }
        self.statement(StmtKind::Variable(id), self.variable_span(keyword, id))
    }

    pub fn assignment(&mut self, target: Operand, operator: At, value: Operand) -> StmtId {
        let target = self.target(target.id);
        let op = if let Kind::CompoundAssign(op) = self.token(operator).kind { Some(op) } else { None };
        let span = self.expr_span(target).to(self.expr_span(value.id));
        self.statement(StmtKind::Assign { target, op, value: value.id }, span)
    }

    pub fn phony(&mut self, underscore: At, value: Operand) -> StmtId {
        self.with_value(underscore, value, StmtKind::Phony(value.id))
    }

    pub fn increment(&mut self, target: Operand, operator: At) -> StmtId {
        let target = self.target(target.id);
        let Kind::Increment(op) = self.token(operator).kind else { unreachable!() };
        self.statement(StmtKind::Increment { target, op }, self.expr_span(target).to(self.span(operator)))
    }

    /// Holds `target` to the specification's `lhs_expression`.
    #[inline]
    fn target(&mut self, target: ExprId) -> ExprId {
        let mut part = target;
        loop {
            part = match self.ast.exprs[part].kind {
                ExprKind::Name(_) | ExprKind::Call { .. } => return target,
                ExprKind::Member { base, .. } | ExprKind::Index { base, .. } | ExprKind::Parenthesized(base) => base,
                ExprKind::Unary { op: UnaryOp::Deref | UnaryOp::AddressOf, operand } => operand,
                _ => {
                    self.error(codes::SYNTAX, self.expr_span(target), "this expression cannot be assigned to");
                    return self.error_expr(self.expr_span(target));
                }
            }
        }
    }

    pub fn call_statement(&mut self, call: Operand) -> StmtId {
        let expr = self.ast.exprs[call.id];
        if !matches!(expr.kind, ExprKind::Call { callee, .. } if self.expr_span(callee).start == expr.span.start) {
            self.file.report(if self.source.slice(expr.span) == "fallthrough" {
                Diagnostic::error(codes::FOREIGN_SYNTAX, expr.span, "WGSL has no `fallthrough`")
                    .help("give one clause several values, as in `case 1, 2`")
            } else {
                Diagnostic::error(codes::SYNTAX, expr.span, "expected a statement, found an expression")
                    .help("to evaluate it and drop the value, write `_ = ` before it")
            });
            return self.error_statement(expr.span);
        }
        self.statement(StmtKind::Call(call.id), expr.span)
    }

    /// Gives the arm's place among the pending ones.
    pub fn arm(&mut self, condition: Operand, body: BlockId) -> u32 {
        self.pending.arms.push(IfArm { condition: condition.id, body });
        self.pending.arms.len() as u32 - 1
    }

    pub fn if_statement(&mut self, (keyword, first): (At, u32), otherwise: Option<BlockId>) -> StmtId {
        let arms = self.ast.if_arms.add_all(self.pending.arms.drain(first as usize..));
        let last = arms.len() - 1;
        self.check_limit(last, limits::ELSE_IF_ARMS, self.span(keyword), "the number of `else if` arms");
        let last = otherwise.unwrap_or(self.ast.if_arms[arms.at(last)].body);
        self.through_block(keyword, last, StmtKind::If { arms, otherwise })
    }

    pub fn no_clauses(&self) -> Siblings {
        Siblings::starting_at(self.pending.clauses.len())
    }

    pub fn default_label(&mut self, keyword: At) -> List<ExprId> {
        let selector = self.default_selector(keyword);
        self.ast.expr_lists.add_all([selector.id])
    }

    pub fn clause(
        &mut self,
        mut siblings: Siblings,
        attributes: Option<List<Attribute>>,
        selectors: List<ExprId>,
        body: BlockId,
    ) -> Siblings {
        let (attributes, condition) =
            self.take_condition(&mut siblings.chain, attributes.unwrap_or_default(), self.ast.blocks[body].span);
        self.forbid_attributes_under(condition, attributes, "a `switch` clause");
        if condition.is_some() {
            self.header().clause_conditions.set(body, condition);
        }
        self.pending.clauses.push(Clause { selectors, body });
        siblings
    }

    pub fn switch(
        &mut self,
        keyword: At,
        selector: Operand,
        attributes: Option<List<Attribute>>,
        siblings: Siblings,
        close: At,
    ) -> StmtId {
        let clauses = self.ast.clauses.add_all(self.pending.clauses.drain(siblings.first as usize..));
        if self.token(close - 1).kind == Kind::OpenBrace && !self.file.recovering {
            self.error(codes::SYNTAX, self.span(close), "expected `case` or `default`, found `}`");
        }
        let cases = self.ast.clauses[clauses].iter().map(|clause| clause.selectors.len()).sum();
        self.check_limit(cases, limits::CASES, self.span(keyword), "the number of cases in this `switch`");
        let kind = StmtKind::Switch { selector: selector.id, body_attributes: attributes.unwrap_or_default(), clauses };
        self.statement(kind, self.span(keyword).to(self.span(close)))
    }

    pub fn while_statement(&mut self, keyword: At, condition: Operand, body: BlockId) -> StmtId {
        self.through_block(keyword, body, StmtKind::While { condition: condition.id, body })
    }

    pub fn for_part(&mut self, attributes: Option<List<Attribute>>, statement: StmtId) -> Option<StmtId> {
        let (attributes, condition) =
            self.take_condition(&mut None, attributes.unwrap_or_default(), self.ast.stmts[statement].span);
        self.forbid_attributes_under(condition, attributes, "this statement");
        if condition.is_some() {
            self.header().statement_conditions.set(statement, condition);
        }
        Some(statement)
    }

    pub fn for_statement(
        &mut self,
        keyword: At,
        init: Option<StmtId>,
        condition: Option<Operand>,
        mut update: Option<StmtId>,
        body: BlockId,
    ) -> StmtId {
        if let Some(Stmt { kind: StmtKind::Variable(_), span, .. }) = update.map(|id| self.ast.stmts[id]) {
            let removable = update.zip(self.file.wesl.as_ref());
            let condition = removable.and_then(|(id, wesl)| wesl.header.statement_conditions.find(id));
            let message = "the update part of a `for` header cannot be a declaration";
            self.check_under(condition, |this| this.error(codes::MISPLACED, span, message));
            update = condition.is_none().then(|| self.error_statement(span));
        }
        let condition = condition.map(|condition| condition.id);
        self.through_block(keyword, body, StmtKind::For { init, condition, update, body })
    }

    pub fn loop_statement(&mut self, keyword: At, body: BlockId) -> StmtId {
        let mut continuing = None;
        if let Some(StmtKind::Block(block)) = self.claim_last(body, |kind| matches!(kind, StmtKind::Block(_))) {
            let stmts = &mut self.ast.blocks[body].stmts;
            *stmts = List::new(stmts.range().start..stmts.range().end - 1);
            continuing = Some(block);
        }
        self.through_block(keyword, body, StmtKind::Loop { body, continuing })
    }

    /// It passes for a compound statement until its loop claims it.
    pub fn continuing(&mut self, keyword: At, body: BlockId) -> StmtId {
        self.claim_last(body, |kind| matches!(kind, StmtKind::BreakIf(_)));
        let id = self.through_block(keyword, body, StmtKind::Block(body));
        self.await_claim(id, self.ast.blocks[body].span.end)
    }

    pub fn break_if(&mut self, keyword: At, condition: Operand, semicolon: At) -> StmtId {
        let id = self.with_value(keyword, condition, StmtKind::BreakIf(condition.id));
        self.await_claim(id, self.span(semicolon).end)
    }

    fn await_claim(&mut self, id: StmtId, end: u32) -> StmtId {
        // An empty statement leaves no trace in the block, but it still comes last.
        let next = self.tokens.get(self.tokens.partition_point(|token| token.span.start < end));
        if next.is_some_and(|token| token.kind == Kind::Semicolon) {
            self.misplaced_statement(id);
        } else {
            self.pending.unclaimed.push(id);
        }
        id
    }

    fn claim_last(&mut self, block: BlockId, wanted: fn(StmtKind) -> bool) -> Option<StmtKind> {
        let last = *self.ast.stmt_lists[self.ast.blocks[block].stmts].last()?;
        let kind = self.ast.stmts[last].kind;
        self.pending.unclaimed.pop_if(|id| *id == last && wanted(kind)).map(|_| kind)
    }

    #[cold]
    pub fn misplaced_statement(&mut self, id: StmtId) {
        let statement = self.ast.stmts[id];
        self.file.report(not_last(statement));
        self.ast.stmts[id].kind = StmtKind::Phony(self.error_expr(statement.span));
    }
}

/// The error for a `break if` or a `continuing` that does not end the block it belongs in.
#[cold]
pub(crate) fn not_last(Stmt { kind, span, .. }: Stmt) -> Diagnostic {
    let (keyword, message) = if let StmtKind::BreakIf(_) = kind {
        ("break", "`break if` must be the last statement of a `continuing` block")
    } else {
        ("continuing", "`continuing` must be the last statement in the body of a `loop`")
    };
    Diagnostic::error(codes::MISPLACED, Span::new(span.start, span.start + keyword.len() as u32), message)
}
