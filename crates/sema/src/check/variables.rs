//! `const`, `override`, `let` and `var`.

use shc_base::arena::{Id, List};
use shc_base::{Diagnostic, Span};
use shc_frontend::ast::{Attribute, ExprId, Variable, VariableKind};
use shc_types::{Access, AddressSpace, Binding, Count, Traits, Type, TypeId};

use super::attributes::Kind;
use super::scope::Entity;
use super::{Checked, Checker, Part, Reference, Typed};
use crate::codes;
use crate::program::{Constant, Early, Global, NodeKind, Override, Phase};

impl Checker<'_> {
    pub(super) fn module_variable(&mut self, attributes: List<Attribute>, id: Id<Variable>) -> Checked<Entity> {
        let variable = &self.ast.variables[id];
        match variable.kind {
            VariableKind::Var => self.global(attributes, variable),
            VariableKind::Override => self.override_declaration(attributes, variable),
            VariableKind::Const | VariableKind::Let => {
                self.attributes(attributes, &[], "a `const`")?;
                let value = self.const_declaration(variable, false)?;
                self.require_const(value, "the initializer of a `const`").map(Entity::Const)
            }
        }
    }

    pub(super) fn local_variable(&mut self, variable: &Variable) {
        let value = match variable.kind {
            VariableKind::Var => self.local_var(variable),
            VariableKind::Let => self.let_declaration(variable),
            VariableKind::Const | VariableKind::Override => self.const_declaration(variable, true),
        };
        self.declare_local(variable.name, value);
    }

    /// The declaration's type, and its initializer converted to that. Only a `const` may stay abstract.
    #[inline]
    fn type_and_value(&mut self, variable: &Variable) -> Checked<(TypeId, Option<Typed>)> {
        let declared = variable.ty.map(|ty| self.type_expression(ty)).transpose();
        let declared = declared.map_err(|_| self.salvage(variable.init.as_slice()))?;
        let value = match (variable.init.map(|init| self.value(init)).transpose()?, declared) {
            (Some(value), Some(ty)) => self.convert(value, ty)?,
            (Some(value), None) if variable.kind == VariableKind::Const => value,
            (Some(value), None) => self.concretize(value)?,
            (None, Some(ty)) => return Ok((ty, None)),
            (None, None) => {
                bail!(
                    self,
                    INVALID_DECLARATION,
                    variable.name.span,
                    "{} needs a type or an initializer",
                    self.name(variable.name.symbol)
                )
            }
        };
        Ok((value.ty, Some(value)))
    }

    #[inline]
    fn initializer(&mut self, variable: &Variable) -> Checked<Typed> {
        match self.type_and_value(variable)? {
            (_, Some(value)) => Ok(value),
            _ => bail!(
                self,
                INVALID_DECLARATION,
                variable.name.span,
                "{} needs an initializer",
                self.name(variable.name.symbol)
            ),
        }
    }

    /// Where to point when the declaration's type is at fault.
    fn type_span(&self, variable: &Variable) -> Span {
        variable.ty.or(variable.init).map_or(variable.name.span, |id| self.span(id))
    }

    fn const_declaration(&mut self, variable: &Variable, is_local: bool) -> Checked<Typed> {
        let typed = self.initializer(variable)?;
        let value = self.require_const(typed, "the initializer of a `const`")?;
        self.program.constants.push(Constant { name: variable.name, value, is_local });
        Ok(typed)
    }

    fn let_declaration(&mut self, variable: &Variable) -> Checked<Typed> {
        let value = self.initializer(variable)?;
        if !self.is_passable(value.ty) {
            bail!(self, INVALID_TYPE, self.type_span(variable), "a `let` cannot hold {}", self.spell(value.ty));
        }
        let kind = NodeKind::Let { name: variable.name.symbol, value: value.operand };
        Ok(self.emit(kind, value.ty, Phase::Runtime, variable.name.span))
    }

    /// Whether a `let` or a parameter may have this type.
    #[inline]
    pub(super) fn is_passable(&self, ty: TypeId) -> bool {
        let info = self.store.info(ty);
        info.traits.contains(Traits::CONSTRUCTIBLE)
            || matches!(info.ty, Type::Pointer { .. } | Type::Texture(_) | Type::Sampler { .. })
    }

    fn local_var(&mut self, variable: &Variable) -> Checked<Typed> {
        let (space, access) = (AddressSpace::Function, Access::ReadWrite);
        if let Some((other, _)) = self.var_template(variable)?.filter(|declared| declared.0 != space) {
            bail!(
                self,
                INVALID_DECLARATION,
                variable.name.span,
                "a `var<{other}>` must be declared outside any function"
            );
        }
        let (ty, init) = self.type_and_value(variable)?;
        if !self.store.is(ty, Traits::CONSTRUCTIBLE) {
            self.check_store_type(space, access, ty, self.type_span(variable))?;
        }
        let kind = NodeKind::Var { name: variable.name.symbol, init: init.map(|init| init.operand) };
        Ok(self.emit_reference(kind, ty, Reference { space, access, part: Part::Whole }, variable.name.span))
    }

    #[inline]
    fn var_template(&mut self, variable: &Variable) -> Checked<Option<(AddressSpace, Access)>> {
        match self.ast.expr_lists[variable.template] {
            [] => Ok(None),
            [_, _, extra, ..] => bail!(
                self,
                INVALID_DECLARATION,
                self.span(extra),
                "a `var` takes an address space and an access mode, and no more"
            ),
            [space, ref access @ ..] => self.space_and_access(space, access.first()).map(Some),
        }
    }

    /// The type of a module-scope `var` or `override`, and its initializer, which is an override-expression.
    fn type_and_early_value(&mut self, variable: &Variable) -> Checked<(TypeId, Option<Early>)> {
        if variable.init.is_none() {
            return Ok((self.type_and_value(variable)?.0, None));
        }
        let mut ty = TypeId::VOID;
        let init = self.early("an initializer at module scope", |checker| {
            checker.initializer(variable).inspect(|value| ty = value.ty)
        })?;
        Ok((ty, Some(init)))
    }

    fn override_declaration(&mut self, attributes: List<Attribute>, variable: &Variable) -> Checked<Entity> {
        let first_use = self.program.uses.next_id();
        let attributes = self.attributes(attributes, &[Kind::Id], "an `override`")?;
        let id = self.number(&attributes, Kind::Id)?.map(|(id, span)| self.override_id(id, span)).transpose()?;
        let (ty, init) = self.type_and_early_value(variable)?;
        if !ty.is_scalar() {
            bail!(
                self,
                INVALID_TYPE,
                self.type_span(variable),
                "an `override` must be a scalar, not {}",
                self.spell(ty)
            );
        }
        let uses = self.program.uses.since(first_use);
        Ok(Entity::Override(self.program.overrides.add(Override { name: variable.name, ty, id, init, uses })))
    }

    fn override_id(&mut self, id: u32, span: Span) -> Checked<u16> {
        let Ok(id) = u16::try_from(id) else {
            bail!(self, OUT_OF_RANGE, span, "an `@id` must be at most {}", u16::MAX)
        };
        match self.override_ids.insert(id, span) {
            None => Ok(id),
            Some(first) => {
                let error =
                    Diagnostic::error(codes::INVALID_ATTRIBUTE, span, format!("two overrides have `@id({id})`"));
                Err(self.report(error.label(first, "first used here")))
            }
        }
    }

    fn global(&mut self, attributes: List<Attribute>, variable: &Variable) -> Checked<Entity> {
        let (first_use, name) = (self.program.uses.next_id(), variable.name);
        let attributes = self.attributes(attributes, &[Kind::Group, Kind::Binding], "a `var`")?;
        let (group, binding) = (self.number(&attributes, Kind::Group)?, self.number(&attributes, Kind::Binding)?);
        let (space, access) = self.var_template(variable)?.unwrap_or((AddressSpace::Handle, Access::Read));
        if space == AddressSpace::Function {
            bail!(
                self,
                INVALID_DECLARATION,
                name.span,
                "a `var<function>` must be inside a function; here, use `var<private>`"
            );
        }
        let (ty, init) = self.type_and_early_value(variable)?;
        let element = match self.store.ty(ty) {
            Type::BindingArray { element, .. } if is_resource(space) => element,
            _ => ty,
        };
        self.check_store_type(space, access, element, self.type_span(variable))?;
        if let Some(init) = init.filter(|_| space != AddressSpace::Private) {
            bail!(
                self,
                INVALID_DECLARATION,
                init.span,
                "a variable in the `{space}` address space cannot have an initializer"
            );
        }
        let binding = match (is_resource(space), group, binding) {
            (true, Some((group, _)), Some((binding, _))) => Some(Binding { group, binding }),
            (false, None, None) => None,
            (true, ..) => bail!(
                self,
                INVALID_ATTRIBUTE,
                name.span,
                "{} needs both `@group` and `@binding`",
                self.name(name.symbol)
            ),
            (false, Some((_, span)), _) | (false, _, Some((_, span))) => {
                bail!(
                    self,
                    INVALID_ATTRIBUTE,
                    span,
                    "a `var<{space}>` is not bound, so it takes no `@group` or `@binding`"
                )
            }
        };
        let uses = self.program.uses.since(first_use);
        Ok(Entity::Global(self.program.globals.add(Global { name, space, access, ty, binding, init, uses })))
    }

    /// Checks that a variable in `space` may have type `ty`.
    pub(super) fn check_store_type(
        &mut self,
        space: AddressSpace,
        access: Access,
        ty: TypeId,
        span: Span,
    ) -> Checked<()> {
        use AddressSpace::{Function, Handle, Immediate, Private, Storage, Uniform, Workgroup};
        let info = self.store.info(ty);
        let has = |traits| info.traits.contains(traits);
        let is_handle = matches!(info.ty, Type::Texture(_) | Type::Sampler { .. });
        let is_shared = matches!(space, Uniform | Storage | Immediate);
        let reason = match space {
            Handle if is_handle => return Ok(()),
            Handle => {
                let error = Diagnostic::error(
                    codes::INVALID_DECLARATION,
                    span,
                    "a module-scope `var` of this type needs an address space",
                );
                return Err(
                    self.report(error.help("write `var<private>`, `var<workgroup>`, `var<uniform>` or `var<storage>`"))
                );
            }
            _ if is_handle => {
                "a texture or sampler is declared at module scope as a plain `var`, with no address space"
            }
            _ if matches!(info.ty, Type::Pointer { .. }) => "a pointer cannot be stored; name it with `let`",
            _ if matches!(info.ty, Type::BindingArray { .. }) => "only a bound variable can be a binding array",
            _ if has(Traits::HAS_ATOMIC)
                && !(space == Workgroup || space == Storage && access == Access::ReadWrite) =>
            {
                "atomics live only in `workgroup` and in `storage, read_write`"
            }
            _ if space != Workgroup && has(Traits::FIXED_FOOTPRINT) && !has(Traits::CREATION_FIXED) => {
                "only a `workgroup` variable can be sized by an override"
            }
            _ if space != Storage && !has(Traits::FIXED_FOOTPRINT) => "only a `storage` variable can be runtime-sized",
            _ if is_shared && !has(Traits::HOST_SHAREABLE) => "`bool` has no layout that the host can share; use `u32`",
            Function | Private | Immediate if matches!(info.ty, Type::Buffer(Count::Fixed(_))) => {
                "a `buffer` lives in `storage`, `uniform` or `workgroup`"
            }
            Immediate if has(Traits::HAS_ARRAY) => "immediate data cannot hold arrays",
            _ => return Ok(()),
        };
        let message = format!("{} cannot be in the `{space}` address space: {reason}", self.spell(ty));
        Err(self.report(Diagnostic::error(codes::INVALID_TYPE, span, message)))
    }

    pub(super) fn assertion(&mut self, condition: ExprId) -> Checked<()> {
        let condition = self.condition(condition)?;
        let value = self.require_const(condition, "the condition of a `const_assert`")?;
        if self.store.integer(value) == Some(0) {
            bail!(self, ASSERTION, condition.span, "this assertion is false");
        }
        Ok(())
    }
}

fn is_resource(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::Uniform | AddressSpace::Storage | AddressSpace::Handle)
}
