//! The forms of the commonest opcodes as constants, so that the compiler can specialise the pass for each of them.
//! They repeat what `shape` derives from the grammar, and a test holds the two equal.

use rspirv::grammar::OperandKind::{self as Kind, *};
use rspirv::grammar::{LogicalOperand, OperandQuantifier};
use rspirv::spirv::Op;

use super::Form;

const fn one(kind: Kind) -> LogicalOperand {
    LogicalOperand { kind, quantifier: OperandQuantifier::One }
}

const fn optional(kind: Kind) -> LogicalOperand {
    LogicalOperand { kind, quantifier: OperandQuantifier::ZeroOrOne }
}

const fn any(kind: Kind) -> LogicalOperand {
    LogicalOperand { kind, quantifier: OperandQuantifier::ZeroOrMore }
}

const MANY: u16 = u16::MAX;

/// The form of `op`, which must be one that `for_common_opcodes` lists.
pub const fn common(op: Op) -> Form {
    let (results, min_ids, max_ids, rest): (_, _, _, &[LogicalOperand]) = match op {
        Op::Load => (2, 1, 1, const { &[optional(MemoryAccess)] }),
        Op::Store => (0, 2, 2, const { &[optional(MemoryAccess)] }),
        Op::AccessChain | Op::FunctionCall => (2, 1, MANY, &[]),
        Op::Variable => (2, 0, 0, const { &[one(StorageClass), optional(IdRef)] }),
        Op::CompositeExtract => (2, 1, 1, const { &[any(LiteralInteger)] }),
        Op::VectorShuffle => (2, 2, 2, const { &[any(LiteralInteger)] }),
        Op::CompositeConstruct => (2, 0, MANY, &[]),
        Op::ExtInst => (2, 1, 1, const { &[one(LiteralExtInstInteger), any(IdRef)] }),
        Op::Constant => (2, 0, 0, const { &[one(LiteralContextDependentNumber)] }),
        Op::Phi => (2, 0, 0, const { &[any(PairIdRefIdRef)] }),
        Op::Label => (1, 0, 0, &[]),
        Op::Branch => (0, 1, 1, &[]),
        Op::BranchConditional => (0, 3, 3, const { &[any(LiteralInteger)] }),
        Op::SelectionMerge => (0, 1, 1, const { &[one(SelectionControl)] }),
        Op::Decorate => (0, 1, 1, const { &[one(Decoration)] }),
        Op::MemberDecorate => (0, 1, 1, const { &[one(LiteralInteger), one(Decoration)] }),
        _ => (2, 2, 2, &[]),
    };
    Form::new(op, results, min_ids, max_ids, rest)
}

/// Calls the macro `$with` with the names of the common opcodes.
macro_rules! for_common_opcodes {
    ($with:ident) => {
        $with!(
            Load Store AccessChain FunctionCall Variable CompositeExtract VectorShuffle CompositeConstruct ExtInst
            Constant Phi Label Branch BranchConditional SelectionMerge Decorate MemberDecorate
            FMul FAdd FSub FDiv IAdd ISub IMul BitwiseAnd VectorTimesScalar
        )
    };
}
pub(crate) use for_common_opcodes;

#[test]
fn common_forms_match_the_grammar() {
    macro_rules! list {
        ($($op:ident)+) => { [$(Op::$op),+] };
    }
    for op in for_common_opcodes!(list) {
        let shape = super::shape(op as u16).unwrap();
        assert!(shape.form == common(op) && !shape.gated, "{op:?}");
    }
}
