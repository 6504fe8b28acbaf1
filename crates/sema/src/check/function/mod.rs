//! The body of one function.

mod assignment;
mod control_flow;
mod statements;
mod variables;

use shc_base::{Diagnostic, Remedy, Span};
use shc_frontend::ast::{Ast, Block, BlockId, StmtKind};
use shc_types::{Stages, TypeId};

use self::control_flow::Jumps;
use super::report::Reported;
use super::typer::Typer;
use crate::codes;
use crate::program::{Behavior, Function, FunctionId, NodeKind, Operand, Phase, Rule, Use};

/// What lasts while one body is checked.
pub struct FunctionChecker<'t, 'a> {
    typer: &'t mut Typer<'a>,
    id: FunctionId,
    jumps: Jumps,
    /// The first `continue` of the innermost loop.
    first_continue: Option<Span>,
    /// The condition that ends the `continuing` block just checked.
    break_if: Option<Operand>,
}

pub fn check_body(typer: &mut Typer<'_>, id: FunctionId) {
    FunctionChecker { typer, id, jumps: Jumps::default(), first_continue: None, break_if: None }.function_body();
}

impl FunctionChecker<'_, '_> {
    fn function_body(&mut self) {
        let id = self.id;
        let (function, signature) = (self.typer.program.functions[id], self.typer.signatures[id]);
        let program = &mut self.typer.program;
        let (first_node, first_scope, first_use) =
            (program.nodes.next_id(), program.scopes.next_id(), program.uses.next_id());
        program.uses.extend_from_within(function.uses.range());
        self.typer.scopes.begin_declaration();
        for used in function.uses.ids() {
            // A variable that an attribute names is listed already.
            if let Use::Global(global) = self.typer.program.uses[used] {
                self.typer.scopes.is_first_mention(self.typer.program.globals[global].name.symbol);
            }
        }
        self.typer.stages = Stages::ALL;
        self.typer.range_filters(signature.attributes, Some(id), function.span);

        // Parameters and the body's own declarations end together, so they are one scope.
        let scope = self.typer.scopes.enter();
        for (index, field) in self.typer.ast.fields[signature.syntax.params].iter().enumerate() {
            let kind = NodeKind::Param { index: index as u32, name: field.name.symbol };
            let value =
                self.typer.emit(kind, self.typer.params[signature.params.at(index)], Phase::Runtime, field.name.span);
            self.declare_local(field.name, if value.ty == TypeId::VOID { Err(Reported) } else { Ok(value) });
        }
        let params = self.typer.program.nodes.since(first_node);
        let block = &self.typer.ast.blocks[signature.syntax.body];
        let behavior = self.statements(block);
        self.typer.scopes.leave(scope);

        if function.result != TypeId::VOID
            && behavior.contains(Behavior::NEXT)
            && !self.typer.report.has_given_up()
            && !self.is_incomplete()
        {
            self.missing_return(block);
        }
        let program = &mut self.typer.program;
        let (body, scopes, uses) =
            (program.nodes.since(first_node), program.scopes.since(first_scope), program.uses.since(first_use));
        program.functions[id] = Function { params, body, scopes, uses, ..function };
        self.typer.facts.stages.push(self.typer.stages);
    }

    pub fn is_incomplete(&mut self) -> bool {
        self.typer.holes.any_in(self.typer.ast, self.typer.program.functions[self.id].span)
    }

    #[cold]
    fn missing_return(&mut self, body: &Block) {
        let (function, syntax) = (self.typer.program.functions[self.id], self.typer.signatures[self.id].syntax);
        let end = Span::new(body.span.end - 1, body.span.end);
        let message = format!("{} can reach its end without returning a value", self.typer.name(function.name.symbol));
        let result = syntax.result.map_or(body.span, |id| self.typer.span(id));
        let error = |code| Diagnostic::error(code, end, &*message).label(result, "it must return this");
        let help = "a discarded invocation runs on; add a `return` after the `discard`";
        if !ends_by_discarding(self.typer.ast, body) {
            self.typer.report.add(error(codes::CONTROL_FLOW));
        } else if self.typer.tolerate(Rule::DiscardEndsFunction, |_| error(codes::DISCARD_ENDS_FUNCTION).help(help)) {
            let value = Some(Operand::constant(self.typer.store.zero(function.result)));
            self.typer.emit_effect(NodeKind::Return { value }, end);
        } else {
            self.typer
                .report
                .add(error(codes::CONTROL_FLOW).remedy(Remedy::RewriteOrUseWgpuDialect { help: help.into() }));
        }
    }
}

/// Whether each way through the block meets a `discard` or a `return`.
fn ends_by_discarding(ast: &Ast, block: &Block) -> bool {
    let ends = |block: BlockId| ends_by_discarding(ast, &ast.blocks[block]);
    ast.stmt_lists[block.stmts].iter().any(|&statement| match ast.stmts[statement].kind {
        StmtKind::Discard | StmtKind::Return(_) => true,
        StmtKind::Block(inner) => ends(inner),
        StmtKind::If { arms, otherwise } => {
            otherwise.is_some_and(ends) && ast.if_arms[arms].iter().all(|arm| ends(arm.body))
        }
        StmtKind::Switch { clauses, .. } => ast.clauses[clauses].iter().all(|clause| ends(clause.body)),
        _ => false,
    })
}
