//! Transformations that change how code is laid out in blocks.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::Rule;
use crate::Id;
use crate::editor::Editor;
use crate::module::Module;
use crate::place::{Place, Position};

/// Ends a block early, and goes on in a new one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SplitBlock {
    /// The first instruction of the new block.
    at: Place,
}

impl Rule for SplitBlock {
    type Plan = Position;

    fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        Some(Self { at: module.choose_place(random)? })
    }

    fn check(&self, module: &Module) -> Option<Position> {
        module.find(self.at).filter(|&position| module.can_split(position))
    }

    fn apply(&self, position: Position, editor: &mut Editor) {
        let label = editor.fresh();
        editor.split(position, label);
    }
}

/// Swaps a block with the one after it in the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoveBlockDown {
    block: Id,
}

impl Rule for MoveBlockDown {
    type Plan = Position;

    fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        let position = module.choose(random, |position| position.index == 0)?;
        Some(Self { block: module.block(position).label })
    }

    fn check(&self, module: &Module) -> Option<Position> {
        let position = module.find_end(self.block)?;
        let (dominators, next) = (&module.cfg(position.function).plain, position.block + 1);
        // A block must come after its dominators. An unreachable one has none, yet may use any value before it.
        let free = next < module.functions[position.function].blocks.len()
            && dominators.reaches(next)
            && !dominators.dominates(position.block, next);
        free.then_some(position)
    }

    fn apply(&self, position: Position, editor: &mut Editor) {
        editor.blocks(position.function).swap(position.block, position.block + 1);
    }
}
