//! Function signatures, and the frame around a body.

use shc_base::arena::List;
use shc_base::{Diagnostic, Span};
use shc_frontend::ast::{self, Attribute, Declaration, ExprId};
use shc_types::{Traits, TypeId};

use super::attributes::Kind;
use super::control_flow::Body;
use super::scope::Entity;
use super::{Checked, Checker, Reported};
use crate::program::{Behavior, Function, FunctionId, NodeKind, Phase};
use crate::{codes, limits};

const FUNCTION_ATTRIBUTES: &[Kind] = &[
    Kind::Vertex,
    Kind::Fragment,
    Kind::Compute,
    Kind::WorkgroupSize,
    Kind::SubgroupSize,
    Kind::MustUse,
    Kind::Diagnostic,
];

#[derive(Clone, Copy)]
pub(super) struct Signature {
    /// `VOID` for a parameter whose type has an error.
    pub params: List<TypeId>,
    pub result: Checked<TypeId>,
    pub must_use: bool,
    pub is_entry_point: bool,
    pub syntax: ast::Function,
    attributes: List<Attribute>,
}

impl Checker<'_> {
    pub(super) fn function_signature(&mut self, declaration: &Declaration, syntax: ast::Function) -> Checked<Entity> {
        let first_use = self.program.uses.next_id();
        // The body is checked whatever is wrong here, but calls are only if the types are known.
        let attributes = self.attributes(declaration.attributes, FUNCTION_ATTRIBUTES, "a function");
        let (params, result) = (self.parameter_types(syntax)?, self.result_type(syntax));
        let has_types = result.is_ok() && !self.params[params].contains(&TypeId::VOID);
        let must_use = attributes.ok().and_then(|attributes| self.applied(&attributes, Kind::MustUse));
        if let Some(attribute) = must_use.filter(|_| syntax.result.is_none()) {
            self.fail(
                codes::INVALID_ATTRIBUTE,
                attribute.span,
                format_args!("`@must_use` needs a function that returns a value"),
            );
        }
        let function = Function {
            name: syntax.name,
            params: List::EMPTY,
            result: result.unwrap_or(TypeId::VOID),
            body: List::EMPTY,
            uses: List::EMPTY,
            scopes: List::EMPTY,
            span: declaration.span,
        };
        let id = self.program.functions.add(function);
        let is_entry_point = has_types
            && attributes.and_then(|attributes| self.interface(id, &attributes, syntax, params)).unwrap_or(false);
        self.program.functions[id].uses = self.program.uses.since(first_use);
        let (must_use, attributes) = (must_use.is_some(), attributes.map_or(List::EMPTY, |_| declaration.attributes));
        self.signatures.push(Signature { params, result, must_use, is_entry_point, syntax, attributes });
        if has_types { Ok(Entity::Function(id)) } else { Err(Reported) }
    }

    fn parameter_types(&mut self, syntax: ast::Function) -> Checked<List<TypeId>> {
        if syntax.params.len() > limits::PARAMETERS {
            bail!(
                self,
                SIZE_LIMIT,
                syntax.name.span,
                "this function has more parameters than the limit of {}",
                limits::PARAMETERS
            );
        }
        let first = self.params.next_id();
        for param in &self.ast.fields[syntax.params] {
            let ty = self.parameter_type(param.ty).unwrap_or(TypeId::VOID);
            self.params.add(ty);
        }
        Ok(self.params.since(first))
    }

    fn parameter_type(&mut self, id: ExprId) -> Checked<TypeId> {
        let ty = self.type_expression(id)?;
        if !self.is_passable(ty) {
            let message = format!("{} cannot be passed by value", self.spell(ty));
            let error = Diagnostic::error(codes::INVALID_TYPE, self.span(id), message);
            return Err(self.report(error.help("pass a pointer to it")));
        }
        self.facts.has_pointer_parameters |= self.store.pointee(ty).is_some();
        Ok(ty)
    }

    fn result_type(&mut self, syntax: ast::Function) -> Checked<TypeId> {
        let Some(id) = syntax.result else { return Ok(TypeId::VOID) };
        let ty = self.type_expression(id)?;
        if !self.store.is(ty, Traits::CONSTRUCTIBLE) {
            bail!(self, INVALID_TYPE, self.span(id), "a function cannot return {}", self.spell(ty));
        }
        Ok(ty)
    }

    pub(super) fn function_body(&mut self, id: FunctionId) {
        let (function, signature) = (self.program.functions[id], self.signatures[id.index()]);
        let program = &mut self.program;
        let (first_node, first_scope, first_use) =
            (program.nodes.next_id(), program.scopes.next_id(), program.uses.next_id());
        program.uses.extend_from_within(function.uses.range());
        self.scopes.begin_declaration();
        self.body = Body::default();
        self.body.function = Some(id);
        self.range_filters(signature.attributes, Some(id), function.span);

        // Parameters and the body's own declarations end together, so they are one scope.
        let scope = self.scopes.enter();
        for (index, field) in self.ast.fields[signature.syntax.params].iter().enumerate() {
            let kind = NodeKind::Param { index: index as u32, name: field.name.symbol };
            let value = self.emit(kind, self.params[signature.params.at(index)], Phase::Runtime, field.name.span);
            self.declare_local(field.name, if value.ty == TypeId::VOID { Err(Reported) } else { Ok(value) });
        }
        let params = self.program.nodes.since(first_node);
        let block = &self.ast.blocks[signature.syntax.body];
        let behavior = self.statements(block);
        self.scopes.leave(scope);

        if function.result != TypeId::VOID && behavior.contains(Behavior::NEXT) && !self.has_given_up() {
            let message = format!("{} can reach its end without returning a value", self.name(function.name.symbol));
            let error = Diagnostic::error(codes::CONTROL_FLOW, Span::new(block.span.end - 1, block.span.end), message);
            self.report(
                error.label(signature.syntax.result.map_or(block.span, |id| self.span(id)), "it must return this"),
            );
        }
        let program = &mut self.program;
        let (body, scopes, uses) =
            (program.nodes.since(first_node), program.scopes.since(first_scope), program.uses.since(first_use));
        program.functions[id] = Function { params, body, scopes, uses, ..function };
        self.facts.forbidden_stages.push(self.body.forbidden);
    }
}
