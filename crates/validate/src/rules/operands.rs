//! The number and kinds of an instruction's operands, as the grammar gives them.

use super::{capabilities, ids};
use crate::binary::{self, Inst, Site};
use crate::error::Check;
use crate::grammar::{self, Form, Kind, Operand, Quantifier};
use crate::module::{Class, Module};

#[inline(always)]
pub fn check(m: &mut Module, inst: &Inst, form: &Form) -> Check {
    require!(inst.args.len() >= form.min_ids.into(), "the instruction ends before its last operand");
    let (ids, rest) = inst.args.split_at(inst.args.len().min(form.max_ids.into()));
    for &id in ids {
        ids::use_id(m, inst.site(), id, form.accepts)?;
    }
    let left = walk(m, inst.site(), form.accepts, form.rest.get(), rest)?;
    require!(left.is_empty(), "the instruction has more operands than its opcode takes");
    Ok(())
}

/// Checks `operands` against the front of `words`, and returns the words left.
#[inline(always)]
fn walk<'w>(
    m: &mut Module,
    site: Site,
    accepts: Class,
    operands: &[Operand],
    mut words: &'w [u32],
) -> Check<&'w [u32]> {
    for operand in operands {
        let Some((&word, after)) = words.split_first() else {
            require!(operand.quantifier != Quantifier::One, "the instruction ends before its last operand");
            continue;
        };
        let repeats = operand.quantifier == Quantifier::ZeroOrMore;
        words = match operand.kind {
            Kind::LiteralInteger | Kind::LiteralFloat if repeats => &[],
            Kind::LiteralInteger | Kind::LiteralFloat => after,
            Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => {
                let (ids, after) = words.split_at(if repeats { words.len() } else { 1 });
                ids.iter().try_for_each(|&id| ids::use_id(m, site, id, accepts))?;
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
            kind => enumerated(m, site, accepts, kind, word, after)?,
        };
    }
    Ok(words)
}

#[inline(always)]
fn enumerated<'w>(
    m: &mut Module,
    site: Site,
    accepts: Class,
    kind: Kind,
    word: u32,
    mut parameters: &'w [u32],
) -> Check<&'w [u32]> {
    for part in grammar::parts(kind, word) {
        let Some(enumerant) = grammar::enumerant(kind, part) else { return unknown(kind, word) };
        capabilities::enumerant(m, kind, part, enumerant)?;
        parameters = match enumerant.parameters.get() {
            [] => parameters,
            [Operand { kind: Kind::LiteralInteger, quantifier: Quantifier::One }] if !parameters.is_empty() => {
                &parameters[1..]
            }
            operands => walk_parameters(m, site, accepts, operands, parameters)?,
        };
    }
    Ok(parameters)
}

/// Breaks the cycle of inlined calls.
#[inline(never)]
fn walk_parameters<'w>(
    m: &mut Module,
    site: Site,
    accepts: Class,
    operands: &[Operand],
    words: &'w [u32],
) -> Check<&'w [u32]> {
    walk(m, site, accepts, operands, words)
}

#[cold]
fn unknown<T>(kind: Kind, word: u32) -> Check<T> {
    // Extensions number their values from 4096, and new ones come with each release of the grammar, as do languages.
    if (4096..=0xffff).contains(&word) && !grammar::is_mask(kind) || kind == Kind::SourceLanguage && word < 64 {
        fail_with!(Unsupported, "the {kind:?} {word}, which is not in the SPIR-V grammar");
    }
    fail_with!(Invalid, "{word} is not a valid {kind:?}")
}
