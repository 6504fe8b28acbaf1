//! The order of a module's sections, and of the instructions in a function.

use spirv::Op;

use crate::error::Check;
use crate::grammar::Section;
use crate::module::{Cursor, Module};

/// Checks that `op` may stand where the pass is, and moves the pass on.
#[inline(always)]
pub fn place(m: &mut Module, op: Op, section: Section) -> Check {
    if section == Section::Block {
        return if m.cursor == Cursor::Block { Ok(()) } else { first_in_block(m, op) };
    }
    advance(m, op, section)
}

/// Kept out of line, so that the other ordinary instructions pay for one comparison only.
#[inline(never)]
fn first_in_block(m: &mut Module, op: Op) -> Check {
    advance(m, op, Section::Block)
}

#[inline(always)]
fn advance(m: &mut Module, op: Op, section: Section) -> Check {
    match m.cursor {
        Cursor::Module if section == m.section && section < Section::Functions => Ok(()),
        Cursor::Module => in_module(m, op, section),
        _ => in_function(m, op, section),
    }
}

fn in_module(m: &mut Module, op: Op, section: Section) -> Check {
    let section = match op {
        Op::Function => Section::Functions,
        Op::Variable | Op::Undef => Section::Globals,
        Op::Line | Op::NoLine | Op::ExtInst | Op::ExtInstWithForwardRefsKHR => m.section.max(Section::Globals),
        _ if section >= Section::Functions => fail!("this instruction must be inside a function"),
        _ => section,
    };
    require!(section >= m.section, "this instruction belongs in an earlier section of the module");
    require!(section <= Section::MemoryModel || m.memory_model.is_some(), "OpMemoryModel must come before this");
    m.section = section;
    Ok(())
}

#[inline(always)]
fn in_function(m: &mut Module, op: Op, section: Section) -> Check {
    use Cursor::*;
    require!(section >= Section::Functions, "this instruction cannot be inside a function");
    m.cursor = match (m.cursor, op) {
        (AfterSelectionMerge, Op::BranchConditional | Op::Switch) => Block,
        (AfterSelectionMerge, _) => fail!("OpSelectionMerge must be followed by OpBranchConditional or OpSwitch"),
        (AfterLoopMerge, Op::Branch | Op::BranchConditional) => Block,
        (AfterLoopMerge, _) => fail!("OpLoopMerge must be followed by OpBranch or OpBranchConditional"),
        (_, Op::Function) => fail!("a function must end with OpFunctionEnd before the next begins"),
        (cursor, Op::Line | Op::NoLine) => cursor,
        (Parameters, Op::FunctionParameter) => Parameters,
        (_, Op::FunctionParameter) => fail!("parameters must come straight after their OpFunction"),
        (Parameters, Op::Label) => Variables,
        (BetweenBlocks, Op::Label) => Phis,
        (Parameters | BetweenBlocks, Op::FunctionEnd) => Module,
        (_, Op::Label | Op::FunctionEnd) => fail!("the block before this must end with a branch or other terminator"),
        // Debug information may stand between blocks; the instruction set's rules have the last word.
        (cursor @ (Parameters | BetweenBlocks), Op::ExtInst) => cursor,
        (Parameters | BetweenBlocks, _) => fail!("this instruction must be in a block, which starts with OpLabel"),
        (Variables, Op::Variable) => Variables,
        (_, Op::Variable) => fail!("a function's variables must come first in its first block"),
        (Phis, Op::Phi) => Phis,
        (_, Op::Phi) => fail!("OpPhi must come first in a block other than the function's first"),
        _ => Block,
    };
    Ok(())
}

pub fn finish(m: &Module) -> Check {
    require!(m.memory_model.is_some(), "the module has no OpMemoryModel");
    require!(m.cursor == Cursor::Module, "the last function has no OpFunctionEnd");
    Ok(())
}
