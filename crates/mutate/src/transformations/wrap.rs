//! Wrapping a region of code in a selection that is always taken.

use fastrand::Rng;
use rspirv::dr::Operand;
use rspirv::spirv::Op;
use serde::{Deserialize, Serialize};

use super::{MAX_PHIS, Rule};
use crate::Id;
use crate::editor::Editor;
use crate::module::{InstructionExt, Module, value};
use crate::place::{Place, Position, Use, pick};

/// Puts the code from `from` up to `until` inside `if (flag) { ... }`. It may hold whole loops and selections.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrapInSelection {
    from: Place,
    /// The first instruction after the region.
    until: Place,
}

pub(super) struct Region {
    from: Position,
    until: Position,
    flag: Id,
    /// The values that the region defines and later code uses, with their types. Each gets a phi.
    results: Vec<(Id, Id)>,
    later_uses: Vec<Use>,
}

impl Rule for WrapInSelection {
    type Plan = Region;

    fn propose(module: &Module, random: &mut Rng) -> Option<Self> {
        let from = module.choose(random, |_| true)?;
        let block = pick(random, &sequence(module, from).take(4).collect::<Vec<_>>())?;
        let first = if block == from.block { from.index + 1 } else { 0 };
        let last = module.block(Position { block, ..from }).body.len();
        let index = pick(random, &(first..=last).take(32).collect::<Vec<_>>())?;
        Some(Self { from: module.place_of(from), until: module.place_of(Position { block, index, ..from }) })
    }

    fn check(&self, module: &Module) -> Option<Region> {
        let (from, until, flag) = (module.find(self.from)?, module.find(self.until)?, module.always_true?);
        let ordered = from.function == until.function
            && sequence(module, from).any(|block| block == until.block)
            && (from.block != until.block || from.index < until.index);
        if !ordered || !module.can_add_selection(from) || !module.can_split(until) {
            return None;
        }

        let cfg = module.cfg(from.function);
        let ends_inside =
            |block| cfg.structural.dominates(from.block, block) && !cfg.structural.dominates(until.block, block);
        let inside = |Position { block, index, .. }| {
            (ends_inside(block) || block == until.block && index < until.index)
                && (block != from.block || index >= from.index)
        };
        let escapes = |(made, used): &(Position, Use)| {
            let is_phi = module.at(used.position).op() == Op::Phi;
            inside(*made) && !if is_phi { ends_inside(used.needed_in) } else { inside(used.position) }
        };
        let later_uses: Vec<_> =
            module.local_uses(from.function).into_iter().filter(escapes).map(|(_, used)| used).collect();
        let mut values: Vec<_> = later_uses.iter().map(|used| used.value).collect();
        values.sort_unstable();
        values.dedup();

        // A `break` or `continue` out of the region would go round the phis.
        let leaves = |block| cfg.successors(block).iter().any(|&next| !ends_inside(next) && next != until.block);
        let has_side_exit =
            (0..module.functions[from.function].blocks.len()).any(|block| ends_inside(block) && leaves(block));
        if values.len() > if has_side_exit { 0 } else { MAX_PHIS } {
            return None;
        }
        let results = values.into_iter().map(|id| Some((id, module.copyable_type(id)?))).collect::<Option<_>>()?;
        Some(Region { from, until, flag, results, later_uses })
    }

    fn apply(&self, Region { from, until, flag, results, later_uses }: Region, editor: &mut Editor) {
        let [body, merge, condition] = editor.fresh_ids();
        let phi_ids: [Id; MAX_PHIS] = editor.fresh_ids();
        for (&(result, _), phi) in results.iter().zip(phi_ids) {
            for used in later_uses.iter().filter(|used| used.value == result) {
                editor.at(used.position).operands[used.operand] = Operand::IdRef(phi);
            }
        }
        let header = editor.block(from).label;
        let last = if from.block == until.block { body } else { editor.block(until).label };
        // A block comes after its dominators, so `until` is never before `from`, and splitting it first moves nothing.
        editor.split(until, merge);
        editor.split(from, body);
        let load = editor.load_flag(flag, condition);
        editor.block(from).body.push(load);
        editor.select(from, condition, [body, merge], merge);
        for (&(result, ty), phi) in results.iter().zip(phi_ids) {
            let phi = value(Op::Phi, ty, phi, [result, last, editor.null(ty), header]);
            editor.insert_before(Position { block: until.block + 2, index: 0, ..until }, [phi]);
        }
    }
}

/// The blocks that follow one another at the nesting level of `start`, stepping over whole constructs.
fn sequence(module: &Module, start: Position) -> impl Iterator<Item = usize> {
    let cfg = module.cfg(start.function);
    std::iter::successors(Some(start.block), move |&block| {
        let next = match (cfg.merge_of(block), cfg.successors(block)) {
            (Some(merge), _) => merge,
            (None, &[only]) if !cfg.is_merge(only) => only,
            _ => return None,
        };
        (next != block && cfg.plain.dominates(block, next) && !cfg.is_continue_target(next)).then_some(next)
    })
}
