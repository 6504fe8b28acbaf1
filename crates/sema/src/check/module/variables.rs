//! Module-scope `const`, `override` and `var`.

use shc_base::arena::{Id, List};
use shc_base::{Diagnostic, Span};
use shc_frontend::ast::{Attribute, Variable, VariableKind};
use shc_types::{Access, AddressSpace, Binding, Extension, Traits, Type, TypeId};

use super::ModuleChecker;
use crate::check::report::Checked;
use crate::check::scope::Entity;
use crate::check::typer::attributes::Kind;
use crate::codes;
use crate::program::{Early, Global, Override};

impl ModuleChecker<'_, '_> {
    pub fn module_variable(&mut self, attributes: List<Attribute>, id: Id<Variable>) -> Checked<Entity> {
        let variable = &self.typer.ast.variables[id];
        match variable.kind {
            VariableKind::Var => self.global(attributes, variable),
            VariableKind::Override => self.override_declaration(attributes, variable),
            VariableKind::Const | VariableKind::Let => {
                self.typer.attributes(attributes, &[], "a `const`")?;
                let value = self.typer.const_declaration(variable, false)?;
                self.typer.require_const(value, "the initializer of a `const`").map(Entity::Const)
            }
        }
    }

    /// The type of a module-scope `var` or `override`, and its initializer, which is an override-expression.
    fn type_and_early_value(&mut self, variable: &Variable) -> Checked<(TypeId, Option<Early>)> {
        if variable.init.is_none() {
            return Ok((self.typer.type_and_value(variable)?.0, None));
        }
        let mut ty = TypeId::VOID;
        let init = self.typer.early("an initializer at module scope", |typer| {
            typer.initializer(variable).inspect(|value| ty = value.ty)
        })?;
        Ok((ty, Some(init)))
    }

    fn override_declaration(&mut self, attributes: List<Attribute>, variable: &Variable) -> Checked<Entity> {
        let first_use = self.typer.program.uses.next_id();
        let attributes = self.typer.attributes(attributes, &[Kind::Id], "an `override`")?;
        let id = self.typer.number(&attributes, Kind::Id)?.map(|(id, span)| self.override_id(id, span)).transpose()?;
        let (ty, init) = self.type_and_early_value(variable)?;
        if !ty.is_scalar() {
            bail!(
                self.typer,
                INVALID_TYPE,
                self.typer.type_span(variable),
                "an `override` must be a scalar, not {}",
                self.typer.spell(ty)
            );
        }
        let uses = self.typer.program.uses.since(first_use);
        Ok(Entity::Override(self.typer.program.overrides.add(Override { name: variable.name, ty, id, init, uses })))
    }

    fn override_id(&mut self, id: u32, span: Span) -> Checked<u16> {
        let Ok(id) = u16::try_from(id) else {
            bail!(self.typer, OUT_OF_RANGE, span, "an `@id` must be at most {}", u16::MAX)
        };
        match self.override_ids.insert(id, span) {
            None => Ok(id),
            Some(first) => {
                let error =
                    Diagnostic::error(codes::INVALID_ATTRIBUTE, span, format!("two overrides have `@id({id})`"));
                Err(self.typer.report.add(error.label(first, "first used here")))
            }
        }
    }

    fn global(&mut self, attributes: List<Attribute>, variable: &Variable) -> Checked<Entity> {
        let (first_use, name) = (self.typer.program.uses.next_id(), variable.name);
        let attributes = self.typer.attributes(
            attributes,
            &[Kind::Group, Kind::Binding, Kind::Coherent, Kind::Volatile],
            "a `var`",
        )?;
        let (group, binding) =
            (self.typer.number(&attributes, Kind::Group)?, self.typer.number(&attributes, Kind::Binding)?);
        let (space, access) = self.typer.var_template(variable)?.unwrap_or((AddressSpace::Handle, Access::Read));
        if space == AddressSpace::Function {
            bail!(
                self.typer,
                INVALID_DECLARATION,
                name.span,
                "a `var<function>` must be inside a function; here, use `var<private>`"
            );
        }
        let (ty, init) = self.type_and_early_value(variable)?;
        let element = match self.typer.store.ty(ty) {
            Type::BindingArray { element, .. } if is_resource(space) => element,
            _ => ty,
        };
        self.typer.store_type(space, access, element, self.typer.type_span(variable))?;
        if self.typer.store.is(ty, Traits::HAS_COOPERATIVE_MATRIX)
            && !self.typer.enabled.contains(Extension::CooperativeMatrix)
        {
            bail!(
                self.typer,
                INVALID_TYPE,
                self.typer.type_span(variable),
                "a subgroup matrix can only be in a function's own `var`"
            );
        }
        let [coherent, volatile] = [Kind::Coherent, Kind::Volatile].map(|kind| attributes.get(kind));
        if let Some(stray) = coherent.or(volatile).filter(|_| space != AddressSpace::Storage) {
            bail!(
                self.typer,
                INVALID_ATTRIBUTE,
                stray.span,
                "`@{}` can only be applied to a `var<storage>`",
                stray.kind
            );
        }
        let (coherent, volatile) = (coherent.is_some(), volatile.is_some());
        if let Some(init) = init.filter(|_| space != AddressSpace::Private) {
            bail!(
                self.typer,
                INVALID_DECLARATION,
                init.span,
                "a variable in the `{space}` address space cannot have an initializer"
            );
        }
        let binding = match (is_resource(space), group, binding) {
            (true, Some((group, _)), Some((binding, _))) => Some(Binding { group, binding }),
            (false, None, None) => None,
            (true, ..) => bail!(
                self.typer,
                INVALID_ATTRIBUTE,
                name.span,
                "{} needs both `@group` and `@binding`",
                self.typer.name(name.symbol)
            ),
            (false, Some((_, span)), _) | (false, _, Some((_, span))) => {
                bail!(
                    self.typer,
                    INVALID_ATTRIBUTE,
                    span,
                    "a `var<{space}>` is not bound, so it takes no `@group` or `@binding`"
                )
            }
        };
        let uses = self.typer.program.uses.since(first_use);
        Ok(Entity::Global(self.typer.program.globals.add(Global {
            name,
            space,
            access,
            ty,
            binding,
            coherent,
            volatile,
            init,
            uses,
        })))
    }
}

fn is_resource(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::Uniform | AddressSpace::Storage | AddressSpace::Handle)
}
