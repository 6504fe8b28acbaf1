//! Appending instructions to a body.

use shc_base::arena::Arena;
use shc_consteval::Store;
use shc_types::TypeId;

use crate::{Body, Inst, InstId, Kind, Spec, Value};

/// Builds one body after another in the same scratch space.
#[derive(Debug)]
pub struct Builder<'s> {
    pub store: &'s mut Store,
    pub body: Body,
    /// The source offset that new instructions get.
    pub at: u32,
    /// The module's specialization constants, whose types the rules need.
    pub specs: Arena<Spec>,
}

impl<'s> Builder<'s> {
    pub fn new(store: &'s mut Store) -> Self {
        Self { store, body: Body::default(), at: 0, specs: Arena::default() }
    }

    /// Appends an instruction as it is.
    #[inline]
    pub fn push(&mut self, kind: Kind, ty: TypeId, args: &[Value]) -> Value {
        let args = self.body.operands.add_few(args.iter().copied());
        Value::inst(self.body.insts.add(Inst { kind, ty, args, at: self.at }))
    }

    /// Appends an instruction that has no result.
    #[inline]
    pub fn effect(&mut self, kind: Kind, args: &[Value]) {
        self.push(kind, TypeId::VOID, args);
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
