//! Blocks, branches and phis, and the checks that need a whole function's graph.

use rustc_hash::FxHashSet;
use spirv::{Capability, LoopControl, Op};

use super::dominators::Dominators;
use super::structure::Structure;
use super::{constants, ids};
use crate::binary::Inst;
use crate::error::Check;
use crate::module::{BOOL, Block, Body, Class, Cursor, INT, Module, Stages, Traits};

/// Memory that one function's checks leave to the next.
#[derive(Default)]
pub struct Scratch {
    /// Of the graph in which a header also leads to its merge block and continue target.
    structural: Dominators,
    actual: Dominators,
    structure: Structure,
    marks: Vec<Marks>,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    predecessors: u32,
    is_merge: bool,
    /// The last phi to name this block as a parent.
    named_by: u32,
}

#[inline(always)]
pub fn label(m: &mut Module, i: &Inst) -> Check {
    let body = &mut m.body;
    body.block = body.entry_block + body.blocks.len() as u32;
    let number = body.block;
    m.def_mut(i.id).link = number;
    Ok(())
}

pub fn phi<'a>(m: &mut Module<'a>, i: &Inst<'a>) -> Check {
    let ty = m.def(i.ty);
    require!(ty.op != Op::TypeVoid, "OpPhi cannot be void");
    require!(
        !ty.traits.contains(Traits::OPAQUE) || !m.has(Capability::Shader),
        "OpPhi cannot choose between images or samplers"
    );
    m.body.phis.push((*i, m.body.blocks.len() as u32));
    Ok(())
}

#[inline(always)]
pub fn merge(m: &mut Module, i: &Inst) -> Check {
    m.body.edges.push(i.arg(0));
    m.cursor = Cursor::AfterSelectionMerge;
    if i.op == Op::LoopMerge {
        require!(i.arg(0) != i.arg(1), "a loop's merge block and continue target must differ");
        let control = LoopControl::from_bits_truncate(i.arg(2));
        require!(
            !control.contains(LoopControl::DONT_UNROLL)
                || !control.intersects(LoopControl::UNROLL | LoopControl::PEEL_COUNT | LoopControl::PARTIAL_COUNT),
            "DontUnroll contradicts the other loop controls"
        );
        m.body.edges.push(i.arg(1));
        m.cursor = Cursor::AfterLoopMerge;
    }
    Ok(())
}

#[inline(always)]
fn terminate(m: &mut Module, i: &Inst, targets: &[u32]) {
    let body = &mut m.body;
    let merges = body.blocks.last().map_or(0, |previous| previous.end);
    let successors = body.edges.len() as u32;
    for &target in targets {
        body.edges.push(target);
    }
    let end = body.edges.len() as u32;
    body.blocks.push(Block { merges, successors, end, terminator: i.at, is_switch: i.op == Op::Switch });
    m.cursor = Cursor::BetweenBlocks;
}

#[inline(always)]
pub fn branch(m: &mut Module, i: &Inst) -> Check {
    terminate(m, i, &[i.arg(0)]);
    Ok(())
}

#[inline(always)]
pub fn conditional(m: &mut Module, i: &Inst) -> Check {
    require!(m.num(i.arg(0)).is_scalar(BOOL), "the condition must be a bool defined earlier");
    require!(matches!(i.args.len(), 3 | 5), "there must be two branch weights or none");
    if i.arg(1) == i.arg(2) {
        require!(m.version < 6, "from SPIR-V 1.6, the two targets must differ");
        terminate(m, i, &[i.arg(1)]);
    } else {
        terminate(m, i, &[i.arg(1), i.arg(2)]);
    }
    Ok(())
}

pub fn switch(m: &mut Module, i: &Inst) -> Check {
    let selector = m.num(i.arg(0));
    require!(selector.is_scalar(INT), "the selector must be an integer scalar defined earlier");
    let literal_words = selector.width().div_ceil(32) as usize;
    let cases = i.args_from(2).chunks_exact(literal_words + 1);
    require!(cases.remainder().is_empty(), "each case must be a literal of the selector's width and a label");
    require!(cases.len() <= 16_383, Limit: "a switch may have at most 16,383 cases");

    let mut literals = cases.clone().map(|case| &case[..literal_words]);
    literals.clone().try_for_each(|literal| constants::literal(selector, literal))?;
    let mut seen = FxHashSet::with_capacity_and_hasher(cases.len(), <_>::default());
    require!(literals.all(|literal| seen.insert(literal)), "two cases have the same literal");

    let mut targets: Vec<_> = cases.map(|case| case[literal_words]).chain([i.arg(1)]).collect();
    targets.sort_unstable();
    targets.dedup();
    terminate(m, i, &targets);
    Ok(())
}

/// A terminator that leaves the function.
pub fn exit(m: &mut Module, i: &Inst) -> Check {
    let returns_void = m.def(m.body.return_type).op == Op::TypeVoid;
    match i.op {
        Op::Return => require!(returns_void, "this function must return a value"),
        Op::ReturnValue => require!(
            !returns_void && m.type_of(i.arg(0)) == m.body.return_type,
            "the value must be of the function's return type, which cannot be void"
        ),
        Op::Unreachable | Op::EmitMeshTasksEXT => {}
        Op::IgnoreIntersectionKHR | Op::TerminateRayKHR => {
            m.restrict(i.at, Stages::ANY_HIT, rule!("only an any-hit shader can ignore a hit or end a ray"))
        }
        _ => m.restrict(i.at, Stages::FRAGMENT, rule!("only a fragment shader can end its invocation early")),
    }
    terminate(m, i, &[]);
    Ok(())
}

