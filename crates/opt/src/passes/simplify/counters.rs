//! The counters of the loops that the walk is in: narrows their ranges, and finds out which loops must end.
//!
//! A phi is met before the value that comes round to it, so its range starts as anything. `shc_ir::Loops` has said
//! beforehand how each counter changes, and `Induction` turns that into a range whenever a test adds to what is known.
//!
//! ```text
//! loop 0i
//!   %i = phi.0                     anything
//!   if %i < 8i yield else break    at most 7; it cannot wrap, so it only rises from 0
//!   ...
//!   repeat %i + 1i                 every turn that gets here had %i within 0 to 7, so the loop ends
//! ```

use shc_base::Sort;
use shc_ir::alu::Alu;
use shc_ir::{Counter, InstId, Value};

use super::output::Output;
use super::ranges::Ranges;
use super::ssa::Ssa;
use crate::analysis::induction::Induction;
use crate::analysis::promotion::VariableId;
use crate::analysis::range::Range;

#[derive(Clone, Copy, Debug)]
pub struct Active {
    pub counter: Counter,
    pub variable: VariableId,
    pub phi: InstId,
    /// The range of its value on the first turn.
    pub first: Range,
    /// The new value of its step, unless the loop itself computes that.
    pub fixed_step: Option<Value>,
}

#[derive(Clone, Copy, Debug)]
struct Loop {
    /// The new `Loop`.
    start: InstId,
    /// Where its counters start in `Counters::active`. They are in the order of their phis.
    counters: usize,
    ends: bool,
}

#[derive(Debug, Default)]
pub struct Counters {
    loops: Vec<Loop>,
    active: Vec<Active>,
    unproved: Vec<InstId>,
}

impl Counters {
    pub fn enter_loop(&mut self, start: InstId, ends: bool, counters: impl Iterator<Item = Active>) {
        let first = self.active.len();
        self.active.extend(counters);
        self.active[first..].order_by(|active| active.phi.index());
        self.loops.push(Loop { start, counters: first, ends });
    }

    /// Those of the innermost loop.
    fn current(&self) -> &[Active] {
        self.loops.last().map_or(&[], |innermost| &self.active[innermost.counters..])
    }

    /// Whether `value` is a counter of the innermost loop whose step is odd, and that loop is not yet known to end.
    pub fn meets_every_value(&self, out: &Output<'_>, ranges: &Ranges, value: Value) -> bool {
        let all_but_one = Range::between(1, u32::MAX.into());
        let found = value.as_inst().and_then(|phi| self.find(phi));
        let Some(Active { counter, fixed_step: Some(step), .. }) = found else { return false };
        self.loops.last().is_some_and(|innermost| !innermost.ends)
            && counter.changes_every_turn
            && matches!(counter.op, Alu::IAdd | Alu::ISub)
            && Induction { op: counter.op, step: ranges.of(out, *step) }.must_leave(all_but_one)
    }

    fn find(&self, phi: InstId) -> Option<&Active> {
        let counters = self.current();
        counters.binary_search_by_key(&phi.index(), |active| active.phi.index()).ok().map(|found| &counters[found])
    }

    /// Narrows the counters at the start of the innermost loop. One that halves needs no test to stay in range.
    pub fn narrow_all(&self, out: &Output<'_>, ranges: &mut Ranges) {
        self.current().iter().for_each(|active| active.narrow(out, ranges));
    }

    /// Follows a test that every turn of the innermost loop must pass, which narrowed ranges since `checkpoint`.
    pub fn narrow_tested(&self, out: &Output<'_>, ranges: &mut Ranges, checkpoint: usize) {
        for place in checkpoint..ranges.checkpoint() {
            if let Some(active) = self.find(ranges.narrowed_at(place)) {
                active.narrow(out, ranges);
            }
        }
    }

    /// At the innermost loop's back edge, where all that is known holds on every turn that finishes. `new_value`
    /// gives what a value of the input has become.
    pub fn reach_back_edge(
        &mut self,
        out: &Output<'_>,
        ranges: &Ranges,
        ssa: &Ssa,
        new_value: impl Fn(Value) -> Value,
    ) {
        let ends = self.current().iter().filter(|active| active.counter.changes_every_turn).any(|active| {
            let induction = Induction { op: active.counter.op, step: ranges.of(out, new_value(active.counter.step)) };
            // The test may come before the change or after it.
            [Value::inst(active.phi), ssa[active.variable]].iter().any(|&it| induction.must_leave(ranges.of(out, it)))
        });
        self.loops.last_mut().into_iter().for_each(|innermost| innermost.ends |= ends);
    }

    pub fn leave_loop(&mut self, can_repeat: bool) {
        if let Some(Loop { start, counters, ends }) = self.loops.pop() {
            self.active.truncate(counters);
            self.unproved.extend((can_repeat && !ends).then_some(start));
        }
    }

    /// The starts of the new loops that are not known to end, in order.
    pub fn take_unproved_loops(&mut self) -> Vec<InstId> {
        self.unproved.order_by(|start| start.index());
        std::mem::take(&mut self.unproved)
    }
}

impl Active {
    fn narrow(&self, out: &Output<'_>, ranges: &mut Ranges) {
        if let Some(step) = self.fixed_step {
            let (induction, phi) =
                (Induction { op: self.counter.op, step: ranges.of(out, step) }, Value::inst(self.phi));
            ranges.narrow(phi, induction.narrow(self.first, ranges.of(out, phi)));
        }
    }
}
