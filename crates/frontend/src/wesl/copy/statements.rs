//! Copies blocks and statements, leaving out those whose condition is false.

use shc_base::arena::List;

use super::Copier;
use super::expressions::Names;
use crate::ast::{Attribute, Block, BlockId, Clause, ExprKind, IfArm, Stmt, StmtId, StmtKind};
use crate::syntax::not_last;

/// The statement that may end a block, and stand nowhere else.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Nothing,
    Continuing,
    BreakIf,
}

impl Copier<'_, '_> {
    /// Leaves the block's declarations in scope.
    pub(super) fn body(&mut self, block: BlockId) -> BlockId {
        let copy = self.begin_block(block);
        self.statements(block, copy, Ending::Nothing);
        copy
    }

    fn block(&mut self, block: BlockId) -> BlockId {
        self.scoped(|copier| copier.body(block))
    }

    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scratch.scope.enter();
        let result = inside(self);
        self.scratch.scope.leave(outer);
        result
    }

    /// A copy with no statements yet.
    fn begin_block(&mut self, block: BlockId) -> BlockId {
        let Block { attributes, span, .. } = self.from.blocks[block];
        let attributes = self.attributes(attributes);
        self.linker.ast.blocks.add(Block { attributes, stmts: List::EMPTY, span: span.moved(self.start) })
    }

    /// Fills `copy` with the statements of `block`. Gives the body of a `continuing` that conditions leave last.
    fn statements(&mut self, block: BlockId, copy: BlockId, ending: Ending) -> Option<BlockId> {
        let (header, statements) = (&self.file.header, &self.from.stmt_lists[self.from.blocks[block].stmts]);
        let (first, mut continuing) = (self.scratch.statements.len(), None);
        for (position, &id) in statements.iter().enumerate() {
            let (statement, condition) = (self.from.stmts[id], header.statement_conditions.find(id));
            if !self.keeps(condition) {
                continue;
            }
            let needs = match statement.kind {
                StmtKind::BreakIf(_) => Some(Ending::BreakIf),
                StmtKind::Block(_) if header.conditional_continuings.contains(&id) => Some(Ending::Continuing),
                _ => None,
            };
            let is_kept = |&later: &StmtId| self.keeps(header.statement_conditions.find(later));
            if needs.is_some_and(|needs| needs != ending || statements[position + 1..].iter().any(is_kept)) {
                self.linker.report(not_last(statement).moved(self.start));
                self.linker.is_garbled = true;
                continue;
            }
            let copied = match statement.kind {
                StmtKind::Block(body) if needs.is_some() => {
                    continuing = Some(body);
                    continue;
                }
                StmtKind::Block(inner) if condition.is_some() && self.from.blocks[inner].attributes.is_empty() => {
                    let inner = self.conditional_block(inner, copy);
                    self.add_statement(List::EMPTY, StmtKind::Block(inner), statement)
                }
                _ => self.statement(id),
            };
            self.scratch.statements.push(copied);
        }
        self.linker.ast.blocks[copy].stmts = self.linker.ast.stmt_lists.add_all(self.scratch.statements.drain(first..));
        continuing
    }

    fn conditional_block(&mut self, block: BlockId, parent: BlockId) -> BlockId {
        let copy = self.begin_block(block);
        self.scratch.scope.enter_conditional(copy, parent);
        self.statements(block, copy, Ending::Nothing);
        self.scratch.scope.leave_conditional();
        copy
    }

    fn add_statement(&mut self, attributes: List<Attribute>, kind: StmtKind, original: Stmt) -> StmtId {
        self.linker.ast.stmts.add(Stmt { attributes, kind, span: original.span.moved(self.start) })
    }

    fn statement(&mut self, id: StmtId) -> StmtId {
        let statement = self.from.stmts[id];
        let attributes = self.attributes(statement.attributes);
        let kind = match statement.kind {
            StmtKind::Block(block) => StmtKind::Block(self.block(block)),
            StmtKind::Variable(variable) => {
                let (copy, ast) = (self.variable(variable), &mut self.linker.ast);
                ast.variables[copy].name.symbol =
                    self.scratch.scope.declare_local(ast.variables[copy].name, &mut ast.names);
                StmtKind::Variable(copy)
            }
            StmtKind::Assign { target, op, value } => {
                StmtKind::Assign { target: self.expr(target), op, value: self.expr(value) }
            }
            StmtKind::Phony(value) => StmtKind::Phony(self.expr(value)),
            StmtKind::Increment { target, op } => StmtKind::Increment { target: self.expr(target), op },
            StmtKind::Call(call) => {
                let call = self.expr(call);
                if let ExprKind::Error = self.linker.ast.exprs[call].kind {
                    StmtKind::Phony(call)
                } else {
                    StmtKind::Call(call)
                }
            }
            StmtKind::If { arms, otherwise } => {
                StmtKind::If { arms: self.arms(arms), otherwise: otherwise.map(|block| self.block(block)) }
            }
            StmtKind::Switch { selector, body_attributes, clauses } => StmtKind::Switch {
                selector: self.expr(selector),
                body_attributes: self.attributes(body_attributes),
                clauses: self.clauses(clauses),
            },
            StmtKind::Loop { body, continuing } => self.scoped(|copier| copier.loop_statement(body, continuing)),
            StmtKind::For { init, condition, update, body } => self.scoped(|copier| StmtKind::For {
                init: copier.header_part(init),
                update: copier.header_part(update),
                condition: condition.map(|condition| copier.expr(condition)),
                body: copier.block(body),
            }),
            StmtKind::While { condition, body } => {
                StmtKind::While { condition: self.expr(condition), body: self.block(body) }
            }
            StmtKind::BreakIf(condition) => StmtKind::BreakIf(self.expr(condition)),
            StmtKind::Return(value) => StmtKind::Return(value.map(|value| self.expr(value))),
            StmtKind::ConstAssert(condition) => StmtKind::ConstAssert(self.expr(condition)),
            kind @ (StmtKind::Break | StmtKind::Continue | StmtKind::Discard) => kind,
        };
        self.add_statement(attributes, kind, statement)
    }

    fn header_part(&mut self, part: Option<StmtId>) -> Option<StmtId> {
        part.filter(|&id| self.keeps(self.file.header.statement_conditions.find(id))).map(|id| self.statement(id))
    }

    fn loop_statement(&mut self, body: BlockId, continuing: Option<BlockId>) -> StmtKind {
        let copy = self.begin_block(body);
        let conditional =
            self.statements(body, copy, if continuing.is_some() { Ending::Nothing } else { Ending::Continuing });
        let continuing = continuing.or(conditional).map(|block| {
            let copy = self.begin_block(block);
            self.scoped(|copier| copier.statements(block, copy, Ending::BreakIf));
            copy
        });
        StmtKind::Loop { body: copy, continuing }
    }

    /// The list is made first and then rewritten, since the lists of nested statements would otherwise split it.
    fn arms(&mut self, arms: List<IfArm>) -> List<IfArm> {
        let copy = self.linker.ast.if_arms.add_all(self.from.if_arms[arms].iter().copied());
        for id in copy.ids() {
            let IfArm { condition, body } = self.linker.ast.if_arms[id];
            self.linker.ast.if_arms[id] = IfArm { condition: self.expr(condition), body: self.block(body) };
        }
        copy
    }

    fn clauses(&mut self, clauses: List<Clause>) -> List<Clause> {
        let first = self.linker.ast.clauses.next_id();
        for &clause in &self.from.clauses[clauses] {
            if self.keeps(self.file.header.clause_conditions.find(clause.body)) {
                self.linker.ast.clauses.push(clause);
            }
        }
        let copy = self.linker.ast.clauses.since(first);
        for id in copy.ids() {
            let Clause { selectors, body } = self.linker.ast.clauses[id];
            self.linker.ast.clauses[id] =
                Clause { selectors: self.list(selectors, Names::References), body: self.block(body) };
        }
        copy
    }
}
