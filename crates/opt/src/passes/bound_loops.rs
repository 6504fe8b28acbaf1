//! Loop bounding. A driver may assume that every loop ends, and drop bounds checks on that basis. So a loop that is
//! not known to end gets a 64-bit count of its turns, and leaves when the high word of that runs out:
//!
//! ```text
//! loop                loop 0xffffffff, 0xffffffff
//!                       %low = phi.0
//!                       %high = phi.1
//!   ...         =>      ...
//! continuing          continuing
//!                       %next_low = %low - 1
//!                       %next_high = %high - (%next_low == 0)
//!   repeat              break_if %next_high == 0, %next_low, %next_high
//! end                 end
//! ```
//!
//! The count runs down because some Intel drivers hang on one that runs up. It is tested at the end of a turn, since
//! Mesa makes a copy of a loop's first turn if it can fold a test at the start. No device lasts for so many turns, so
//! the new exit need only be well formed. That lets this pass run last, where the count is in no other pass's way.

use shc_base::arena::SideTable;
use shc_consteval::Store;
use shc_ir::alu::Alu;
use shc_ir::{Body, Builder, Inst, InstId, Kind, Region, RegionTree, Value};
use shc_types::TypeId;
use smallvec::SmallVec;

type Values = SmallVec<[Value; 8]>;

/// Bounds the loops that start at `loops`, which are in order. The function returns a `result`.
pub fn run(store: &mut Store, body: &Body, tree: &RegionTree, result: TypeId, loops: &[InstId]) -> Body {
    let mut copier = Copier { body, tree, out: Builder::new(store), values: SideTable::default() };
    let mut waiting = loops.iter().map(|&start| tree.own_region(start)).peekable();
    // The loop whose count is due after its phis, and the loops that have one, each with its two words.
    let (mut starting, mut counting) = (None, Vec::<(&Region, [Value; 2])>::new());
    let mut left_early = None;
    for (id, inst) in body.insts.ids().zip(body.insts.iter()) {
        if let Some(region) = starting.take_if(|_| !matches!(inst.kind, Kind::Phi(_) | Kind::Nop)) {
            counting.push((region, copier.count_phis(region)));
        }
        let (mut kind, mut args) = (inst.kind, copier.args(inst));
        copier.out.at = inst.at;
        if let Some(region) = waiting.next_if(|region| region.start == id) {
            args.extend([Value::from(copier.out.store.u32(u32::MAX)); 2]);
            starting = Some(region);
        } else if let Some(&(region, count)) = counting.last().filter(|(region, _)| region.back_edge == Some(id)) {
            (kind, args) = (Kind::BreakIf, copier.count_turn(region, id, count));
        } else if let Some((region, _)) = counting.pop_if(|(region, _)| region.end == id) {
            left_early = Some(region).filter(|region| tree.exits_to(region.end).next().is_none());
        } else if let Some(region) = left_early.take_if(|_| matches!(kind, Kind::Unreachable))
            && !is_in_continuing_block(tree, region)
        {
            // A driver would conclude from `Unreachable` that the new exit is never taken.
            kind = Kind::Return;
            args.extend((result != TypeId::VOID).then(|| copier.out.store.zero(result).into()));
        }
        let value = if matches!(kind, Kind::Nop) { Value::inst(id) } else { copier.out.push(kind, inst.ty, &args) };
        copier.values.push(value);
    }
    copier.out.body
}

/// There the writer turns `Unreachable` into a way on to the back edge.
fn is_in_continuing_block(tree: &RegionTree, region: &Region) -> bool {
    let mut outer = std::iter::successors(Some(region), |region| region.parent.map(|parent| &tree.regions[parent]));
    outer.any(|outer| outer.continuing.is_some_and(|continuing| continuing.index() < region.start.index()))
}

struct Copier<'a> {
    body: &'a Body,
    tree: &'a RegionTree,
    out: Builder<'a>,
    /// The copy of each instruction so far.
    values: SideTable<InstId, Value>,
}

impl Copier<'_> {
    fn copy_of(&self, value: Value) -> Value {
        value.as_inst().map_or(value, |id| self.values[id])
    }

    fn args(&self, inst: &Inst) -> Values {
        self.body.args(inst).iter().map(|&arg| self.copy_of(arg)).collect()
    }

    /// Writes the phis of the count's low and high words, after the loop's own.
    fn count_phis(&mut self, region: &Region) -> [Value; 2] {
        let carried = self.body.insts[region.start].args.len() as u32;
        let [low, high] = [carried, carried + 1].map(|position| self.out.push(Kind::Phi(position), TypeId::U32, &[]));
        // A continuing block that never finishes has no place for the test. The back edge that SPIR-V still needs
        // carries zeros, so a test here leaves on the second turn.
        if region.back_edge.is_none() {
            let (results, out) = (self.results(region, &[]), &mut self.out);
            let zero = Value::from(out.store.u32(0));
            let has_run_out = out.push(Kind::Alu(Alu::IEqual), TypeId::BOOL, &[high, zero]);
            out.effect(Kind::If, &[has_run_out]);
            out.effect(Kind::Break, &results);
            [Kind::Else, Kind::Yield, Kind::End].into_iter().for_each(|kind| out.effect(kind, &[]));
        }
        [low, high]
    }

    /// Steps and tests the count, and gives the operands of the `BreakIf` that replaces the loop's `back_edge`.
    fn count_turn(&mut self, region: &Region, back_edge: InstId, [low, high]: [Value; 2]) -> Values {
        let (mut args, out) = (self.args(&self.body.insts[back_edge]), &mut self.out);
        let [zero, one] = [0, 1].map(|number| Value::from(out.store.u32(number)));
        let next_low = out.push(Kind::Alu(Alu::ISub), TypeId::U32, &[low, one]);
        let borrows = out.push(Kind::Alu(Alu::IEqual), TypeId::BOOL, &[next_low, zero]);
        let borrow = out.push(Kind::Alu(Alu::Select), TypeId::U32, &[borrows, one, zero]);
        let next_high = out.push(Kind::Alu(Alu::ISub), TypeId::U32, &[high, borrow]);
        let has_run_out = out.push(Kind::Alu(Alu::IEqual), TypeId::BOOL, &[next_high, zero]);
        args.insert_from_slice(self.tree.carried(self.body, back_edge, region.start).end, &[next_low, next_high]);
        if self.body.insts[back_edge].kind == Kind::BreakIf {
            args[0] = out.push(Kind::Alu(Alu::LogicalOr), TypeId::BOOL, &[args[0], has_run_out]);
        } else {
            let results = self.results(region, &args);
            args.extend(results);
            args.insert(0, has_run_out);
        }
        args
    }

    /// What a new exit carries, given the values for the next turn. It follows an old exit, so that it needs no
    /// registers of its own: the same for a value from outside, the next one for a phi, and otherwise zero.
    fn results(&mut self, region: &Region, next_turn: &[Value]) -> Values {
        let Some(model) = self.tree.arrivals(self.body, region.end).last() else { return Values::new() };
        let carried = &self.body.args(&self.body.insts[model.exit])[model.operands];
        let result = |&value: &Value| match value.as_inst().filter(|id| id.index() > region.start.index()) {
            None => self.copy_of(value),
            Some(id) => match self.body.insts[id].kind {
                Kind::Phi(position) if self.tree.marker_of(id) == region.start => {
                    next_turn.get(position as usize).copied().unwrap_or_else(|| self.copy_of(value))
                }
                _ => self.out.store.zero(self.body.insts[id].ty).into(),
            },
        };
        carried.iter().map(result).collect()
    }
}
