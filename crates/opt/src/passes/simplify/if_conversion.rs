//! If-conversion: decides whether an `If` can become selects, because both its blocks are short and harmless to run.
//!
//! ```text
//! if %c
//!   %0 = fmul %x, 2.0f          %0 = fmul %x, 2.0f
//!   yield %0              =>    %1 = select %c, %0, %x
//! else
//!   yield %x
//! end
//! %1 = phi.0
//! ```
//!
//! The blocks have been simplified already, so a guard that the condition made needless is gone. An instruction with
//! undefined cases is therefore harmless only if constants rule those out.

use shc_ir::alu::{Alu, Flags};
use shc_ir::{Cutoffs, Effects, Inst, InstId, Kind, Value};
use shc_types::{AddressSpace, Type};

use super::output::Output;
use super::ranges::Ranges;

// What running an instruction needlessly costs, in simple operations.
const FREE: u32 = 0;
const SIMPLE: u32 = 1;
const LOAD: u32 = 2;
/// Drivers turn it into a multiplication and shifts.
const DIVISION_BY_CONSTANT: u32 = 4;
const COSTLY: u32 = 6;

/// Whether to convert the `If` at `start`, at whose end only the two `yields` arrive.
pub fn is_worthwhile(out: &Output<'_>, ranges: &Ranges, cutoffs: &Cutoffs, start: InstId, yields: [InstId; 2]) -> bool {
    let (insts, [first, second]) = (out.body.insts.as_slice(), yields.map(InstId::index));
    if second - start.index() > cutoffs.select_region as usize || insts[first + 1].kind != Kind::Else {
        return false;
    }
    let blocks = insts[start.index() + 1..first].iter().chain(&insts[first + 2..second]);
    let work: Option<u32> = blocks.map(|inst| cost(out, ranges, inst)).sum();
    let can_select = |(&a, &b): (&Value, &Value)| a == b || out.type_of(a).lanes().is_some();
    work.is_some_and(|work| work <= cutoffs.select_work)
        && out.args(yields[0]).iter().zip(out.args(yields[1])).all(can_select)
}

/// Nothing if the instruction must not run needlessly.
fn cost(out: &Output<'_>, ranges: &Ranges, inst: &Inst) -> Option<u32> {
    use Alu::*;
    let args = out.body.args(inst);
    let constant_from = |first: usize| are_constant(&args[first..]);
    match inst.kind {
        kind if !kind.has(Effects::SPECULATABLE) => None,
        Kind::Access => constant_from(1).then_some(FREE),
        Kind::Load => (inst.ty.lanes().is_some() && can_always_load(out, args[0])).then_some(LOAD),
        Kind::Alu(SDiv | SRem | ConvertFToS | ConvertFToU) => None,
        Kind::Alu(UDiv | UMod) => (constant_from(1) && ranges.is_nonzero(out, args[1])).then_some(DIVISION_BY_CONSTANT),
        Kind::Alu(ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic) => constant_from(1).then_some(SIMPLE),
        Kind::Alu(BitFieldUExtract | BitFieldSExtract) => constant_from(1).then_some(SIMPLE),
        Kind::Alu(BitFieldInsert) => constant_from(2).then_some(SIMPLE),
        Kind::Alu(op) => Some(if op.is(Flags::COSTLY) { COSTLY } else { SIMPLE }),
        // The rest only move parts about.
        _ => Some(FREE),
    }
}

fn are_constant(values: &[Value]) -> bool {
    values.iter().all(|value| value.as_constant().is_some())
}

/// Others may be writing shared memory, and the engine need not bind all of a binding array.
fn can_always_load(out: &Output<'_>, pointer: Value) -> bool {
    use AddressSpace::*;
    let (root, indices) = out.body.split_pointer(pointer);
    let is_harmless = root.as_global().map(|id| &out.module.globals[id]).is_none_or(|global| {
        matches!(global.space, Private | Uniform | Immediate)
            && !matches!(out.module.store.ty(global.ty), Type::BindingArray { .. })
    });
    is_harmless && are_constant(indices)
}
