//! Subgroup and quad operations.

use spirv::GroupOperation;
use spirv::Op::*;

use super::arithmetic::result_is;
use super::scopes;
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{ANY_SCALAR, BOOL, FLOAT, INT, Module, Num, Scalar, UINT};

pub fn check(m: &Module, i: &Inst) -> Check {
    scopes::subgroup(m, i.arg(0))?;
    let (result, value) = (m.num(i.ty), m.num(i.arg(1)));
    match i.op {
        GroupNonUniformElect => boolean(result),
        GroupNonUniformAll | GroupNonUniformAny => boolean(result).and(predicate(value)),
        GroupNonUniformAllEqual => {
            require!(value.is(ANY_SCALAR), "the value must be a scalar or vector");
            boolean(result)
        }
        GroupNonUniformBallot => ballot(result).and(predicate(value)),
        GroupNonUniformInverseBallot => boolean(result).and(ballot(value)),
        GroupNonUniformBallotBitExtract => boolean(result).and(ballot(value)).and(index(m.num(i.arg(2)))),
        GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => index(result).and(ballot(value)),
        GroupNonUniformBallotBitCount => {
            require!(
                !m.vulkan() || i.arg(1) <= GroupOperation::ExclusiveScan as u32,
                "counting a ballot's bits must be a reduction or a scan",
                "OpGroupNonUniformBallotBitCount-04685"
            );
            index(result).and(ballot(m.num(i.arg(2))))
        }
        GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax => combine(m, i, FLOAT),
        GroupNonUniformUMin | GroupNonUniformUMax => combine(m, i, UINT),
        GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor => combine(m, i, BOOL),
        op if (GroupNonUniformIAdd..=GroupNonUniformBitwiseXor).contains(&op) => combine(m, i, INT),
        _ => exchange(m, i),
    }
}

fn boolean(result: Num) -> Check {
    require!(result.is_scalar(BOOL), "the result type must be bool");
    Ok(())
}

fn predicate(num: Num) -> Check {
    require!(num.is_scalar(BOOL), "the predicate must be a bool");
    Ok(())
}

fn ballot(num: Num) -> Check {
    require!(num.is_32(UINT, 4), "a ballot must be a vector of four 32-bit unsigned integers");
    Ok(())
}

fn index(num: Num) -> Check {
    require!(num.is_scalar(UINT), "an invocation's index, offset or count must be an unsigned integer scalar");
    Ok(())
}

fn cluster_size(m: &Module, id: u32) -> Check {
    require!(m.def(id).is_constant() && m.num(id).is_scalar(UINT), "the cluster size must be an unsigned constant");
    Ok(())
}

/// A reduction or scan.
fn combine(m: &Module, i: &Inst, kinds: Scalar) -> Check {
    result_is(m, i, kinds)?;
    require!(m.type_of(i.arg(2)) == i.ty, "the value must be of the result type");
    require!(i.arg(1) <= GroupOperation::ClusteredReduce as u32, Unsupported: "partitioned subgroup operations");
    match i.args.get(3) {
        Some(&size) => cluster_size(m, size)?,
        None => require!(i.arg(1) != GroupOperation::ClusteredReduce as u32, "ClusteredReduce needs a cluster size"),
    }
    Ok(())
}

/// A broadcast, shuffle, swap or rotation.
fn exchange(m: &Module, i: &Inst) -> Check {
    result_is(m, i, ANY_SCALAR)?;
    require!(m.type_of(i.arg(1)) == i.ty, "the value must be of the result type");
    let Some(&source) = i.args.get(2) else { return Ok(()) };
    index(m.num(source))?;
    let is_constant = m.def(source).is_constant();
    match i.op {
        GroupNonUniformQuadSwap => require!(is_constant, "the direction must be a constant"),
        GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast => {
            require!(is_constant || m.version >= 5, "before SPIR-V 1.5, the invocation to read must be a constant")
        }
        _ => {}
    }
    i.args.get(3).map_or(Ok(()), |&size| cluster_size(m, size))
}
