//! What a loop's counter can hold, and whether its loop must end.
//!
//! Both follow from three ranges: the counter's `first` value, its `step`, and the values `passing` that let a turn
//! finish. In `for (var i = 2u; i < 64; i += 4)` those are 2, 4 and 0 to 63. No passing value wraps when 4 is added,
//! so `i` never falls below 2. And steps of 4 cannot jump over all the values that do not pass, so the loop ends.

use shc_consteval::Store;
use shc_ir::alu::{Alu, Reading};
use shc_ir::{Body, Counter, InstId, Kind, Loops, RegionId, RegionTree, Value};

use super::range::{Range, Relation, is_word};

/// How a 32-bit counter gets its next value.
#[derive(Clone, Copy, Debug)]
pub struct Induction {
    pub op: Alu,
    pub step: Range,
}

/// Which way a counter moves, as long as it does not wrap.
enum Motion {
    /// By an amount within these signed bounds.
    Adds(i64, i64),
    /// By a factor from 2 up to this.
    Multiplies(i64),
    /// Towards zero, or for an arithmetic shift towards -1, by at least half.
    Divides(Reading),
    Unknown,
}

impl Induction {
    fn motion(self) -> Motion {
        let (least, greatest) = self.step.bounds(Reading::Signed);
        let is_count = least >= 1 && greatest < 31;
        match self.op {
            Alu::IAdd => Motion::Adds(least, greatest),
            Alu::ISub => Motion::Adds(-greatest, -least),
            Alu::IMul if least >= 2 => Motion::Multiplies(greatest),
            Alu::ShiftLeftLogical if is_count => Motion::Multiplies(1 << greatest),
            Alu::UDiv | Alu::SDiv if least >= 2 => Motion::Divides(self.op.signature().reading),
            Alu::ShiftRightLogical | Alu::ShiftRightArithmetic if is_count => {
                Motion::Divides(self.op.signature().reading)
            }
            _ => Motion::Unknown,
        }
    }

    /// What is left of `passing` for a counter that starts in `first`. No turn may finish with a value outside it.
    pub fn narrow(self, first: Range, passing: Range) -> Range {
        [Reading::Signed, Reading::Unsigned].into_iter().fold(passing, |passing, reading| {
            let ((least, greatest), first) = (passing.bounds(reading), first.bounds(reading));
            let (bottom, top) = Range::ANY.bounds(reading);
            let limits = match self.motion() {
                Motion::Adds(0.., most) if greatest + most <= top => (first.0, top),
                Motion::Adds(most, ..=0) if least + most >= bottom => (bottom, first.1),
                Motion::Multiplies(most) if first.0 >= 0 && greatest * most <= top => (first.0, top),
                Motion::Divides(own) if own == reading && first.0 >= 0 => (0, first.1),
                _ => return passing,
            };
            passing.within(reading, limits)
        })
    }

    /// Whether a counter that changes on every turn must come to a value outside `passing`.
    pub fn must_leave(self, passing: Range) -> bool {
        match self.motion() {
            // Wrapping as often as need be, it meets every value that is congruent modulo the step's lowest bit.
            Motion::Adds(step, same) if step == same => step != 0 && passing.gap() >= 1 << step.trailing_zeros(),
            Motion::Adds(least, greatest) => (least > 0 || greatest < 0) && passing.gap() >= greatest.max(-least),
            Motion::Multiplies(most) => [Reading::Signed, Reading::Unsigned].into_iter().any(|reading| {
                let (least, greatest) = passing.bounds(reading);
                least > 0 && greatest * most <= Range::ANY.bounds(reading).1
            }),
            Motion::Divides(_) => {
                !passing.contains(0) && (self.op != Alu::ShiftRightArithmetic || !passing.contains(u32::MAX))
            }
            Motion::Unknown => false,
        }
    }
}

