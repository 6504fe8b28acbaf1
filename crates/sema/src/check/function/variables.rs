//! A function's own `const`, `let` and `var`.

use shc_frontend::ast::{Ident, Variable, VariableKind};
use shc_types::{Access, AddressSpace, Traits};

use super::FunctionChecker;
use crate::builtins;
use crate::check::report::{Checked, Reported};
use crate::check::scope::redeclared;
use crate::check::type_rules::{check_store_type, is_passable};
use crate::check::typed::{Part, Reference, Typed};
use crate::program::{NodeKind, Operand, Phase};

impl FunctionChecker<'_, '_> {
    pub fn local_variable(&mut self, variable: &Variable) {
        let value = match variable.kind {
            VariableKind::Var => self.local_var(variable),
            VariableKind::Let => self.let_declaration(variable),
            VariableKind::Const | VariableKind::Override => self.typer.const_declaration(variable, true),
        };
        self.declare_local(variable.name, value);
    }

    fn let_declaration(&mut self, variable: &Variable) -> Checked<Typed> {
        let (ty, value) = self.typer.local_type_and_value(variable)?;
        if !is_passable(&self.typer.store, ty) {
            // With no value, the initializer has had its own error.
            value.ok_or(Reported)?;
            bail!(
                self.typer,
                INVALID_TYPE,
                self.typer.type_span(variable),
                "a `let` cannot hold {}",
                self.typer.spell(ty)
            );
        }
        let value = value.map_or_else(|| Operand::constant(self.typer.store.zero(ty)), |value| value.operand);
        Ok(self.typer.emit(NodeKind::Let { name: variable.name.symbol, value }, ty, Phase::Runtime, variable.name.span))
    }

    fn local_var(&mut self, variable: &Variable) -> Checked<Typed> {
        let (space, access) = (AddressSpace::Function, Access::ReadWrite);
        if let Some((other, _)) = self.typer.var_template(variable)?.filter(|declared| declared.0 != space) {
            bail!(
                self.typer,
                INVALID_DECLARATION,
                variable.name.span,
                "a `var<{other}>` must be declared outside any function"
            );
        }
        let (ty, init) = self.typer.local_type_and_value(variable)?;
        if variable.init.is_some() && init.is_none() && !self.typer.store.is(ty, Traits::CONSTRUCTIBLE) {
            return Err(Reported);
        }
        if !self.typer.store.is(ty, Traits::CONSTRUCTIBLE) {
            self.typer.report.check(check_store_type(
                &self.typer.store,
                space,
                access,
                ty,
                self.typer.type_span(variable),
            ))?;
        }
        self.typer.restrict(builtins::type_stages(self.typer.store.info(ty)));
        let kind = NodeKind::Var { name: variable.name.symbol, init: init.map(|init| init.operand) };
        Ok(self.typer.emit_reference(kind, ty, Reference { space, access, part: Part::Whole }, variable.name.span))
    }

    pub fn declare_local(&mut self, name: Ident, value: Checked<Typed>) {
        if let Some(earlier) = self.typer.scopes.declare(name, value) {
            self.typer.report.add(redeclared(self.typer.ast, name, earlier.span));
        }
        self.typer.record_declaration(name, self.typer.scopes.meanings[name.symbol]);
    }
}
