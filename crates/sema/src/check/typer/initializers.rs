//! What declarations have in common, inside a function and outside.

use shc_base::Span;
use shc_frontend::ast::{ExprId, Variable, VariableKind};
use shc_types::{Access, AddressSpace, TypeId};

use super::Typer;
use crate::check::report::Checked;
use crate::check::typed::Typed;
use crate::program::Constant;

impl Typer<'_> {
    /// The declaration's type, and its initializer converted to that. Only a `const` may stay abstract.
    #[inline]
    pub fn type_and_value(&mut self, variable: &Variable) -> Checked<(TypeId, Option<Typed>)> {
        let declared = self.declared_type(variable)?;
        self.initialize(variable, declared)
    }

    /// As [`Self::type_and_value`], but an error in the initializer leaves the declared type standing, with no value. So the
    /// name's uses are still checked, and an editor knows its members.
    #[inline]
    pub fn local_type_and_value(&mut self, variable: &Variable) -> Checked<(TypeId, Option<Typed>)> {
        let declared = self.declared_type(variable)?;
        self.initialize(variable, declared).or_else(|reported| Ok((declared.ok_or(reported)?, None)))
    }

    #[inline]
    fn declared_type(&mut self, variable: &Variable) -> Checked<Option<TypeId>> {
        variable.ty.map(|ty| self.type_expression(ty)).transpose().map_err(|_| self.salvage(variable.init.as_slice()))
    }

    #[inline]
    fn initialize(&mut self, variable: &Variable, declared: Option<TypeId>) -> Checked<(TypeId, Option<Typed>)> {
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
    pub fn initializer(&mut self, variable: &Variable) -> Checked<Typed> {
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
    pub fn type_span(&self, variable: &Variable) -> Span {
        variable.ty.or(variable.init).map_or(variable.name.span, |id| self.span(id))
    }

    pub fn const_declaration(&mut self, variable: &Variable, is_local: bool) -> Checked<Typed> {
        let typed = self.initializer(variable)?;
        let value = self.require_const(typed, "the initializer of a `const`")?;
        self.program.constants.push(Constant { name: variable.name, value, is_local });
        Ok(typed)
    }

    #[inline]
    pub fn var_template(&mut self, variable: &Variable) -> Checked<Option<(AddressSpace, Access)>> {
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

    pub fn assertion(&mut self, condition: ExprId) -> Checked<()> {
        let condition = self.condition(condition)?;
        let value = self.require_const(condition, "the condition of a `const_assert`")?;
        if self.store.integer(value) == Some(0) {
            bail!(self, ASSERTION, condition.span, "this assertion is false");
        }
        Ok(())
    }
}
