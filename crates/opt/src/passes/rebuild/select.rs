//! Replaces an `If` whose blocks are short and harmless to run by selects.

use shc_ir::alu::{Alu, Flags, Reading};
use shc_ir::{Inst, InstId, Kind, Value};
use shc_types::{AddressSpace, Scalar, Type, TypeId};

use super::Rebuilder;
use crate::passes::split_pointer;
use crate::rules::Rewriter;

impl Rebuilder<'_> {
    /// Converts the `If` at `start`, whose two blocks end in `yields`, and leaves the values at its end in `results`.
    pub(super) fn convert_to_selects(&mut self, start: usize, yields: [InstId; 2], results: &mut Vec<Value>) -> bool {
        let [first, second] = yields.map(|exit| exit.index());
        if second - start > self.cutoffs.select_region as usize
            || self.out.insts[InstId::new(first + 1)].kind != Kind::Else
        {
            return false;
        }
        let insts = self.out.insts.as_slice();
        let work = insts[start + 1..first].iter().chain(&insts[first + 2..second]).map(|inst| self.work(inst));
        let [when_true, when_false] = yields.map(|exit| self.out.insts[exit].args);
        let mut pairs = self.out.operands[when_true].iter().zip(&self.out.operands[when_false]);
        if work.sum::<Option<u32>>().is_none_or(|work| work > self.cutoffs.select_work)
            || pairs.any(|(&a, &b)| a != b && self.type_of(a).lanes().is_none())
        {
            return false;
        }
        let condition = self.out.args(&insts[start])[0];
        for marker in [start, first, first + 1, second] {
            self.out.insts[InstId::new(marker)].erase();
        }
        results.clear();
        for (a, b) in when_true.ids().zip(when_false.ids()) {
            let (a, b) = (self.out.operands[a], self.out.operands[b]);
            let ty = self.type_of(a);
            results.push(if a == b { a } else { self.select(ty, condition, a, b) });
        }
        true
    }

    fn select(&mut self, ty: TypeId, condition: Value, a: Value, b: Value) -> Value {
        let condition = self.splat(ty.with_component(Scalar::Bool), condition);
        self.alu(Alu::Select, ty, &mut [condition, a, b])
    }

    /// What running the instruction needlessly costs, unless that is unsafe. A guard that the condition made needless
    /// is gone by now, so an instruction with undefined cases is safe only if constants rule them out.
    fn work(&self, inst: &Inst) -> Option<u32> {
        use Alu::*;
        let args = self.out.args(inst);
        let is_constant = |arg: &Value| arg.as_constant().is_some();
        let fixed = |from: usize| args[from..].iter().all(is_constant);
        match inst.kind {
            Kind::Nop | Kind::Construct | Kind::Extract(_) | Kind::Insert(_) | Kind::Shuffle(_) => Some(0),
            Kind::Access => fixed(1).then_some(0),
            Kind::Load => {
                let (root, indices) = split_pointer(&self.out, args[0]);
                // Others may be writing shared memory, and the engine need not bind all of a binding array.
                let is_harmless = root.as_global().map(|id| &self.module.globals[id]).is_none_or(|global| {
                    !matches!(global.space, AddressSpace::Storage | AddressSpace::Workgroup)
                        && !matches!(self.module.store.ty(global.ty), Type::BindingArray { .. })
                });
                (is_harmless && indices.iter().all(is_constant) && inst.ty.lanes().is_some()).then_some(2)
            }
            Kind::Alu(SDiv | SRem) => None,
            Kind::Alu(UDiv | UMod) => (fixed(1) && self.range(args[1]).bounds(Reading::Unsigned).0 > 0).then_some(4),
            Kind::Alu(ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic) => fixed(1).then_some(1),
            Kind::Alu(BitFieldUExtract | BitFieldSExtract) => fixed(1).then_some(1),
            Kind::Alu(BitFieldInsert) => fixed(2).then_some(1),
            Kind::Alu(op) => Some(if op.is(Flags::COSTLY) { 6 } else { 1 }),
            _ => None,
        }
    }
}
