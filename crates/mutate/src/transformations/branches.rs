//! Transformations of the conditions that a module already has.

use fastrand::Rng;
use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Op};
use serde::{Deserialize, Serialize};

use super::Rule;
use crate::Id;
use crate::editor::Editor;
use crate::module::{Block, InstructionExt, Module, statement, value};
use crate::place::Position;

/// Replaces an `OpSelect` by a selection and a phi.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SelectToBranch {
    select: Id,
}

pub(super) struct Select {
    position: Position,
    ty: Id,
    /// The condition, then the values for true and for false.
    operands: [Id; 3],
}

impl Rule for SelectToBranch {
    type Plan = Select;

    fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        let position = module.choose(random, |position| module.at(position).op() == Op::Select)?;
        Some(Self { select: module.at(position).result_id? })
    }

    fn check(&self, module: &Module) -> Option<Select> {
        let position = module.find_result(self.select)?;
        let select = Some(module.at(position)).filter(|found| found.op() == Op::Select)?;
        let operands = [select.id_at(0)?, select.id_at(1)?, select.id_at(2)?];
        let condition = module.instruction(operands[0])?;
        let suitable = module.instruction(condition.result_type?)?.op() == Op::TypeBool
            && condition.op() != Op::Undef
            && module.can_add_selection(position)
            && !observes_subgroups(module);
        suitable.then_some(Select { position, ty: module.copyable_type(self.select)?, operands })
    }

    fn apply(&self, Select { position, ty, operands: [condition, if_true, if_false] }: Select, editor: &mut Editor) {
        let [then, otherwise, merge] = editor.fresh_ids();
        editor.split(position, merge);
        let phi = value(Op::Phi, ty, self.select, [if_true, then, if_false, otherwise]);
        *editor.at(Position { block: position.block + 1, index: 0, ..position }) = phi;
        editor.select(position, condition, [then, otherwise], merge);
        for label in [otherwise, then] {
            editor.add_block_after(position, Block::new(label, Vec::new(), statement(Op::Branch, [merge])));
        }
    }
}

/// Whether the module can tell which invocations of a subgroup run together.
///
/// The new branch may diverge. SPIR-V promises to reconverge at its merge only where control flow was uniform, which
/// barriers and derivatives need anyway. Subgroup operations also run in non-uniform flow, and could see a difference.
fn observes_subgroups(module: &Module) -> bool {
    let is_group = |capability: Capability| {
        let name = format!("{capability:?}");
        ["Group", "Subgroup", "Quad"].iter().any(|family| name.starts_with(family))
    };
    module.capabilities().any(is_group)
}

/// Negates the condition of a block's branch, and swaps its targets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InvertBranch {
    block: Id,
}

impl Rule for InvertBranch {
    /// The branch and its condition.
    type Plan = (Position, Id);

    fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        Some(Self { block: module.choose_block(random, Op::BranchConditional)? })
    }

    fn check(&self, module: &Module) -> Option<Self::Plan> {
        let end = module.find_end(self.block).filter(|&end| module.at(end).op() == Op::BranchConditional)?;
        Some((end, module.at(end).id_at(0)?))
    }

    fn apply(&self, (end, condition): Self::Plan, editor: &mut Editor) {
        let negated = editor.fresh();
        let operands = &mut editor.at(end).operands;
        operands[0] = Operand::IdRef(negated);
        // The two targets, and their two weights if there are any.
        operands[1..].chunks_mut(2).for_each(<[_]>::reverse);
        let negation = value(Op::LogicalNot, editor.bool_type(), negated, [condition]);
        editor.insert_before(end, [negation]);
    }
}
