//! The body being written, and the questions that every part of the walk asks of it.

use shc_ir::alu::{Alu, with_sign};
use shc_ir::{Body, Inst, InstId, Kind, Module, Value};
use shc_types::{AddressSpace, TypeId};

pub struct Output<'m> {
    pub module: &'m mut Module,
    pub body: Body,
    /// The source offset that new instructions get.
    pub at: u32,
}

impl<'m> Output<'m> {
    /// With room for as much as `model` holds.
    pub fn new(module: &'m mut Module, model: &Body) -> Self {
        let mut body = Body::default();
        body.insts.reserve(model.insts.len());
        body.operands.reserve(model.operands.len());
        Self { module, body, at: 0 }
    }

    #[inline]
    pub fn push(&mut self, kind: Kind, ty: TypeId, args: &[Value]) -> InstId {
        let args = self.body.operands.add_few(args.iter().copied());
        self.body.insts.add(Inst { kind, ty, args, at: self.at })
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(&self.body, value)
    }

    #[inline]
    pub fn args(&self, id: InstId) -> &[Value] {
        self.body.args(&self.body.insts[id])
    }

    /// The instruction that defines `value`.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<(Kind, &[Value])> {
        let inst = &self.body.insts[value.as_inst()?];
        Some((inst.kind, self.body.args(inst)))
    }

    /// The bits of a constant integer.
    #[inline]
    pub fn index_of(&self, constant: Value) -> Option<u32> {
        self.module.store.integer(constant.as_constant()?).map(|index| index as u32)
    }

    /// See [`Module::lane_among`].
    pub fn lane_among(&self, parts: &[Value], lane: u32) -> Option<(Value, u32)> {
        self.module.lane_among(&self.body, parts, lane)
    }

    /// The pointer that `value` was loaded from, if that memory never changes and may be indexed at run time. Push
    /// constants may not: drivers assume that their indices are the same in all invocations.
    pub fn indexable_source(&self, value: Value) -> Option<Value> {
        let Some((Kind::Load, &[pointer])) = self.definition(value) else { return None };
        let root = self.body.split_pointer(pointer).0;
        let global = &self.module.globals[root.as_global()?];
        (self.module.is_read_only(root) && global.space != AddressSpace::Immediate).then_some(pointer)
    }

    /// The operand of a bitcast that changes signedness alone, for a use that does not care.
    #[inline]
    pub fn without_sign_change(&self, value: Value) -> Value {
        let bits = |value| with_sign(self.type_of(value), false);
        match self.definition(value) {
            Some((Kind::Alu(Alu::Bitcast), &[source])) if bits(source) == bits(value) => source,
            _ => value,
        }
    }
}
