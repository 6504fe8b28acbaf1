//! Function signatures.

use shc_base::Diagnostic;
use shc_base::arena::List;
use shc_frontend::ast::{self, Declaration, ExprId};
use shc_types::{Traits, Type, TypeId};

use super::ModuleChecker;
use crate::check::report::{Checked, Reported};
use crate::check::scope::Entity;
use crate::check::type_rules::is_passable;
use crate::check::typer::Signature;
use crate::check::typer::attributes::Kind;
use crate::program::Function;
use crate::{codes, limits};

const FUNCTION_ATTRIBUTES: &[Kind] = &[
    Kind::Vertex,
    Kind::Fragment,
    Kind::Compute,
    Kind::WorkgroupSize,
    Kind::SubgroupSize,
    Kind::MustUse,
    Kind::Diagnostic,
    Kind::EarlyDepthTest,
    Kind::Task,
    Kind::Mesh,
    Kind::Payload,
    Kind::RayGeneration,
    Kind::AnyHit,
    Kind::ClosestHit,
    Kind::Miss,
    Kind::IncomingPayload,
];

impl ModuleChecker<'_, '_> {
    pub fn function_signature(&mut self, declaration: &Declaration, syntax: ast::Function) -> Checked<Entity> {
        let first_use = self.typer.program.uses.next_id();
        // The body is checked whatever is wrong here, but calls are only if the types are known.
        let attributes = self.typer.attributes(declaration.attributes, FUNCTION_ATTRIBUTES, "a function");
        let (params, result) = (self.parameter_types(syntax)?, self.result_type(syntax));
        let has_types = result.is_ok() && !self.typer.params[params].contains(&TypeId::VOID);
        let must_use = attributes.as_ref().ok().and_then(|attributes| attributes.get(Kind::MustUse));
        if let Some(attribute) = must_use.filter(|_| syntax.result.is_none()) {
            self.typer.report.fail(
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
        let id = self.typer.program.functions.add(function);
        let is_entry_point = has_types
            && attributes
                .as_ref()
                .is_ok_and(|attributes| self.interface(id, attributes, syntax, params).unwrap_or(false));
        self.typer.program.functions[id].uses = self.typer.program.uses.since(first_use);
        let (must_use, attributes) = (must_use.is_some(), attributes.map_or(List::EMPTY, |_| declaration.attributes));
        self.typer.signatures.push(Signature { params, result, must_use, is_entry_point, syntax, attributes });
        if has_types { Ok(Entity::Function(id)) } else { Err(Reported) }
    }

    fn parameter_types(&mut self, syntax: ast::Function) -> Checked<List<TypeId>> {
        if syntax.params.len() > limits::PARAMETERS {
            bail!(
                self.typer,
                SIZE_LIMIT,
                syntax.name.span,
                "this function has more parameters than the limit of {}",
                limits::PARAMETERS
            );
        }
        let first = self.typer.params.next_id();
        for param in &self.typer.ast.fields[syntax.params] {
            let ty = self.parameter_type(param.ty).unwrap_or(TypeId::VOID);
            self.typer.params.add(ty);
        }
        Ok(self.typer.params.since(first))
    }

    fn parameter_type(&mut self, id: ExprId) -> Checked<TypeId> {
        let ty = self.typer.type_expression(id)?;
        if !is_passable(&self.typer.store, ty) {
            let message = format!("{} cannot be passed by value", self.typer.spell(ty));
            let error = Diagnostic::error(codes::INVALID_TYPE, self.typer.span(id), message);
            let is_local = matches!(self.typer.store.ty(ty), Type::RayQuery { .. } | Type::HitObject);
            return Err(self.typer.report.add(error.help(if is_local {
                "declare it in the function that uses it"
            } else {
                "pass a pointer to it"
            })));
        }
        self.typer.facts.has_pointer_parameters |= self.typer.store.pointee(ty).is_some();
        Ok(ty)
    }

    fn result_type(&mut self, syntax: ast::Function) -> Checked<TypeId> {
        let Some(id) = syntax.result else { return Ok(TypeId::VOID) };
        let ty = self.typer.type_expression(id)?;
        if !self.typer.store.is(ty, Traits::CONSTRUCTIBLE) {
            bail!(self.typer, INVALID_TYPE, self.typer.span(id), "a function cannot return {}", self.typer.spell(ty));
        }
        Ok(ty)
    }
}
