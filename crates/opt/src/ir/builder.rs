//! Appending instructions to a body.

use shc_consteval::{Store, TypeId};
use shc_frontend::arena::Arena;

use super::{Body, Inst, InstId, Kind, Source, Spec, Value};
use crate::alu::{Alu, Flags};
use crate::rules::{self, Rewriter};
use crate::{Gates, Tally};

/// Builds one body after another in the same scratch space.
#[derive(Debug)]
pub struct Builder<'s> {
    pub store: &'s mut Store,
    pub gates: Gates,
    pub body: Body,
    /// The source offset that new instructions get.
    pub at: u32,
    /// The module's specialization constants, whose types the rules need.
    pub specs: Arena<Spec>,
    pub tally: Tally,
}

impl<'s> Builder<'s> {
    pub fn new(store: &'s mut Store, gates: Gates) -> Self {
        Self { store, gates, body: Body::default(), at: 0, specs: Arena::default(), tally: Tally::default() }
    }

    /// Appends an instruction as it is.
    #[inline]
    pub fn push(&mut self, kind: Kind, ty: TypeId, args: &[Value]) -> Value {
        let args = self.body.operands.add_all(args.iter().copied());
        Value::inst(self.body.insts.add(Inst { kind, ty, args, at: self.at }))
    }

    /// Appends an instruction that has no result.
    #[inline]
    pub fn effect(&mut self, kind: Kind, args: &[Value]) {
        self.push(kind, TypeId::VOID, args);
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

    /// Gives an earlier instruction other operands, such as an exit whose values were not known yet.
    #[inline]
    pub fn set_args(&mut self, inst: InstId, args: &[Value]) {
        self.body.insts[inst].args = self.body.operands.add_all(args.iter().copied());
    }

    /// Whether the current block has its exit.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.body.insts.last().is_some_and(|inst| inst.kind.is_exit())
    }

    /// Hands over the body, and starts an empty one.
    pub fn finish(&mut self) -> Body {
        let body = self.body.clone();
        self.body.insts.clear();
        self.body.operands.clear();
        body
    }
}

impl Rewriter for Builder<'_> {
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

    fn append(&mut self, kind: Kind, ty: TypeId, args: &[Value]) -> Value {
        if let Kind::Alu(op) = kind { self.alu(op, ty, args) } else { self.push(kind, ty, args) }
    }
}
