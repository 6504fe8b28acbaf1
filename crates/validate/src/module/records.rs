//! The records in a module's tables.

use std::ops::Range;

use spirv::StorageClass;

use super::{Decorations, Stages};
use crate::binary::Inst;
use crate::error::Rule;

#[derive(Clone, Copy)]
pub struct Pointer {
    pub class: StorageClass,
    pub pointee: u32,
}

#[derive(Clone, Copy)]
pub struct Matrix {
    pub component: u32,
    pub rows: u32,
    pub columns: u32,
}

pub struct Struct {
    /// The members' decoration sets.
    pub members: Range<u32>,
    /// Which decorations any member has.
    pub on_any_member: Decorations,
    /// How many structures lie directly within one another here.
    pub depth: u32,
    /// How many interface locations it fills, if it can be in an interface.
    pub locations: Option<u32>,
}

/// A module-scope variable.
pub struct Variable {
    pub id: u32,
    pub class: StorageClass,
    pub pointee: u32,
    /// The stages that may use it.
    pub stages: Stages,
    /// The entry block of the last function that used it, so that each function records one use.
    pub last_user: u32,
}

pub struct EntryPoint<'a> {
    pub at: u32,
    pub stage: Stages,
    pub function: u32,
    pub name: &'a [u32],
    pub interface: &'a [u32],
}

pub struct Function {
    pub calls: Range<usize>,
    pub variable_uses: Range<usize>,
    pub restrictions: Range<usize>,
    /// The stages that its own instructions allow.
    pub stages: Stages,
    /// The stages for which it is an entry point.
    pub entered_as: Stages,
}

pub struct Call<'a> {
    pub inst: Inst<'a>,
    /// The index of the function called, filled in at the end of the module.
    pub callee: u32,
}

/// A function's first use of a module-scope variable.
#[derive(Clone, Copy)]
pub struct Use {
    pub at: u32,
    pub variable: u32,
}

pub struct Restriction {
    pub at: u32,
    pub stages: Stages,
    pub rule: &'static Rule,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LayoutRules {
    Scalar,
    Base,
    /// Arrays, structures and matrices are aligned to 16 bytes.
    Extended,
}

/// A type, with all that its explicit layout depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LayoutKey {
    pub ty: u32,
    pub rules: LayoutRules,
    /// From the enclosing member; 0 if it has none.
    pub matrix_stride: u32,
    pub row_major: bool,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub size: u64,
    pub alignment: u32,
    /// Bit n is set if no vector straddles improperly when the type starts n bytes past a multiple of 16.
    pub starts: u16,
}

/// Where the pass stands, which decides what may come next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cursor {
    Module,
    Parameters,
    /// At the start of a function's first block.
    Variables,
    /// At the start of a later block.
    Phis,
    Block,
    AfterSelectionMerge,
    AfterLoopMerge,
    BetweenBlocks,
}

/// A block of the current function, with three places in `Body::edges`: its merge block and continue target, if it has
/// them, lie from the first to the second, and its distinct successors from the second to the third.
#[derive(Clone, Copy)]
pub struct Block {
    pub merges: u32,
    pub successors: u32,
    pub end: u32,
    /// The index of its terminator's first word.
    pub terminator: u32,
    pub is_switch: bool,
}

/// A use of a value that another block defines.
pub struct DistantUse {
    pub at: u32,
    pub value: u32,
    /// The index of the block that the definition must dominate.
    pub block: u32,
}

/// The function being read. The vectors keep their memory from one function to the next.
#[derive(Default)]
pub struct Body<'a> {
    pub id: u32,
    pub return_type: u32,
    /// The types of the parameters yet to be declared.
    pub parameters: &'a [u32],
    pub stages: Stages,
    pub local_variables: u32,
    /// Blocks are numbered through the whole module, from 1. Both are 0 outside functions.
    pub entry_block: u32,
    pub block: u32,
    pub blocks_before: u32,
    pub blocks: Vec<Block>,
    /// Labels until the function ends, and indices into `blocks` from then on.
    pub edges: Vec<u32>,
    pub distant_uses: Vec<DistantUse>,
    /// Each with the index of its block.
    pub phis: Vec<(Inst<'a>, u32)>,
}

impl Body<'_> {
    #[inline]
    pub fn successors(&self, block: &Block) -> &[u32] {
        &self.edges[block.successors as usize..block.end as usize]
    }

    #[inline]
    pub fn merges(&self, block: &Block) -> &[u32] {
        &self.edges[block.merges as usize..block.successors as usize]
    }
}
