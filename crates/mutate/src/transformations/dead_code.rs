//! Transformations that add code behind the opaque condition. It never runs, and would do harm if it did.

use fastrand::Rng;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Op;
use serde::{Deserialize, Serialize};

use super::{MAX_PHIS, Rule};
use crate::Id;
use crate::cfg::Loop;
use crate::editor::Editor;
use crate::facts::Definition;
use crate::module::{Block, InstructionExt, Module, statement};
use crate::place::{Place, Position, pick};

/// A point where `if (!flag) { ... }` can go.
pub(super) struct Guard {
    position: Position,
    flag: Id,
}

impl Guard {
    fn find(module: &Module, place: Place) -> Option<Self> {
        let position = module.find(place).filter(|&position| module.can_add_selection(position))?;
        Some(Self { position, flag: module.always_true? })
    }

    /// Adds the selection. `fill` is given the dead block, empty and branching to the merge.
    fn add(self, editor: &mut Editor, fill: impl FnOnce(&mut Editor, &mut Block)) {
        let [dead, merge, condition] = editor.fresh_ids();
        editor.split(self.position, merge);
        let load = editor.load_flag(self.flag, condition);
        editor.block(self.position).body.push(load);
        editor.select(self.position, condition, [merge, dead], merge);
        let mut block = Block::new(dead, Vec::new(), statement(Op::Branch, [merge]));
        fill(editor, &mut block);
        editor.add_block_after(self.position, block);
    }
}

/// Adds a block that never runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AddDeadBlock {
    at: Place,
    /// A variable of the same function that the block sets to zero.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    clobber: Option<Id>,
}

impl Rule for AddDeadBlock {
    /// With the type that the clobbered variable holds.
    type Plan = (Guard, Option<Id>);

    fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        let position = module.choose(random, |_| true)?;
        let results = module.functions[position.function].blocks[0].body.iter().filter_map(|local| local.result_id);
        let variables: Vec<_> = results.filter(|&id| plain_content(module, position.function, id).is_some()).collect();
        Some(Self { at: module.place_of(position), clobber: pick(random, &variables) })
    }

    fn check(&self, module: &Module) -> Option<Self::Plan> {
        let guard = Guard::find(module, self.at)?;
        let content = match self.clobber {
            Some(variable) => Some(plain_content(module, guard.position.function, variable)?),
            None => None,
        };
        Some((guard, content))
    }

    fn apply(&self, (guard, content): Self::Plan, editor: &mut Editor) {
        guard.add(editor, |editor, dead| {
            if let Some((variable, ty)) = self.clobber.zip(content) {
                dead.body.push(statement(Op::Store, [variable, editor.null(ty)]));
            }
        });
    }
}

/// The type that `variable` holds, if it belongs to `function` and the type is plain.
fn plain_content(module: &Module, function: usize, variable: Id) -> Option<Id> {
    let Definition::Code(position) = module.definition(variable)? else { return None };
    let declaration = Some(module.at(position)).filter(|found| found.op() == Op::Variable)?;
    let content = module.instruction(declaration.result_type?)?.id_at(1)?;
    (position.function == function && module.is_plain(content) && !module.is_decorated(variable)).then_some(content)
}

/// Adds an early return that is never taken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AddDeadReturn {
    at: Place,
}

impl Rule for AddDeadReturn {
    /// With the type to return, unless it is void.
    type Plan = (Guard, Option<Id>);

    fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        Some(Self { at: module.choose_place(random)? })
    }

    fn check(&self, module: &Module) -> Option<Self::Plan> {
        let guard = Guard::find(module, self.at)?;
        let Position { function, block, .. } = guard.position;
        if module.cfg(function).loops_around(block).any(|around| around.continuing) {
            return None;
        }
        let ty = module.functions[function].definition.result_type?;
        match module.instruction(ty)?.op() {
            Op::TypeVoid => Some((guard, None)),
            _ => module.is_plain(ty).then_some((guard, Some(ty))),
        }
    }

    fn apply(&self, (guard, result): Self::Plan, editor: &mut Editor) {
        guard.add(editor, |editor, dead| {
            dead.terminator = match result {
                Some(ty) => statement(Op::ReturnValue, [editor.null(ty)]),
                None => statement(Op::Return, []),
            };
        });
    }
}

