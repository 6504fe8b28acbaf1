//! Drafts blocks and statements.

use shc_base::arena::List;

use super::draft::Drafter;
use super::expressions::operator;
use crate::ast::{Attribute, BinaryOp, BlockId, Clause, ExprId, ExprKind, IfArm, Stmt, StmtId, StmtKind};

impl Drafter<'_> {
    fn block(&mut self, block: BlockId) {
        self.scoped(|drafter| drafter.braces(block, None));
    }

    /// A block that opens no scope of its own, with the `continuing` block of the loop whose body it is.
    pub fn braces(&mut self, block: BlockId, continuing: Option<BlockId>) {
        let block = self.ast.blocks[block];
        self.statement_attributes(block.attributes);
        self.write("{");
        if !block.stmts.is_empty() || continuing.is_some() {
            self.indented(|drafter| {
                for &id in &drafter.ast.stmt_lists[block.stmts] {
                    drafter.new_line();
                    if drafter.statement(id) == End::Semicolon {
                        drafter.write(";");
                    }
                }
                if let Some(continuing) = continuing {
                    drafter.new_line();
                    drafter.write("continuing ");
                    drafter.block(continuing);
                }
            });
        }
        self.write("}");
    }

    fn statement_attributes(&mut self, attributes: List<Attribute>) {
        if self.options.statement_attributes {
            self.attributes(attributes);
        }
    }

    /// Leaves any `;` to the caller.
    fn statement(&mut self, id: StmtId) -> End {
        let Stmt { attributes, kind, .. } = self.ast.stmts[id];
        self.statement_attributes(attributes);
        match kind {
            StmtKind::Variable(variable) => {
                let name = self.ast.variables[variable].name.symbol;
                let local = self.variable(variable, |drafter| drafter.new_local(name));
                self.bring_into_scope(local);
            }
            StmtKind::Assign { target, op, value } => {
                self.expr(target);
                self.introduced(&format!(" {}= ", op.map_or("", operator)), value);
            }
            StmtKind::Increment { target, op } => {
                self.expr(target);
                self.write(if op == BinaryOp::Add { "++" } else { "--" });
            }
            StmtKind::Phony(value) => self.introduced("_ = ", value),
            StmtKind::Call(call) => self.expr(call),
            StmtKind::Break => self.write("break"),
            StmtKind::BreakIf(condition) => self.introduced("break if ", condition),
            StmtKind::Continue => self.write("continue"),
            StmtKind::Return(None) => self.write("return"),
            StmtKind::Return(Some(value)) => self.introduced("return ", value),
            StmtKind::Discard => self.write("discard"),
            StmtKind::ConstAssert(condition) => self.introduced("const_assert ", condition),
            StmtKind::Block(block) => return self.compound(|drafter| drafter.block(block)),
            StmtKind::If { arms, otherwise } => return self.compound(|drafter| drafter.if_statement(arms, otherwise)),
            StmtKind::Switch { selector, body_attributes, clauses } => {
                return self.compound(|drafter| drafter.switch(selector, body_attributes, clauses));
            }
            StmtKind::Loop { body, continuing } => {
                self.write("loop ");
                return self.compound(|drafter| drafter.scoped(|drafter| drafter.braces(body, continuing)));
            }
            StmtKind::For { init, condition, update, body } => {
                return self.compound(|drafter| drafter.for_statement(init, condition, update, body));
            }
            StmtKind::While { condition, body } => {
                return self.compound(|drafter| drafter.guarded("while ", condition, body));
            }
        }
        End::Semicolon
    }

    fn compound(&mut self, write: impl FnOnce(&mut Self)) -> End {
        write(self);
        End::Brace
    }

    fn introduced(&mut self, before: &str, value: ExprId) {
        self.write(before);
        self.expr(value);
    }

    fn guarded(&mut self, keyword: &str, condition: ExprId, body: BlockId) {
        self.introduced(keyword, condition);
        self.write(" ");
        self.block(body);
    }

    fn if_statement(&mut self, arms: List<IfArm>, otherwise: Option<BlockId>) {
        self.separated(self.ast.if_arms[arms].iter(), " else ", |drafter, arm| {
            drafter.guarded("if ", arm.condition, arm.body)
        });
        if let Some(block) = otherwise {
            self.write(" else ");
            self.block(block);
        }
    }

    fn switch(&mut self, selector: ExprId, body_attributes: List<Attribute>, clauses: List<Clause>) {
        self.introduced("switch ", selector);
        self.write(" ");
        self.statement_attributes(body_attributes);
        self.write("{");
        self.indented(|drafter| {
            for &Clause { selectors, body } in &drafter.ast.clauses[clauses] {
                drafter.new_line();
                let is_default = |&id: &ExprId| matches!(drafter.ast.exprs[id].kind, ExprKind::Default);
                if !drafter.ast.expr_lists[selectors].iter().all(is_default) {
                    drafter.write("case ");
                }
                drafter.list(selectors);
                drafter.write(" ");
                drafter.block(body);
            }
        });
        self.write("}");
    }

    fn for_statement(
        &mut self,
        init: Option<StmtId>,
        condition: Option<ExprId>,
        update: Option<StmtId>,
        body: BlockId,
    ) {
        self.scoped(|drafter| {
            drafter.write("for (");
            init.into_iter().for_each(|init| _ = drafter.statement(init));
            drafter.write(";");
            condition.into_iter().for_each(|condition| drafter.introduced(" ", condition));
            drafter.write(if update.is_some() { "; " } else { ";" });
            update.into_iter().for_each(|update| _ = drafter.statement(update));
            drafter.write(") ");
            drafter.block(body);
        });
    }
}

/// What a statement ends with.
#[derive(PartialEq, Eq)]
enum End {
    Semicolon,
    Brace,
}
