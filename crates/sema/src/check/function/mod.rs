//! The body of one function.

mod assignment;
mod control_flow;
mod statements;
mod variables;

use shc_base::{Diagnostic, Span};
use shc_types::{Stages, TypeId};

use self::control_flow::Jumps;
use super::report::Reported;
use super::typer::Typer;
use crate::codes;
use crate::program::{Behavior, Function, FunctionId, NodeKind, Operand, Phase};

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

        if function.result != TypeId::VOID && behavior.contains(Behavior::NEXT) && !self.typer.report.has_given_up() {
            let message =
                format!("{} can reach its end without returning a value", self.typer.name(function.name.symbol));
            let error = Diagnostic::error(codes::CONTROL_FLOW, Span::new(block.span.end - 1, block.span.end), message);
            self.typer.report.add(
                error
                    .label(signature.syntax.result.map_or(block.span, |id| self.typer.span(id)), "it must return this"),
            );
        }
        let program = &mut self.typer.program;
        let (body, scopes, uses) =
            (program.nodes.since(first_node), program.scopes.since(first_scope), program.uses.since(first_use));
        program.functions[id] = Function { params, body, scopes, uses, ..function };
        self.typer.facts.stages.push(self.typer.stages);
    }
}
