//! Branches, loops and jumps, with the specification's behavior analysis.
//!
//! A module with an error yields no program, so after one the nodes need not make sense: the markers are still
//! emitted, but only so that the statements inside get checked.

use rustc_hash::FxHashMap;
use shc_base::arena::List;
use shc_base::{Diagnostic, Span};
use shc_frontend::ast::{Attribute, BlockId, Clause, ExprId, ExprKind, IfArm, StmtId};
use shc_types::TypeId;
use smallvec::SmallVec;

use super::FunctionChecker;
use crate::check::report::Checked;
use crate::check::type_rules::{common_type, concrete_type};
use crate::check::typed::Typed;
use crate::codes;
use crate::program::{Behavior, NodeId, NodeKind, Operand, Phase};

#[derive(Clone, Copy, Default, PartialEq)]
enum Jump {
    #[default]
    Nowhere,
    Allowed,
    OutOfContinuing,
}

/// Where each kind of jump would go from here.
#[derive(Clone, Copy, Default)]
pub struct Jumps {
    on_break: Jump,
    on_continue: Jump,
    in_continuing: bool,
}

/// A loop whose body is being checked.
struct OpenLoop {
    marker: NodeId,
    outer: Jumps,
    outer_continue: Option<Span>,
    span: Span,
}

impl FunctionChecker<'_, '_> {
    fn condition_operand(&mut self, id: ExprId) -> Operand {
        self.typer
            .condition(id)
            .map_or_else(|_| Operand::constant(self.typer.store.bool(false)), |condition| condition.operand)
    }

    pub fn if_statement(&mut self, arms: List<IfArm>, otherwise: Option<BlockId>) -> Behavior {
        let mut open = SmallVec::<[(NodeId, Operand, Behavior); 2]>::new();
        for arm in &self.typer.ast.if_arms[arms] {
            let span = self.typer.span(arm.condition);
            if !open.is_empty() {
                self.typer.emit_effect(NodeKind::Else, span);
            }
            let condition = self.condition_operand(arm.condition);
            let marker = self.typer.emit_effect(NodeKind::If { condition, behavior: Behavior::NEXT }, span);
            open.push((marker, condition, self.block(arm.body)));
        }
        let mut behavior = otherwise.map_or(Behavior::NEXT, |block| {
            self.typer.emit_effect(NodeKind::Else, self.typer.ast.blocks[block].span);
            self.block(block)
        });
        for &(marker, condition, taken) in open.iter().rev() {
            behavior |= taken;
            self.typer.program.nodes[marker].kind = NodeKind::If { condition, behavior };
            self.typer.emit_effect(NodeKind::EndIf, self.typer.program.nodes[marker].span);
        }
        behavior
    }

    pub fn switch(
        &mut self,
        selector: ExprId,
        attributes: List<Attribute>,
        clauses: List<Clause>,
        span: Span,
    ) -> Behavior {
        let clauses = &self.typer.ast.clauses[clauses];
        let header = self.switch_header(selector, clauses, span);
        self.statement_attributes(attributes, Span::new(self.typer.span(selector).end, span.end));
        let (selector, values) = header.unwrap_or_else(|_| (Operand::constant(self.typer.store.u32(0)), List::EMPTY));
        let marker = self.typer.emit_effect(NodeKind::Switch { selector, behavior: Behavior::NEXT }, span);

        let outer = std::mem::replace(&mut self.jumps.on_break, Jump::Allowed);
        let (mut behavior, mut next_value) = (Behavior::empty(), values.range().start);
        for clause in clauses {
            let selectors = &self.typer.ast.expr_lists[clause.selectors];
            let default = selectors.iter().any(|&id| matches!(self.typer.ast.exprs[id].kind, ExprKind::Default));
            let values = List::new(next_value..next_value + selectors.len() - usize::from(default));
            next_value = values.range().end;
            self.typer.emit_effect(NodeKind::Case { values, default }, self.typer.ast.blocks[clause.body].span);
            behavior |= self.block(clause.body);
        }
        self.jumps.on_break = outer;

        if behavior.contains(Behavior::BREAK) {
            behavior = (behavior - Behavior::BREAK) | Behavior::NEXT;
        }
        self.typer.program.nodes[marker].kind = NodeKind::Switch { selector, behavior };
        self.typer.emit_effect(NodeKind::EndSwitch, span);
        behavior
    }

