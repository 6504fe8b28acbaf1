//! Loop bounding. A driver may assume that every loop ends, and drop bounds checks on that basis. So a loop that is
//! not known to end gets a 64-bit count of its turns, and leaves when that runs out:
//!
//! ```text
//! loop                loop 0xffffffff, 0xffffffff
//!                       %low = phi.0
//!                       %high = phi.1
//!             =>        if (%low | %high) == 0 break
//!   ...                 ...
//! continuing          continuing
//!   repeat              repeat %low - 1, %high - (%low == 0)
//! end                 end
//! ```
//!
//! The count runs down because some Intel drivers hang on one that runs up. No device lasts for 2^64 turns, so the
//! new exit need only be well formed. That lets this pass run last, where the count is in no other pass's way.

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
    // The loop whose count is due after its phis, and the loops that have one, each with its next value.
    let (mut starting, mut counting) = (None, Vec::<(&Region, [Value; 2])>::new());
    let mut left_early = None;
    for (id, inst) in body.insts.ids().zip(body.insts.iter()) {
        if let Some(region) = starting.take_if(|_| !matches!(inst.kind, Kind::Phi(_) | Kind::Nop)) {
            counting.push((region, copier.count_turn(region, id)));
        }
        let (mut kind, mut args) = (inst.kind, copier.args(inst));
        copier.out.at = inst.at;
        if let Some(region) = waiting.next_if(|region| region.start == id) {
            args.extend([Value::from(copier.out.store.u32(u32::MAX)); 2]);
            starting = Some(region);
        } else if let Some(&(region, count)) = counting.last().filter(|(region, _)| region.back_edge == Some(id)) {
            args.insert_from_slice(tree.carried(body, id, region.start).end, &count);
        } else if let Some((region, _)) = counting.pop_if(|(region, _)| region.end == id) {
            left_early = Some(region).filter(|region| tree.exits_to(region.end).next().is_none());
        } else if let Some(region) = left_early.take_if(|_| kind == Kind::Unreachable)
            && !is_in_continuing_block(tree, region)
        {
            // A driver would conclude from `Unreachable` that the new exit is never taken.
            kind = Kind::Return;
            args.extend((result != TypeId::VOID).then(|| copier.out.store.zero(result).into()));
        }
        let value = if kind == Kind::Nop { Value::inst(id) } else { copier.out.push(kind, inst.ty, &args) };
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

    /// Writes the count's phis and its test before the loop's first instruction, `first`, and gives its next value.
    fn count_turn(&mut self, region: &Region, first: InstId) -> [Value; 2] {
        let (carried, results) = (self.body.insts[region.start].args.len() as u32, self.results(region, first));
        let out = &mut self.out;
        let [zero, one] = [0, 1].map(|number| Value::from(out.store.u32(number)));
        let [low, high] = [carried, carried + 1].map(|position| out.push(Kind::Phi(position), TypeId::U32, &[]));
        let either = out.push(Kind::Alu(Alu::BitwiseOr), TypeId::U32, &[low, high]);
        let has_run_out = out.push(Kind::Alu(Alu::IEqual), TypeId::BOOL, &[either, zero]);
        out.effect(Kind::If, &[has_run_out]);
        out.effect(Kind::Break, &results);
        [Kind::Else, Kind::Yield, Kind::End].into_iter().for_each(|kind| out.effect(kind, &[]));
        let borrows = out.push(Kind::Alu(Alu::IEqual), TypeId::BOOL, &[low, zero]);
        let borrow = out.push(Kind::Alu(Alu::Select), TypeId::U32, &[borrows, one, zero]);
        [[low, one], [high, borrow]].map(|args| out.push(Kind::Alu(Alu::ISub), TypeId::U32, &args))
    }

    /// What the new exit carries: the same as an old one where that is in scope before `first`, and otherwise zero.
    fn results(&mut self, region: &Region, first: InstId) -> Values {
        let Some(model) = self.tree.arrivals(self.body, region.end).last() else { return Values::new() };
        let carried = &self.body.args(&self.body.insts[model.exit])[model.operands];
        let result = |&value: &Value| match value.as_inst() {
            Some(id) if id.index() >= first.index() => self.out.store.zero(self.body.insts[id].ty).into(),
            _ => self.copy_of(value),
        };
        carried.iter().map(result).collect()
    }
}
