//! Applying the lowering rules to each operation as it is appended.

use std::ops::{Deref, DerefMut};

use shc_consteval::Store;
use shc_ir::alu::{Alu, Flags};
use shc_ir::{Body, Builder, Gates, Kind, Source, Tally, Value};
use shc_types::TypeId;

use crate::rules::{self, Rewriter};

/// A [`Builder`] that expands the operations which the target lacks into those that it has.
#[derive(Debug)]
pub struct Expander<'s> {
    pub builder: Builder<'s>,
    pub gates: Gates,
    pub tally: Tally,
}

impl<'s> Expander<'s> {
    pub fn new(store: &'s mut Store, gates: Gates) -> Self {
        Self { builder: Builder::new(store), gates, tally: Tally::default() }
    }

    /// Appends an operation, or what the rules make of it.
    #[inline]
    pub fn alu(&mut self, op: Alu, ty: TypeId, args: &[Value]) -> Value {
        if op.is(Flags::LOWERED) || op.is(Flags::OPTIONAL) {
            return self.lowered(op, ty, args);
        }
        self.push(Kind::Alu(op), ty, args)
    }

    fn lowered(&mut self, op: Alu, ty: TypeId, args: &[Value]) -> Value {
        rules::lower(self, op, ty, args).unwrap_or_else(|| self.push(Kind::Alu(op), ty, args))
    }
}

impl<'s> Deref for Expander<'s> {
    type Target = Builder<'s>;
    #[inline]
    fn deref(&self) -> &Builder<'s> {
        &self.builder
    }
}

impl<'s> DerefMut for Expander<'s> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Builder<'s> {
        &mut self.builder
    }
}

impl Rewriter for Expander<'_> {
    fn store(&self) -> &Store {
        self.store
    }

    fn store_mut(&mut self) -> &mut Store {
        self.store
    }

    fn body(&self) -> &Body {
        &self.body
    }

    fn gates(&self) -> Gates {
        self.gates
    }

    fn tally(&mut self) -> &mut Tally {
        &mut self.tally
    }

    fn type_of(&self, value: Value) -> TypeId {
        match value.source() {
            Source::Inst(id) => self.body.insts[id].ty,
            Source::Const(id) => self.store.type_of(id),
            Source::Spec(id) => self.specs[id].ty,
            // No rule takes a pointer.
            Source::Global(_) => TypeId::VOID,
        }
    }

    fn fold(&mut self, op: Alu, ty: TypeId, args: &[Value]) -> Option<Value> {
        let is_kept = self.gates.contains(Gates::INVARIANT) && op.is_float_arithmetic(ty, self.type_of(args[0]));
        if is_kept { None } else { rules::fold(self.store, op, ty, args) }
    }

    fn append(&mut self, kind: Kind, ty: TypeId, args: &[Value]) -> Value {
        if let Kind::Alu(op) = kind { self.alu(op, ty, args) } else { self.push(kind, ty, args) }
    }
}