    /// The selector and all the case values in order, converted to their common type.
    #[inline(never)]
    fn switch_header(&mut self, selector: ExprId, clauses: &[Clause], span: Span) -> Checked<(Operand, List<Operand>)> {
        let selector = self.typer.value(selector)?;
        self.typer.require_integer(selector)?;
        let (mut cases, mut default) = (Vec::<Typed>::new(), None);
        for &id in clauses.iter().flat_map(|clause| &self.typer.ast.expr_lists[clause.selectors]) {
            if !matches!(self.typer.ast.exprs[id].kind, ExprKind::Default) {
                let case = self.typer.value(id)?;
                self.typer.require_integer(case)?;
                cases.push(case);
            } else if let Some(first) = default.replace(self.typer.span(id)) {
                let error = Diagnostic::error(codes::INVALID_SWITCH, default, "this `switch` has a second `default`");
                return Err(self.typer.report.add(error.label(first, "the first is here")));
            }
        }
        if default.is_none() && !self.is_incomplete() {
            bail!(
                self.typer,
                INVALID_SWITCH,
                Span::new(span.start, selector.span.end),
                "this `switch` needs a `default`"
            );
        }
        let common = common_type(&self.typer.store, selector.ty, &cases);
        let ty = concrete_type(&mut self.typer.store, common);
        let (first_value, mut seen) = (self.typer.program.operands.next_id(), FxHashMap::default());
        for case in cases {
            let mut case = self.typer.convert(case, ty)?;
            if case.phase == Phase::Runtime {
                case = self.typer.see_through_lets(case, "a case")?;
            }
            let value = self.typer.require_const(case, "a case")?;
            if let Some(first) = seen.insert(value, case.span) {
                let message = format!("case {} appears twice", self.typer.store.display_value(value));
                return Err(self
                    .typer
                    .report
                    .add(Diagnostic::error(codes::INVALID_SWITCH, case.span, message).label(first, "first here")));
            }
            self.typer.program.operands.add(case.operand);
        }
        Ok((self.typer.convert(selector, ty)?.operand, self.typer.program.operands.since(first_value)))
    }

    pub fn loop_statement(&mut self, body: BlockId, continuing: Option<BlockId>, span: Span) -> Behavior {
        let block = &self.typer.ast.blocks[body];
        let open = self.open_loop(span);
        let scope = self.open_scope();
        let body = self.statements(block);
        if let Some(jump) = self.first_continue {
            let skipped =
                self.typer.scopes.innermost_mut().iter_mut().filter(|local| local.name.span.start > jump.start);
            skipped.for_each(|local| local.bypassed_by = Some(jump));
        }
        self.begin_continuing(span);
        let continuing = continuing.map_or(Behavior::NEXT, |block| self.block(block));
        self.close_scope(scope, block.span);
        self.close_loop(open, body, continuing)
    }

    pub fn for_statement(
        &mut self,
        init: Option<StmtId>,
        condition: Option<ExprId>,
        update: Option<StmtId>,
        body: BlockId,
        span: Span,
    ) -> Behavior {
        let scope = self.open_scope();
        if let Some(init) = init {
            self.statement(init);
        }
        let open = self.open_loop(span);
        let mut behavior = Behavior::empty();
        if let Some(id) = condition {
            let condition = self.condition_operand(id);
            self.typer.emit_effect(NodeKind::BreakUnless { condition }, self.typer.span(id));
            behavior = Behavior::BREAK;
        }
        behavior |= self.block(body);
        self.begin_continuing(span);
        let continuing = update.map_or(Behavior::NEXT, |update| self.statement(update));
        let behavior = self.close_loop(open, behavior, continuing);
        self.close_scope(scope, span);
        behavior
    }

    fn open_loop(&mut self, span: Span) -> OpenLoop {
        let marker = self.typer.emit_effect(NodeKind::Loop { behavior: Behavior::NEXT, body: Behavior::NEXT }, span);
        let outer = self.jumps;
        self.jumps = Jumps { on_break: Jump::Allowed, on_continue: Jump::Allowed, ..outer };
        OpenLoop { marker, outer, outer_continue: self.first_continue.take(), span }
    }

