//! Appending instructions to a body.

use shc_consteval::{Store, TypeId};

use super::{Body, Inst, InstId, Kind, Value};
use crate::Gates;
use crate::alu::Alu;

/// Builds one body after another in the same scratch space.
#[derive(Debug)]
pub struct Builder<'s> {
    pub store: &'s mut Store,
    pub gates: Gates,
    pub body: Body,
    /// The source offset that new instructions get.
    pub at: u32,
}

impl<'s> Builder<'s> {
    pub fn new(store: &'s mut Store, gates: Gates) -> Self {
        Self { store, gates, body: Body::default(), at: 0 }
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
        self.push(Kind::Alu(op), ty, args)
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
