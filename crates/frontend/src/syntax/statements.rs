//! Actions that build statements.

use shc_base::arena::{Id, List};
use shc_base::{Diagnostic, Span};

use super::builder::{At, Builder, Siblings};
use super::conditions::Chain;
use super::expressions::Operand;
use crate::ast::{
    Attribute, Block, BlockId, Clause, ExprId, ExprKind, IfArm, Stmt, StmtId, StmtKind, UnaryOp, Variable, VariableKind,
};
use crate::tokens::Kind;
use crate::{codes, limits};

impl Builder<'_, '_> {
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
        Siblings { chain: Chain::None, ..siblings }
    }

    pub fn append_attributed(&mut self, mut siblings: Siblings, attributes: List<Attribute>, id: StmtId) -> Siblings {
        let Some(attributes) = self.translate(&mut siblings.chain, attributes) else {
            self.pending.unclaimed.pop_if(|unclaimed| *unclaimed == id);
            return siblings;
        };
        let is_continuing = self.pending.unclaimed.last() == Some(&id);
        match self.ast.stmts[id].kind {
            StmtKind::Block(_) if !is_continuing && attributes.is_empty() => self.conditional_block(id),
            StmtKind::Block(block) if !is_continuing => self.ast.blocks[block].attributes = attributes,
            StmtKind::If { .. }
            | StmtKind::Switch { .. }
            | StmtKind::Loop { .. }
            | StmtKind::For { .. }
            | StmtKind::While { .. } => self.ast.stmts[id].attributes = attributes,
            _ => self.forbid_attributes(attributes, "this statement"),
        }
        self.pending.stmts.push(id);
        siblings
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
        }
        self.statement(StmtKind::Variable(id), self.variable_span(keyword, id))
    }

    pub fn assignment(&mut self, target: Operand, operator: At, value: Operand) -> StmtId {
        self.check_target(target.id);
        let op = if let Kind::CompoundAssign(op) = self.token(operator).kind { Some(op) } else { None };
        let span = self.expr_span(target.id).to(self.expr_span(value.id));
        self.statement(StmtKind::Assign { target: target.id, op, value: value.id }, span)
    }

    pub fn phony(&mut self, underscore: At, value: Operand) -> StmtId {
        self.with_value(underscore, value, StmtKind::Phony(value.id))
    }

    pub fn increment(&mut self, target: Operand, operator: At) -> StmtId {
        self.check_target(target.id);
        let Kind::Increment(op) = self.token(operator).kind else { unreachable!() };
        self.statement(StmtKind::Increment { target: target.id, op }, self.expr_span(target.id).to(self.span(operator)))
    }

    /// Holds `target` to the specification's `lhs_expression`.
    fn check_target(&mut self, target: ExprId) {
        let mut part = target;
        loop {
            part = match self.ast.exprs[part].kind {
                ExprKind::Name(_) | ExprKind::Call { .. } => return,
                ExprKind::Member { base, .. } | ExprKind::Index { base, .. } | ExprKind::Parenthesized(base) => base,
                ExprKind::Unary { op: UnaryOp::Deref | UnaryOp::AddressOf, operand } => operand,
                _ => return self.error(codes::SYNTAX, self.expr_span(target), "this expression cannot be assigned to"),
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
        if let Some(attributes) = self.translate(&mut siblings.chain, attributes.unwrap_or_default()) {
            self.forbid_attributes(attributes, "a `switch` clause");
            self.pending.clauses.push(Clause { selectors, body });
        }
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
        let attributes = self.translate(&mut Chain::None, attributes.unwrap_or_default())?;
        self.forbid_attributes(attributes, "this statement");
        Some(statement)
    }

    pub fn for_statement(
        &mut self,
        keyword: At,
        init: Option<StmtId>,
        condition: Option<Operand>,
        update: Option<StmtId>,
        body: BlockId,
    ) -> StmtId {
        if let Some(Stmt { kind: StmtKind::Variable(_), span, .. }) = update.map(|id| self.ast.stmts[id]) {
            self.error(codes::MISPLACED, span, "the update part of a `for` header cannot be a declaration");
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
        }
        self.pending.unclaimed.push(id);
        id
    }

    fn claim_last(&mut self, block: BlockId, wanted: fn(StmtKind) -> bool) -> Option<StmtKind> {
        let last = *self.ast.stmt_lists[self.ast.blocks[block].stmts].last()?;
        let kind = self.ast.stmts[last].kind;
        self.pending.unclaimed.pop_if(|id| *id == last && wanted(kind)).map(|_| kind)
    }

    #[cold]
    pub fn misplaced_statement(&mut self, id: StmtId) {
        let Stmt { kind, span, .. } = self.ast.stmts[id];
        let (keyword, message) = match kind {
            StmtKind::BreakIf(_) => ("break", "`break if` must be the last statement of a `continuing` block"),
            _ => ("continuing", "`continuing` must be the last statement in the body of a `loop`"),
        };
        self.error(codes::MISPLACED, Span::new(span.start, span.start + keyword.len() as u32), message);
    }
}
