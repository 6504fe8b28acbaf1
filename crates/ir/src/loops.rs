//! Loop analysis: finds the variables that count a loop's turns.
//!
//! It reads a body whose variables are still in memory, so that a pass knows how each will change before it reaches
//! the change. A *counter* of a loop is a scalar variable from outside it, which exactly one instruction in the loop
//! can write: a store of `variable op step`, in no inner loop.
//!
//! ```text
//! %i = var 0u
//! loop
//!   %0 = load %i
//!   %1 = ult %0, 8u
//!   if %1 yield else break end      the counter's test, which every turn must pass
//!   ...
//! continuing
//!   %2 = load %i
//!   %3 = iadd %2, 1u                its operation and its step
//!   store %i, %3                    on every turn
//!   repeat
//! end
//! ```
//!
//! Whether a counter can wrap, and whether its loop must end, are questions for range analysis.

use shc_base::arena::SideTable;
use shc_base::arena::{Arena, Id};

use crate::alu::{Alu, Flags};
use crate::{Body, Effects, InstId, Kind, RegionId, RegionTree, Value};

#[derive(Clone, Copy, Debug)]
pub struct Counter {
    /// Its `Var`.
    pub variable: InstId,
    /// Its next value is `op` of its last and `step`.
    pub op: Alu,
    pub step: Value,
    /// Whether a turn cannot finish without changing it.
    pub changes_every_turn: bool,
    pub test: Option<Test>,
}

/// A comparison of a counter with a limit. A turn goes on only if it has this outcome.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub comparison: Alu,
    pub limit: Value,
    pub limit_is_first: bool,
    pub outcome: bool,
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    /// Nothing once a second write has turned up in its loop.
    counter: Option<Counter>,
    region: RegionId,
    /// The loop's previous candidate.
    previous: Option<Id<Candidate>>,
}

/// What the walk has seen of a variable.
#[derive(Clone, Copy, Debug, Default)]
struct History {
    last_write: Option<InstId>,
    candidate: Option<Id<Candidate>>,
    /// The `If` that last made it a condition of going on with a loop.
    last_test: Option<InstId>,
}

/// Its memory is reused from one body to the next.
#[derive(Debug, Default)]
pub struct Loops {
    candidates: Arena<Candidate>,
    last_candidates: SideTable<RegionId, Option<Id<Candidate>>>,
    histories: SideTable<InstId, History>,
}

impl Loops {
    pub fn compute(&mut self, body: &Body, tree: &RegionTree) {
        self.candidates.clear();
        self.last_candidates.reset(tree.regions.len(), None);
        let is_outermost_loop = |&id: &RegionId| {
            let region = &tree.regions[id];
            region.innermost_loop == Some(id)
                && region.parent.is_none_or(|it| tree.regions[it].innermost_loop.is_none())
        };
        let mut outermost = tree.regions.ids().filter(is_outermost_loop).peekable();
        if outermost.peek().is_some() {
            self.histories.reset(body.insts.len(), History::default());
        }
        for region in outermost.map(|id| &tree.regions[id]) {
            (region.start.index()..region.end.index()).for_each(|index| self.visit(body, tree, InstId::new(index)));
        }
    }

    pub fn counters(&self, region: RegionId) -> impl Iterator<Item = Counter> {
        let ids = std::iter::successors(self.last_candidates[region], |&id| self.candidates[id].previous);
        ids.filter_map(|id| self.candidates[id].counter)
    }

    #[inline]
    fn visit(&mut self, body: &Body, tree: &RegionTree, id: InstId) {
        let inst = &body.insts[id];
        let variable = |pointer: &Value| pointer.as_inst().filter(|&id| matches!(body.insts[id].kind, Kind::Var));
        if matches!(inst.kind, Kind::Store) {
            variable(&body.args(inst)[0]).into_iter().for_each(|variable| self.write(body, tree, variable, id));
        } else if inst.kind.has(Effects::CLOBBERS) {
            body.args(inst).iter().filter_map(variable).for_each(|variable| self.write(body, tree, variable, id));
        } else if matches!(inst.kind, Kind::If)
            && let Some((_, operands, _)) = exit_test(body, tree, id)
        {
            let turn = tree.regions[tree.own_region(id).parent.expect("a test is in a loop")].start;
            for variable in operands.into_iter().filter_map(|operand| loaded_since(body, operand, turn)) {
                self.histories[variable].last_test = Some(id);
            }
        }
    }

