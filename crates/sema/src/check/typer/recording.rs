//! Fills in the [`Record`] that an editor asks for. A build only tests that there is none.

use shc_base::Symbol;
use shc_base::arena::Id;
use shc_frontend::ast::{ExprId, ExprKind, Field, Ident};
use shc_types::Type;

use super::Typer;
use crate::check::report::{Checked, Reported};
use crate::check::scope::Entity;
use crate::check::typed::Typed;
use crate::record::Target;

impl Typer<'_> {
    #[cold]
    #[inline(never)]
    pub fn recorded_expression(&mut self, id: ExprId) -> Checked<Typed> {
        let typed = self.dispatch(id);
        if let ExprKind::Name(symbol) | ExprKind::Templated { name: symbol, .. } = self.ast.exprs[id].kind {
            self.record_name(id, symbol);
        }
        self.record_value(id, typed);
        typed
    }

    /// Notes what the name means in the current scope, even if its declaration has an error.
    #[cold]
    pub fn record_name(&mut self, id: ExprId, symbol: Symbol) {
        let Some(record) = &mut self.record else { return };
        record.expressions[id].target = match self.scopes.meanings[symbol] {
            Entity::Local(local) => Some(Target::Local(self.scopes.locals[local].name)),
            Entity::Predeclared(_) => Some(Target::Predeclared),
            _ => record.module_scope[symbol].map(Target::Declaration),
        };
    }

    #[cold]
    pub fn record_value(&mut self, id: ExprId, typed: Checked<Typed>) {
        let member = self.accessed_member(id);
        let (Some(record), Ok(typed)) = (&mut self.record, typed) else { return };
        let known = &mut record.expressions[id];
        known.target = known.target.or(member.map(Target::Member));
        known.ty = Some(typed.ty);
        // Where an expression is not evaluated, its value may be a stand-in.
        known.value = typed.operand.as_constant().filter(|_| !self.unevaluated);
        known.memory = typed.reference.map(|reference| (reference.space, reference.access));
    }

    fn accessed_member(&self, id: ExprId) -> Option<Id<Field>> {
        let (record, ExprKind::Member { base, name }) = (self.record.as_ref()?, self.ast.exprs[id].kind) else {
            return None;
        };
        let base = record.expressions[base].ty?;
        let Type::Struct(owner) = self.store.ty(self.store.pointee(base).unwrap_or(base)) else { return None };
        Some(record.fields.get(&owner)?.at(self.member_index(owner, name)? as usize))
    }

    #[inline]
    pub fn record_declaration(&mut self, name: Ident, entity: Entity) {
        if self.record.is_some() {
            self.record_declared(name, entity);
        }
    }

    #[cold]
    fn record_declared(&mut self, name: Ident, entity: Entity) {
        let (ty, value) = match entity {
            Entity::Local(local) => match self.scopes.locals[local].value {
                Ok(typed) => (typed.ty, typed.operand.as_constant()),
                Err(Reported) => return,
            },
            Entity::Type(ty) => (ty, None),
            Entity::Const(value) => (self.store.type_of(value), Some(value)),
            Entity::Override(id) => (self.program.overrides[id].ty, None),
            Entity::Global(id) => (self.program.globals[id].ty, None),
            Entity::Function(id) => (self.program.functions[id].result, None),
            Entity::Unknown | Entity::Pending(_) | Entity::Poisoned | Entity::Predeclared(_) => return,
        };
        if let Some(record) = &mut self.record {
            record.declarations.push(crate::record::Declared { name, ty, value });
        }
    }
}
