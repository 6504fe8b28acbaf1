//! Operations across a subgroup.
//!
//! The invocations that are earliest in the code go first, and each waits for the others before a loop's next turn.
//! With blocks in structured order, that brings them together again at each merge block.

use rspirv::spirv::{GlslStd450Op as Glsl, GroupOperation, Op};

use super::integer::{cut, signed_limits};
use super::invocation::{Invocation, Operation, Widths};
use super::module::Inst;
use super::{Cell, Trap, float, integer, unsupported};

pub const SIZE: usize = 4;

pub fn is_operation(op: Op) -> bool {
    (Op::GroupNonUniformElect as u32..=Op::GroupNonUniformQuadSwap as u32).contains(&(op as u32))
}

/// Takes the `active` members of a subgroup, which wait at one instruction, past it.
pub fn advance(members: &mut [Invocation<'_>], active: &[usize]) -> Result<(), Trap> {
    let inst = members[active[0]].module.code[members[active[0]].next];
    for &own in active {
        if is_operation(inst.op) {
            let result = result(members, active, own, inst)?;
            members[own].set(inst.result, &result);
        }
        let member = &mut members[own];
        match inst.op {
            Op::Branch | Op::BranchConditional | Op::Switch => member.jump(member.target(inst)?, &mut Vec::new()),
            _ => member.next += 1,
        }
    }
    Ok(())
}

fn result(members: &[Invocation<'_>], active: &[usize], own: usize, inst: Inst<'_>) -> Result<Vec<Cell>, Trap> {
    // The first operand is the scope.
    let args = &inst.args[1..];
    let number = || members[own].value(args[1])[0].map(|bits| bits as usize);
    // WGSL, like SPIR-V, allows any value from an invocation that is not active.
    let from = |other: usize| members[if active.contains(&other) { other } else { own }].value(args[0]).to_vec();
    let votes = || active.iter().try_fold(0, |mask, &id| members[id].value(args[0])[0].map(|vote| mask | vote << id));
    Ok(match inst.op {
        Op::GroupNonUniformElect => vec![Ok((own == active[0]).into())],
        Op::GroupNonUniformAll => vec![votes().map(|mask| (mask.count_ones() as usize == active.len()).into())],
        Op::GroupNonUniformAny => vec![votes().map(|mask| (mask != 0).into())],
        Op::GroupNonUniformBallot => vec![votes(), Ok(0), Ok(0), Ok(0)],
        Op::GroupNonUniformBroadcastFirst => from(active[0]),
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle | Op::GroupNonUniformQuadBroadcast => from(number()?),
        Op::GroupNonUniformShuffleXor => from(own ^ number()?),
        Op::GroupNonUniformShuffleUp => from(own.wrapping_sub(number()?)),
        Op::GroupNonUniformShuffleDown => from(own.wrapping_add(number()?)),
        Op::GroupNonUniformQuadSwap => from(own ^ (number()? + 1)),
        op => {
            let info = members[own].module.info(inst.ty);
            let (operation, identity) = reduction(op, info.width).ok_or_else(|| unsupported(op))?;
            let function = integer::function(operation).or(float::function(operation)).expect("a lane-wise operation");
            let end = match GroupOperation::from_u32(args[0]) {
                Some(GroupOperation::Reduce) => SIZE,
                Some(GroupOperation::InclusiveScan) => own + 1,
                Some(GroupOperation::ExclusiveScan) => own,
                other => return Err(unsupported(other)),
            };
            let widths = Widths { operand: info.width, result: info.width };
            let reduce = |lane: usize| {
                let mut cells = active.iter().filter(|&&id| id < end).map(|&id| members[id].value(args[1])[lane]);
                cells.try_fold(identity, |total, cell| function.call([total, cell?, 0, 0], widths))
            };
            (0..info.size).map(reduce).collect()
        }
    })
}

/// The operation that a reduction repeats, and the value that it starts from.
fn reduction(op: Op, width: u32) -> Option<(Operation, u64)> {
    let (least, greatest) = signed_limits(width);
    Some(match op {
        Op::GroupNonUniformIAdd => (Operation::Core(Op::IAdd), 0),
        Op::GroupNonUniformIMul => (Operation::Core(Op::IMul), 1),
        Op::GroupNonUniformFAdd => (Operation::Core(Op::FAdd), 0),
        Op::GroupNonUniformFMul => (Operation::Core(Op::FMul), float::encode(1.0, width)),
        Op::GroupNonUniformBitwiseAnd => (Operation::Core(Op::BitwiseAnd), cut(-1, width)),
        Op::GroupNonUniformBitwiseOr => (Operation::Core(Op::BitwiseOr), 0),
        Op::GroupNonUniformBitwiseXor => (Operation::Core(Op::BitwiseXor), 0),
        Op::GroupNonUniformUMin => (Operation::Glsl(Glsl::UMin), cut(-1, width)),
        Op::GroupNonUniformUMax => (Operation::Glsl(Glsl::UMax), 0),
        Op::GroupNonUniformSMin => (Operation::Glsl(Glsl::SMin), cut(greatest, width)),
        Op::GroupNonUniformSMax => (Operation::Glsl(Glsl::SMax), cut(least, width)),
        Op::GroupNonUniformFMin => (Operation::Glsl(Glsl::FMin), float::encode(f64::INFINITY, width)),
        Op::GroupNonUniformFMax => (Operation::Glsl(Glsl::FMax), float::encode(f64::NEG_INFINITY, width)),
        _ => return None,
    })
}