    fn write(&mut self, body: &Body, tree: &RegionTree, variable: InstId, write: InstId) {
        let history = &mut self.histories[variable];
        if let Some(earlier) = history.candidate.take().map(|id| &mut self.candidates[id])
            && write.index() < tree.regions[earlier.region].end.index()
        {
            earlier.counter = None;
        }
        let last_write = history.last_write.replace(write).unwrap_or(variable);
        let around = tree.region_of(write);
        let Some(region) = around.and_then(|around| tree.regions[around].innermost_loop) else { return };
        let start = tree.regions[region].start;
        if last_write.index() > start.index() {
            return;
        }
        let Some((op, step)) = update(body, variable, write, start) else { return };
        let test = history.last_test.filter(|&test| tree.own_region(test).parent == Some(region)).and_then(|test| {
            let (comparison, [first, second], outcome) = exit_test(body, tree, test)?;
            let limit_is_first = loaded_since(body, first, start) != Some(variable);
            Some(Test { comparison, limit: if limit_is_first { first } else { second }, limit_is_first, outcome })
        });
        let changes_every_turn = around == Some(region) && is_on_every_turn(tree, region, write);
        let counter = Some(Counter { variable, op, step, changes_every_turn, test });
        let candidate = self.candidates.add(Candidate { counter, region, previous: self.last_candidates[region] });
        (history.candidate, self.last_candidates[region]) = (Some(candidate), Some(candidate));
    }
}

/// Whether no `Continue` skips this point, which is on the loop's own level.
fn is_on_every_turn(tree: &RegionTree, region: RegionId, point: InstId) -> bool {
    let region = &tree.regions[region];
    region.first_continue.is_none_or(|first| point.index() < first.index())
        || region.continuing.is_some_and(|continuing| continuing.index() < point.index())
}

/// The variable that `value` is a load of, if the load comes after `start`.
fn loaded_since(body: &Body, value: Value, start: InstId) -> Option<InstId> {
    let load = &body.insts[value.as_inst().filter(|id| id.index() > start.index())?];
    if matches!(load.kind, Kind::Load) { body.args(load)[0].as_inst() } else { None }
}

/// The operation and the step of a store of `variable op step`, in the loop at `start`.
fn update(body: &Body, variable: InstId, write: InstId, start: InstId) -> Option<(Alu, Value)> {
    let write = Some(&body.insts[write]).filter(|write| matches!(write.kind, Kind::Store))?;
    let next = &body.insts[body.args(write)[1].as_inst()?];
    let (Kind::Alu(op), &[first, second], true) = (next.kind, body.args(next), next.ty.is_scalar()) else {
        return None;
    };
    let is_own = |operand| loaded_since(body, operand, start) == Some(variable);
    if is_own(first) { Some((op, second)) } else { (op.is(Flags::COMMUTES) && is_own(second)).then_some((op, first)) }
}

/// For an `If` that every turn of a loop meets and only one of whose blocks lets the turn go on: the operation that
/// gives its condition, the two operands, and the outcome for going on.
fn exit_test(body: &Body, tree: &RegionTree, test: InstId) -> Option<(Alu, [Value; 2], bool)> {
    let own = tree.own_region(test);
    let region = own.parent.filter(|&parent| own.innermost_loop == Some(parent))?;
    let mut yields = tree.exits_to(own.end);
    let (Some(only), None, true) = (yields.next(), yields.next(), is_on_every_turn(tree, region, own.end)) else {
        return None;
    };
    let condition = &body.insts[body.args(&body.insts[test])[0].as_inst()?];
    let (Kind::Alu(comparison), &[first, second]) = (condition.kind, body.args(condition)) else { return None };
    Some((comparison, [first, second], only.index() < tree.next_marker(test).index()))
}
