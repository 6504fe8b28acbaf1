//! Naming a point in the code, and asking what may be done there.

use fastrand::Rng;
use rspirv::dr::Instruction;
use rspirv::spirv::Op;
use serde::{Deserialize, Serialize};

use crate::Id;
use crate::facts::Definition;
use crate::module::{Block, InstructionExt, Module};

/// SPIR-V allows 1,023 nested constructs; validators differ a little in how they count.
const MAX_NESTING: usize = 1_000;

/// An instruction as a log names it. It is relative to an id, so it survives edits elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    /// An instruction's result, or a label for the first instruction of that block.
    base: Id,
    /// How many instructions to go on from there, within the block.
    #[serde(default)]
    skip: u32,
}

/// An instruction of the module as it is now. The index just past the block's body is its terminator.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub function: usize,
    pub block: usize,
    pub index: usize,
}

/// One use of a value in reachable code.
pub(crate) struct Use {
    pub value: Id,
    /// The block in which the value must be available: for a phi, the predecessor that it comes from.
    pub needed_in: usize,
    pub position: Position,
    pub operand: usize,
}

impl Module {
    pub(crate) fn block(&self, position: Position) -> &Block {
        &self.functions[position.function].blocks[position.block]
    }

    pub(crate) fn at(&self, position: Position) -> &Instruction {
        let block = self.block(position);
        block.body.get(position.index).unwrap_or(&block.terminator)
    }

    /// Finds `place`, if it is reachable and code can be inserted before it.
    pub(crate) fn find(&self, place: Place) -> Option<Position> {
        let (Definition::Label(base) | Definition::Code(base)) = self.definition(place.base)? else { return None };
        let (block, index) = (self.block(base), base.index.checked_add(place.skip as usize)?);
        let free = (block.first_free_index()..=block.body.len()).contains(&index);
        (free && self.cfg(base.function).plain.reaches(base.block)).then_some(Position { index, ..base })
    }

    /// Finds the instruction whose result is `id`, on the same terms.
    pub(crate) fn find_result(&self, id: Id) -> Option<Position> {
        self.find(Place { base: id, skip: 0 }).filter(|&position| self.at(position).result_id == Some(id))
    }

    /// Finds the terminator of a reachable block.
    pub(crate) fn find_end(&self, label: Id) -> Option<Position> {
        let Definition::Label(start) = self.definition(label)? else { return None };
        let end = Position { index: self.block(start).body.len(), ..start };
        self.cfg(end.function).plain.reaches(end.block).then_some(end)
    }

    /// Whether the block can be cut in two just before `position`.
    pub(crate) fn can_split(&self, position: Position) -> bool {
        let block = self.block(position);
        let (before, after) = block.body.split_at(position.index);
        // A sampled image must be made in the block that uses it.
        let mut sampled_images = before.iter().filter(|made| made.op() == Op::SampledImage);
        let parted =
            sampled_images.any(|made| after.iter().flat_map(|user| user.ids()).any(|id| Some(id) == made.result_id));
        // The back edge must lead to the block that holds `OpLoopMerge`.
        block.continue_label().is_none() && !parted
    }

    /// Whether a new selection construct can start just before `position`.
    pub(crate) fn can_add_selection(&self, position: Position) -> bool {
        self.can_split(position) && self.cfg(position.function).nesting() < MAX_NESTING
    }

    /// The uses in `function` of the values that its blocks define, each with the position of the definition.
    pub(crate) fn local_uses(&self, function: usize) -> Vec<(Position, Use)> {
        let (cfg, mut uses) = (self.cfg(function), Vec::new());
        for position in self.positions_in(function).filter(|position| cfg.plain.reaches(position.block)) {
            let user = self.at(position);
            for (operand, value) in (0..user.operands.len()).filter_map(|index| Some((index, user.id_at(index)?))) {
                let Some(Definition::Code(definition)) = self.definition(value) else { continue };
                let needed_in = match user.op() {
                    Op::Phi => user.id_at(operand + 1).and_then(|label| cfg.index_of(label)),
                    _ => Some(position.block),
                };
                if let Some(needed_in) = needed_in.filter(|&block| cfg.plain.reaches(block)) {
                    uses.push((definition, Use { value, needed_in, position, operand }));
                }
            }
        }
        uses
    }

    fn positions_in(&self, function: usize) -> impl Iterator<Item = Position> {
        let blocks = self.functions[function].blocks.iter().enumerate();
        blocks
            .flat_map(move |(block, code)| (0..=code.body.len()).map(move |index| Position { function, block, index }))
    }

    /// Any one of the positions that `wanted` accepts.
    pub(crate) fn choose(&self, random: &mut Rng, wanted: impl Fn(Position) -> bool) -> Option<Position> {
        let all = (0..self.functions.len()).flat_map(|function| self.positions_in(function));
        pick(random, &all.filter(|&position| wanted(position)).collect::<Vec<_>>())
    }

    /// Any one instruction's place.
    pub(crate) fn choose_place(&self, random: &mut Rng) -> Option<Place> {
        self.choose(random, |_| true).map(|position| self.place_of(position))
    }

    /// The label of any one block that ends in `terminator`.
    pub(crate) fn choose_block(&self, random: &mut Rng, terminator: Op) -> Option<Id> {
        self.choose(random, |position| self.at(position).op() == terminator).map(|position| self.block(position).label)
    }

    pub(crate) fn place_of(&self, position: Position) -> Place {
        let block = self.block(position);
        let candidates = block.body.iter().enumerate().take(position.index + 1);
        let nearest = candidates.rev().find_map(|(index, instruction)| Some((index, instruction.result_id?)));
        let (index, base) = nearest.unwrap_or((0, block.label));
        Place { base, skip: (position.index - index) as u32 }
    }
}

/// Any one of `items`. `Rng::choice` draws a `usize`, so its sequence depends on the host's word size.
pub(crate) fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> Option<T> {
    (!items.is_empty()).then(|| items[random.u32(..items.len() as u32) as usize])
}
