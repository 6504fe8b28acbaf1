//! The number and kinds of an instruction's operands, as the grammar gives them.

use rspirv::grammar::{LogicalOperand, OperandKind as Kind, OperandQuantifier};

use super::{capabilities, ids};
use crate::binary::{self, Inst};
use crate::error::Check;
use crate::grammar::{self, Shape};
use crate::module::{Class, Module};

#[inline(always)]
pub fn check(m: &mut Module, inst: &Inst, shape: &Shape) -> Check {
    require!(inst.args.len() >= shape.min_ids.into(), "the instruction ends before its last operand");
    let (ids, rest) = inst.args.split_at(inst.args.len().min(shape.max_ids.into()));
    for &id in ids {
        ids::use_id(m, inst, id, shape.accepts)?;
    }
    if rest.is_empty() && shape.rest_optional { Ok(()) } else { remaining(m, inst, shape, rest) }
}

#[inline(never)]
fn remaining(m: &mut Module, inst: &Inst, shape: &Shape, words: &[u32]) -> Check {
    let left = walk(m, inst, shape.accepts, shape.rest, words)?;
    require!(left.is_empty(), "the instruction has more operands than its opcode takes");
    Ok(())
}

/// Checks `operands` against the front of `words`, and returns the words left.
#[inline(always)]
fn walk<'w>(
    m: &mut Module,
    inst: &Inst,
    accepts: Class,
    operands: &[LogicalOperand],
    mut words: &'w [u32],
) -> Check<&'w [u32]> {
    for operand in operands {
        let Some((&word, after)) = words.split_first() else {
            require!(operand.quantifier != OperandQuantifier::One, "the instruction ends before its last operand");
            continue;
        };
        let repeats = operand.quantifier == OperandQuantifier::ZeroOrMore;
        words = match operand.kind {
            Kind::LiteralInteger | Kind::LiteralFloat if repeats => &[],
            Kind::LiteralInteger | Kind::LiteralFloat => after,
            Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => {
                let (ids, after) = words.split_at(if repeats { words.len() } else { 1 });
                ids.iter().try_for_each(|&id| ids::use_id(m, inst, id, accepts))?;
                after
            }
            Kind::LiteralString => binary::split_string(words)?.1,
            // What these words mean depends on types or instruction sets, so the opcode's own rule reads them.
            Kind::LiteralContextDependentNumber
            | Kind::LiteralExtInstInteger
            | Kind::LiteralSpecConstantOpInteger
            | Kind::PairLiteralIntegerIdRef
            | Kind::PairIdRefLiteralInteger
            | Kind::PairIdRefIdRef => return Ok(&[]),
            kind => enumerated(m, inst, accepts, kind, word, after)?,
        };
    }
    Ok(words)
}

fn enumerated<'w>(
    m: &mut Module,
    inst: &Inst,
    accepts: Class,
    kind: Kind,
    word: u32,
    mut parameters: &'w [u32],
) -> Check<&'w [u32]> {
    for part in grammar::parts(kind, word) {
        let Some(enumerant) = grammar::enumerant(kind, part) else { return unknown(kind, word) };
        capabilities::enumerant(m, kind, part, &enumerant)?;
        parameters = walk(m, inst, accepts, &enumerant.parameters, parameters)?;
    }
    Ok(parameters)
}

#[cold]
fn unknown<T>(kind: Kind, word: u32) -> Check<T> {
    fail_with!(Invalid, "{word} is not a valid {kind:?}")
}
