//! Instructions that look at neighbouring invocations: derivatives and subgroup operations.

use shc_ir::{Derivative, Reduction, Scan, Subgroup, Value};
use shc_types::{Scalar, ScalarKind, TypeId};
use spirv::{GroupOperation, Op, Scope};

use super::FunctionWriter;
use crate::Requirement;
use crate::words::Id;

impl FunctionWriter<'_, '_> {
    pub(super) fn derivative(&mut self, derivative: Derivative, ty: TypeId, args: &[Value]) -> Id {
        let op = match derivative {
            Derivative::X => Op::DPdx,
            Derivative::Y => Op::DPdy,
            Derivative::Width => Op::Fwidth,
            Derivative::FineX => Op::DPdxFine,
            Derivative::FineY => Op::DPdyFine,
            Derivative::FineWidth => Op::FwidthFine,
            Derivative::CoarseX => Op::DPdxCoarse,
            Derivative::CoarseY => Op::DPdyCoarse,
            Derivative::CoarseWidth => Op::FwidthCoarse,
        };
        if !matches!(op, Op::DPdx | Op::DPdy | Op::Fwidth) {
            self.module.require(Requirement::DerivativeControl);
        }
        self.plain(op, ty, args)
    }

    pub(super) fn subgroup(&mut self, op: Subgroup, ty: TypeId, args: &[Value]) -> Id {
        use Requirement::*;
        let (opcode, requirement) = match op {
            Subgroup::Elect => (Op::GroupNonUniformElect, GroupNonUniform),
            Subgroup::All => (Op::GroupNonUniformAll, GroupNonUniformVote),
            Subgroup::Any => (Op::GroupNonUniformAny, GroupNonUniformVote),
            Subgroup::Ballot => (Op::GroupNonUniformBallot, GroupNonUniformBallot),
            Subgroup::Broadcast => (Op::GroupNonUniformBroadcast, GroupNonUniformBallot),
            Subgroup::BroadcastFirst => (Op::GroupNonUniformBroadcastFirst, GroupNonUniformBallot),
            Subgroup::Shuffle => (Op::GroupNonUniformShuffle, GroupNonUniformShuffle),
            Subgroup::ShuffleXor => (Op::GroupNonUniformShuffleXor, GroupNonUniformShuffle),
            Subgroup::ShuffleUp => (Op::GroupNonUniformShuffleUp, GroupNonUniformShuffleRelative),
            Subgroup::ShuffleDown => (Op::GroupNonUniformShuffleDown, GroupNonUniformShuffleRelative),
            Subgroup::QuadBroadcast => (Op::GroupNonUniformQuadBroadcast, GroupNonUniformQuad),
            Subgroup::QuadSwap => (Op::GroupNonUniformQuadSwap, GroupNonUniformQuad),
            Subgroup::Reduce(op, _) => {
                (reduction(op, ty.component().unwrap_or(Scalar::U32)), GroupNonUniformArithmetic)
            }
        };
        self.module.require(requirement);
        if ty.component().is_some_and(|scalar| scalar == Scalar::F16 || scalar.is_int() && scalar.bits() != 32) {
            self.module.require(Requirement::SubgroupExtendedTypes);
        }
        let scope = self.module.number(Scope::Subgroup as u32);
        let operation = match op {
            Subgroup::Reduce(_, Scan::All) => GroupOperation::Reduce,
            Subgroup::Reduce(_, Scan::Inclusive) => GroupOperation::InclusiveScan,
            Subgroup::Reduce(_, Scan::Exclusive) => GroupOperation::ExclusiveScan,
            _ => return self.compute(opcode, ty, [scope], args, []),
        };
        self.compute(opcode, ty, [scope, operation as u32], args, [])
    }
}

fn reduction(op: Reduction, scalar: Scalar) -> Op {
    let [float, signed, unsigned] = match op {
        Reduction::Add => [Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd],
        Reduction::Mul => [Op::GroupNonUniformFMul, Op::GroupNonUniformIMul, Op::GroupNonUniformIMul],
        Reduction::Min => [Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin],
        Reduction::Max => [Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax],
        Reduction::And => [Op::GroupNonUniformBitwiseAnd; 3],
        Reduction::Or => [Op::GroupNonUniformBitwiseOr; 3],
        Reduction::Xor => [Op::GroupNonUniformBitwiseXor; 3],
    };
    match scalar.kind() {
        ScalarKind::Float => float,
        ScalarKind::Signed => signed,
        ScalarKind::Unsigned => unsigned,
        ScalarKind::Bool => unreachable!("`All` and `Any` reduce booleans"),
    }
}