/// Checks the graph of the function that has just ended, and clears it.
pub fn finish(m: &mut Module, scratch: &mut Scratch) -> Check {
    if m.body.blocks.len() > 1 || !m.body.edges.is_empty() {
        resolve_labels(m, &mut scratch.marks)?;
        for index in 0..m.body.phis.len() {
            let (phi, block) = m.body.phis[index];
            phi_operands(m, &mut scratch.marks, &phi, block).map_err(|error| error.at(phi.at))?;
        }
        let structured = m.has(Capability::Shader);
        scratch.structural.compute(&m.body, structured)?;
        if structured {
            scratch.structure.check(m, &scratch.structural)?;
        }
        dominance(m, &scratch.structural, &mut scratch.actual)?;
    }
    let body = &mut m.body;
    body.blocks.clear();
    body.edges.clear();
    body.phis.clear();
    body.distant_uses.clear();
    Ok(())
}

/// The index of the current function's block with this label.
#[inline]
pub fn block_index(m: &Module, label: u32) -> Check<u32> {
    let def = m.def(label);
    require!(def.op == Op::Label && def.link >= m.body.entry_block, "the operand must be a label in this function");
    Ok(def.link - m.body.entry_block)
}

fn resolve_labels(m: &mut Module, marks: &mut Vec<Marks>) -> Check {
    marks.clear();
    marks.resize(m.body.blocks.len(), Marks::default());
    for index in 0..m.body.blocks.len() {
        let block = m.body.blocks[index];
        resolve_block(m, marks, &block).map_err(|error| error.at(block.terminator))?;
    }
    Ok(())
}

#[inline]
fn resolve_block(m: &mut Module, marks: &mut [Marks], block: &Block) -> Check {
    for edge in block.merges..block.end {
        let target = block_index(m, m.body.edges[edge as usize])?;
        m.body.edges[edge as usize] = target;
        let marks = &mut marks[target as usize];
        if edge >= block.successors {
            require!(target != 0, "a function's first block cannot be branched to");
            marks.predecessors += 1;
        } else if edge == block.merges {
            require!(!std::mem::replace(&mut marks.is_merge, true), "two headers have the same merge block");
        }
    }
    if block.is_switch {
        m.body.edges[block.successors as usize..block.end as usize].sort_unstable();
    }
    Ok(())
}

fn branches_to(body: &Body, from: u32, to: u32) -> bool {
    let block = &body.blocks[from as usize];
    let successors = body.successors(block);
    if block.is_switch { successors.binary_search(&to).is_ok() } else { successors.contains(&to) }
}

fn phi_operands(m: &mut Module, marks: &mut [Marks], phi: &Inst, block: u32) -> Check {
    require!(
        phi.args.len() == 2 * marks[block as usize].predecessors as usize,
        "OpPhi needs one value and parent for each block that branches to its own"
    );
    for &[value, label] in phi.args.as_chunks().0 {
        let parent = block_index(m, label)?;
        require!(branches_to(&m.body, parent, block), "each parent of OpPhi must branch to its block");
        require!(
            std::mem::replace(&mut marks[parent as usize].named_by, phi.at) != phi.at,
            "OpPhi names a parent twice"
        );
        ids::use_in_block(m, phi.site(), value, Class::VALUE, m.body.entry_block + parent)?;
        require!(m.type_of(value) == phi.ty, "each value of OpPhi must be of the result type");
    }
    Ok(())
}

/// Checks that definitions dominate their uses, and that blocks come after their dominators.
///
/// What dominates in `structural`, whose graph has every actual edge and more, dominates in the actual graph. So the
/// actual tree is built only when the structural one leaves a doubt.
fn dominance(m: &Module, structural: &Dominators, actual: &mut Dominators) -> Check {
    let body = &m.body;
    let is_sound = |tree: &Dominators, value, block| tree.dominates(m.def(value).block - body.entry_block, block);
    let in_order = (0..)
        .zip(&body.blocks)
        .all(|(from, block)| body.successors(block).iter().all(|&to| to > from || structural.dominates(to, from)));
    if in_order && body.distant_uses.iter().all(|used| is_sound(structural, used.value, used.block)) {
        return Ok(());
    }
    actual.compute(body, false)?;
    if let Some(&early) = actual.order().iter().find(|&&block| actual.parent(block) > block) {
        let rule = rule!("the block that ends here comes before a block that dominates it");
        return Err(crate::Error::of(rule).at(body.blocks[early as usize].terminator));
    }
    match body.distant_uses.iter().find(|used| !is_sound(actual, used.value, used.block)) {
        Some(used) => {
            let rule = format!("the definition of id {} does not dominate this use", used.value);
            Err(crate::Error::new(crate::ErrorKind::Invalid, rule).at(used.at))
        }
        None => Ok(()),
    }
}