/// A second way out of a block that ends in a plain branch.
pub(super) struct Jump {
    end: Position,
    flag: Id,
    /// The label that the block branches to now.
    live: Id,
    target: Position,
}

impl Jump {
    fn find(module: &Module, label: Id, target_in: fn(Loop) -> usize) -> Option<Self> {
        let (end, flag) = (module.find_end(label)?, module.always_true?);
        let (block, cfg) = (module.block(end), module.cfg(end.function));
        if block.terminator.op() != Op::Branch || block.merge.is_some() {
            return None;
        }
        let innermost = cfg.loops_around(end.block).next().filter(|around| !around.continuing)?;
        let target = Position { block: target_in(innermost), index: 0, ..end };
        let (live, phis) = (block.terminator.id_at(0)?, || module.block(target).phis());
        let extensible =
            |phi: &Instruction| phi.result_type.is_some_and(|ty| module.is_plain(ty)) && phi.operands.len() < 65_000;
        let suitable = live != module.block(target).label
            && cfg.plain.reaches(target.block)
            && !(cfg.is_merge(target.block) && cfg.is_continue_target(target.block))
            && phis().count() <= MAX_PHIS
            && phis().all(extensible);
        (suitable && skips_no_definition(module, end, target.block)).then_some(Self { end, flag, live, target })
    }

    fn add(self, editor: &mut Editor) {
        let condition = editor.fresh();
        let load = editor.load_flag(self.flag, condition);
        let target = editor.block(self.target).label;
        let block = editor.block(self.end);
        block.body.push(load);
        block.terminator = statement(Op::BranchConditional, [condition, self.live, target]);
        let parent = block.label;
        let types: Vec<_> = editor.block(self.target).phis().filter_map(|phi| phi.result_type).collect();
        let nulls: Vec<_> = types.into_iter().map(|ty| editor.null(ty)).collect();
        for (phi, null) in editor.block(self.target).phis_mut().zip(nulls) {
            phi.operands.extend([null, parent].map(Operand::IdRef));
        }
    }
}

/// Whether each value would still be defined on every path to its uses, given a branch from `from` to `to`.
fn skips_no_definition(module: &Module, from: Position, to: usize) -> bool {
    let dominators = module.cfg(from.function).dominators_with_edge(from.block, to);
    module.local_uses(from.function).iter().all(|(made, used)| dominators.dominates(made.block, used.needed_in))
}

/// The label of a block that ends in a plain branch and is in a loop.
fn choose_block_in_loop(module: &Module, random: &mut Rng) -> Option<Id> {
    let position = module.choose(random, |position| {
        module.at(position).op() == Op::Branch
            && module.cfg(position.function).loops_around(position.block).next().is_some()
    })?;
    Some(module.block(position).label)
}

/// Adds a branch, never taken, from the end of a block to the merge of the innermost loop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AddDeadBreak {
    block: Id,
}

impl Rule for AddDeadBreak {
    type Plan = Jump;

    fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        Some(Self { block: choose_block_in_loop(module, random)? })
    }

    fn check(&self, module: &Module) -> Option<Jump> {
        Jump::find(module, self.block, |innermost| innermost.merge)
    }

    fn apply(&self, jump: Jump, editor: &mut Editor) {
        jump.add(editor);
    }
}

/// Adds a branch, never taken, from the end of a block to the continue target of the innermost loop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AddDeadContinue {
    block: Id,
}

impl Rule for AddDeadContinue {
    type Plan = Jump;

    fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        Some(Self { block: choose_block_in_loop(module, random)? })
    }

    fn check(&self, module: &Module) -> Option<Jump> {
        Jump::find(module, self.block, |innermost| innermost.continue_target)
    }

    fn apply(&self, jump: Jump, editor: &mut Editor) {
        jump.add(editor);
    }
}