/// The starts of the loops that [`is_plainly_finite`] says nothing for.
pub fn loops_not_plainly_finite(
    store: &Store,
    body: &Body,
    tree: &RegionTree,
    loops: &Loops,
) -> impl Iterator<Item = InstId> {
    let all = tree.regions.ids().filter(|&region| body.insts[tree.regions[region].start].kind == Kind::Loop);
    all.filter(|&region| !is_plainly_finite(store, body, tree, loops, region)).map(|region| tree.regions[region].start)
}

/// Whether a loop ends, going by the constants in its counters' own steps and tests. That needs no other pass.
pub fn is_plainly_finite(store: &Store, body: &Body, tree: &RegionTree, loops: &Loops, region: RegionId) -> bool {
    // Lowering gives phis only to loops of its own making, and those all end.
    !body.insts[tree.regions[region].start].args.is_empty()
        || tree.regions[region].first_continue.is_none()
        || loops.counters(region).any(|counter| plainly_ends_loop(store, body, &counter))
}

fn plainly_ends_loop(store: &Store, body: &Body, counter: &Counter) -> bool {
    let ty = store.pointee(body.insts[counter.variable].ty);
    let range = |value: Value| value.as_constant().map_or(Range::ANY, |constant| Range::of_constant(store, constant));
    let Some(test) = counter.test.filter(|_| counter.changes_every_turn && ty.is_some_and(is_word)) else {
        return false;
    };
    let Some(relation) = Relation::of(test.comparison) else { return false };
    let relation = if test.outcome { relation } else { relation.negated() };
    let relation = if test.limit_is_first { relation.mirrored() } else { relation };
    let passing = Range::ANY.given(relation, test.comparison.signature().reading, range(test.limit));
    Induction { op: counter.op, step: range(counter.step) }.must_leave(passing)
}

#[cfg(test)]
mod tests {
    use shc_types::TypeId;

    use super::*;

    const OPS: [Alu; 8] = [
        Alu::IAdd,
        Alu::ISub,
        Alu::IMul,
        Alu::ShiftLeftLogical,
        Alu::UDiv,
        Alu::SDiv,
        Alu::ShiftRightLogical,
        Alu::ShiftRightArithmetic,
    ];

    /// Runs loops on the evaluator. The large steps wrap within a few turns.
    #[test]
    fn counters_stay_in_range_and_loops_said_to_end_do() {
        const LARGE: i64 = 1 << 28;
        let edges = [-8 * LARGE, -7 * LARGE, -9, -1, 0, 1, 9, LARGE, 7 * LARGE - 1, 7 * LARGE, 8 * LARGE - 1];
        let ranges = edges
            .iter()
            .flat_map(|&first| edges.map(|last| Range::between(first, last + if last < first { 1 << 32 } else { 0 })));
        let (mut store, mut ended) = (Store::default(), 0);
        for (passing, op) in ranges.flat_map(|passing| OPS.map(|op| (passing, op))) {
            let steps: &[i64] =
                if matches!(op, Alu::IAdd | Alu::ISub) { &[0, LARGE, 3 * LARGE, -2 * LARGE] } else { &[1, 2, 3] };
            for (&step, first) in steps.iter().flat_map(|step| edges.map(|first| (step, first as u32))) {
                let induction = Induction { op, step: Range::exactly(step as u32) };
                let narrowed = induction.narrow(Range::exactly(first), passing);
                let turns = std::iter::successors(Some(first), |&value| {
                    let operands = [store.u32(value), store.u32(step as u32)];
                    let next = op.fold(&mut store, TypeId::U32, &operands)?;
                    Some(store.integer(next)? as u32)
                });
                let values: Vec<_> = turns.take(40).take_while(|&value| passing.contains(value)).collect();
                let case = || format!("{induction:?} from {first} while in {passing:?}");
                assert!(values.iter().all(|&value| narrowed.contains(value)), "{} leaves {narrowed:?}", case());
                if induction.must_leave(narrowed) {
                    assert!(values.len() < 40, "{} goes on", case());
                    ended += 1;
                }
            }
        }
        assert!(ended > 10_000, "only {ended} loops are known to end");
    }
}