    fn begin_continuing(&mut self, span: Span) {
        self.typer.emit_effect(NodeKind::Continuing, span);
        self.jumps = Jumps { on_break: Jump::OutOfContinuing, on_continue: Jump::OutOfContinuing, in_continuing: true };
    }

    fn close_loop(&mut self, open: OpenLoop, body: Behavior, continuing: Behavior) -> Behavior {
        (self.jumps, self.first_continue) = (open.outer, open.outer_continue);
        let both = if body == Behavior::RETURN { body } else { body | continuing };
        let mut behavior = both & Behavior::RETURN;
        behavior.set(Behavior::NEXT, both.contains(Behavior::BREAK));
        if behavior.is_empty() {
            let error = Diagnostic::error(codes::CONTROL_FLOW, open.span, "this loop can never end");
            if !self.is_incomplete() {
                self.typer.report.add(error.help("give it a `break`, a `break if` or a `return`"));
            }
            behavior = Behavior::RETURN;
        }
        self.typer.program.nodes[open.marker].kind = NodeKind::Loop { behavior, body };
        let break_if = self.break_if.take();
        self.typer.emit_effect(NodeKind::EndLoop { break_if }, open.span);
        behavior
    }

    pub fn break_if(&mut self, condition: ExprId) -> Behavior {
        self.break_if = Some(self.condition_operand(condition));
        Behavior::BREAK | Behavior::NEXT
    }

    pub fn break_statement(&mut self, span: Span) -> Behavior {
        self.typer.emit_effect(NodeKind::Break, span);
        match self.jumps.on_break {
            Jump::Allowed => Behavior::BREAK,
            Jump::Nowhere => self.misplaced(span, "`break` must be inside a loop or a `switch`"),
            Jump::OutOfContinuing => {
                Behavior::BREAK
                    | self.misplaced(span, "`break` cannot leave `continuing`; end the block with `break if`")
            }
        }
    }

    pub fn continue_statement(&mut self, span: Span) -> Behavior {
        self.typer.emit_effect(NodeKind::Continue, span);
        match self.jumps.on_continue {
            Jump::Allowed => {
                self.first_continue.get_or_insert(span);
                Behavior::CONTINUE
            }
            Jump::Nowhere => self.misplaced(span, "`continue` must be inside a loop"),
            Jump::OutOfContinuing => self.misplaced(span, "`continue` cannot be used in `continuing`"),
        }
    }

    #[cold]
    fn misplaced(&mut self, span: Span, message: &str) -> Behavior {
        self.typer.report.add(Diagnostic::error(codes::CONTROL_FLOW, span, message));
        Behavior::NEXT
    }

    pub fn return_statement(&mut self, value: Option<ExprId>, span: Span) -> Behavior {
        if self.jumps.in_continuing {
            self.misplaced(span, "`return` cannot be used in `continuing`");
        } else if let Ok(value) = self.returned_value(value, span) {
            self.typer.emit_effect(NodeKind::Return { value }, span);
        }
        Behavior::RETURN
    }

    fn returned_value(&mut self, value: Option<ExprId>, span: Span) -> Checked<Option<Operand>> {
        let result = self.typer.signatures[self.id].result;
        let (value, result) = (value.map(|id| self.typer.value(id)).transpose()?, result?);
        match (value, result) {
            (None, TypeId::VOID) => Ok(None),
            (None, _) => bail!(
                self.typer,
                TYPE_MISMATCH,
                span,
                "this `return` needs a value of type {}",
                self.typer.spell(result)
            ),
            (Some(value), TypeId::VOID) => {
                let ty = concrete_type(&mut self.typer.store, value.ty);
                let error = Diagnostic::error(codes::TYPE_MISMATCH, value.span, "this function has no return type");
                Err(self.typer.report.add(
                    error.help(format!("to return this, add `->` and {} after the parameters", self.typer.spell(ty))),
                ))
            }
            (Some(value), _) => Ok(Some(self.typer.convert(value, result)?.operand)),
        }
    }
}
