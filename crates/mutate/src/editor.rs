//! The edits that transformations are made of. None of them can fail.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, SelectionControl, StorageClass};

use crate::Id;
use crate::module::{Block, InstructionExt, Module, statement, value};
use crate::place::Position;

/// A module during one step. Its facts are stale from the first edit on, so a step works from its plan alone.
///
/// Types and constants are declared only when missing, which depends on the steps before. A step therefore draws the
/// ids of its own blocks and values first: later steps name those, and they must not move when a log is shortened.
pub(crate) struct Editor<'a> {
    pub module: &'a mut Module,
    pub next_id: Id,
}

impl Editor<'_> {
    pub fn fresh(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    pub fn fresh_ids<const N: usize>(&mut self) -> [Id; N] {
        std::array::from_fn(|_| self.fresh())
    }

    /// The id of a type or constant, declared now unless the module has it.
    pub fn declare(&mut self, op: Op, ty: Option<Id>, operands: Vec<Operand>) -> Id {
        let same = |global: &&Instruction| global.op() == op && global.result_type == ty && global.operands == operands;
        let mut existing = self.module.globals.iter().filter(same).filter_map(|global| global.result_id);
        // Only pointer types and constants may be declared twice, and only there does a decoration tell them apart.
        let unique = op.is_type() && op != Op::TypePointer;
        if let Some(id) = existing.find(|&id| unique || !self.module.is_decorated(id)) {
            return id;
        }
        let id = self.fresh();
        self.module.globals.push(Instruction::new(op, ty, Some(id), operands));
        id
    }

    pub fn bool_type(&mut self) -> Id {
        self.declare(Op::TypeBool, None, Vec::new())
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.declare(Op::TypePointer, None, vec![class.into(), Operand::IdRef(pointee)])
    }

    pub fn null(&mut self, ty: Id) -> Id {
        self.declare(Op::ConstantNull, Some(ty), Vec::new())
    }

    /// Reads the opaque condition `flag` into `result`.
    pub fn load_flag(&mut self, flag: Id, result: Id) -> Instruction {
        value(Op::Load, self.bool_type(), result, [flag])
    }

    pub fn blocks(&mut self, function: usize) -> &mut Vec<Block> {
        &mut self.module.functions[function].blocks
    }

    pub fn block(&mut self, position: Position) -> &mut Block {
        &mut self.blocks(position.function)[position.block]
    }

    pub fn at(&mut self, position: Position) -> &mut Instruction {
        let block = self.block(position);
        block.body.get_mut(position.index).unwrap_or(&mut block.terminator)
    }

    pub fn insert_before(&mut self, position: Position, code: impl IntoIterator<Item = Instruction>) {
        self.block(position).body.splice(position.index..position.index, code);
    }

    /// Moves the code from `position` on into a new next block named `label`, and branches to it.
    pub fn split(&mut self, position: Position, label: Id) {
        let first = self.block(position);
        let old_label = first.label;
        let second = Block {
            label,
            body: first.body.split_off(position.index),
            merge: first.merge.take(),
            terminator: std::mem::replace(&mut first.terminator, statement(Op::Branch, [label])),
        };
        let blocks = self.blocks(position.function);
        let phi_operands = blocks.iter_mut().flat_map(Block::phis_mut).flat_map(|phi| &mut phi.operands);
        for parent in phi_operands.filter_map(Operand::id_ref_any_mut).filter(|id| **id == old_label) {
            *parent = label;
        }
        blocks.insert(position.block + 1, second);
    }

    /// Makes the block at `position` the header of a selection, in place of its branch.
    pub fn select(&mut self, position: Position, condition: Id, [if_true, if_false]: [Id; 2], merge: Id) {
        let header = self.block(position);
        let operands = vec![Operand::IdRef(merge), SelectionControl::NONE.into()];
        header.merge = Some(Instruction::new(Op::SelectionMerge, None, None, operands));
        header.terminator = statement(Op::BranchConditional, [condition, if_true, if_false]);
    }

    /// Adds a block straight after the one at `position`.
    pub fn add_block_after(&mut self, position: Position, block: Block) {
        self.blocks(position.function).insert(position.block + 1, block);
    }
}
