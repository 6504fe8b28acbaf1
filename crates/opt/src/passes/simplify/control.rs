//! Regions: drops the blocks that cannot run, and merges the values that arrive at each marker.
//!
//! A new exit carries the old one's values, and then those of the variables that its region changes. An `If` whose
//! condition is known is *spliced*: its one block is written without markers. What was learnt in a block is forgotten
//! at its end, by returning to the *scope* from before it.

use shc_base::arena::{Arena, Id};
use shc_ir::alu::Alu;
use shc_ir::{InstId, Kind, OpenRegions, Value};
use shc_types::{Scalar, TypeId};

use super::counters::Active;
use super::ssa::Cargo;
use super::{UNUSED, Walk, if_conversion};
use crate::analysis::induction::is_plainly_finite;
use crate::analysis::range::{Range, is_word};
use crate::rules::Rewriter;

/// How much each table knew at some point.
#[derive(Clone, Copy, Debug)]
struct Scope {
    numbering: usize,
    memory: usize,
    ranges: usize,
    /// The first instruction written after this point.
    start: InstId,
}

/// An open region.
#[derive(Clone, Copy, Debug)]
struct Frame {
    /// `If`, `Switch` or `Loop`.
    kind: Kind,
    /// The input's latest marker of this region.
    marker: InstId,
    /// The condition or selector.
    tested: Value,
    /// Whether that is a constant, so that only one block is read.
    is_decided: bool,
    /// It starts at the new `If`, `Switch` or `Loop`.
    scope: Scope,
    /// What a loop's continuing block can rely on: all that came before the first `Continue`.
    scope_at_continue: Option<Scope>,
    new_else: Option<InstId>,
    cargo: Cargo,
    /// The latest arrivals at the `Continuing` and at the `End`.
    continues: Option<Id<Arrival>>,
    breaks: Option<Id<Arrival>>,
}

impl Frame {
    fn is_spliced(&self) -> bool {
        matches!(self.kind, Kind::If) && self.is_decided
    }
}

/// A new exit, whose values for this place start at operand `skip`.
#[derive(Clone, Copy, Debug)]
struct Arrival {
    exit: InstId,
    skip: usize,
    previous: Option<Id<Arrival>>,
}

#[derive(Debug, Default)]
pub struct Frames {
    open: OpenRegions<Frame>,
    arrivals: Arena<Arrival>,
    /// The values at the marker just passed, for the input's phis.
    results: Vec<Value>,
}

impl Frames {
    pub fn result(&self, position: u32) -> Value {
        self.results[position as usize]
    }

    fn innermost(&mut self) -> &mut Frame {
        self.open.innermost_mut().expect("the IR's markers nest")
    }

    /// From the latest back to the first.
    fn arrivals(&self, latest: Option<Id<Arrival>>) -> impl Iterator<Item = Arrival> {
        std::iter::successors(latest, |&id| self.arrivals[id].previous).map(|id| self.arrivals[id])
    }
}

impl Walk<'_> {
    /// Handles a marker or an exit, and returns the position of the next instruction to read.
    pub(super) fn control(&mut self, id: InstId, kind: Kind, args: &mut Vec<Value>) -> usize {
        match kind {
            Kind::If => self.begin_if(id, args[0]),
            Kind::Switch => self.begin_switch(id, args[0]),
            Kind::Loop => self.begin_loop(id, args),
            Kind::Else | Kind::Case { .. } => self.next_block(id, kind, args),
            Kind::Continuing => self.begin_continuing(id),
            Kind::End => self.end(id),
            _ => self.exit(kind, args),
        }
    }

    fn mark(&mut self, kind: Kind, args: &[Value]) -> InstId {
        let id = self.out.body.insts.next_id();
        self.push(kind, TypeId::VOID, args, Range::ANY);
        id
    }

    fn scope(&self) -> Scope {
        Scope {
            numbering: self.numbering.checkpoint(),
            memory: self.memory.checkpoint(),
            ranges: self.ranges.checkpoint(),
            start: self.out.body.insts.next_id(),
        }
    }

    fn return_to(&mut self, scope: Scope) {
        self.numbering.rewind(scope.numbering);
        self.memory.rewind(scope.memory);
        self.ranges.rewind(scope.ranges);
    }

    /// `marker` is the one that reading goes on from.
    fn open(&mut self, kind: Kind, marker: InstId, tested: Value) -> Frame {
        let is_decided = tested.as_constant().is_some();
        let carrier = self.input.tree.region_of(marker).filter(|_| !(matches!(kind, Kind::If) && is_decided));
        let cargo =
            self.ssa.enter_region(carrier.into_iter().flat_map(|region| self.input.promotion.changed_by(region)));
        let (scope, scope_at_continue, new_else, continues, breaks) = (self.scope(), None, None, None, None);
        let frame =
            Frame { kind, marker, tested, is_decided, scope, scope_at_continue, new_else, cargo, continues, breaks };
        self.frames.open.open(kind, frame);
        frame
    }

    fn begin_if(&mut self, id: InstId, condition: Value) -> usize {
        let is_bounded = |frame: &&Frame| matches!(frame.kind, Kind::Loop) && self.out.module.options.loop_bounding;
        let around = self.frames.open.innermost().filter(is_bounded).map(|frame| frame.scope.start);
        let condition = around.and_then(|start| self.with_finite_limit(id, start, condition)).unwrap_or(condition);
        let condition = self.settled(condition);
        let outcome = condition.as_constant().map(|constant| !self.out.module.store.is_zero(constant));
        let marker = if outcome == Some(false) { self.input.tree.next_marker(id) } else { id };
        self.open(Kind::If, marker, condition);
        if outcome.is_none() {
            self.mark(Kind::If, &[condition]);
            self.ranges.assume(&self.out, condition, true);
        }
        marker.index() + 1
    }

    fn begin_switch(&mut self, id: InstId, selector: Value) -> usize {
        let (body, tree) = (self.input.body, self.input.tree);
        let cases = || tree.markers(tree.own_region(id)).skip(1);
        let chosen = selector.as_constant().and_then(|_| {
            let named = cases().find(|&case| body.args(&body.insts[case]).contains(&selector));
            named.or_else(|| cases().find(|&case| body.insts[case].kind == Kind::Case { default: true }))
        });
        let frame = self.open(Kind::Switch, chosen.unwrap_or(id), selector);
        self.mark(Kind::Switch, &[selector]);
        if frame.is_decided {
            self.mark(Kind::Case { default: true }, &[]);
        }
        frame.marker.index() + 1
    }

    fn next_block(&mut self, id: InstId, kind: Kind, args: &[Value]) -> usize {
        let Frame { scope, cargo, tested, .. } = *self.frames.innermost();
        self.return_to(scope);
        self.ssa.restore(cargo);
        let marker = self.mark(kind, args);
        self.frames.innermost().marker = id;
        if matches!(kind, Kind::Else) {
            self.frames.innermost().new_else = Some(marker);
            self.ranges.assume(&self.out, tested, false);
        }
        id.index() + 1
    }

    fn begin_loop(&mut self, id: InstId, args: &mut Vec<Value>) -> usize {
        let frame = self.open(Kind::Loop, id, UNUSED);
        self.memory.enter_loop();
        args.extend(self.ssa.values(frame.cargo));
        let start = self.mark(Kind::Loop, args);
        self.frames.results.clear();
        for (&initial, position) in args.iter().zip(0..) {
            let phi = self.push(Kind::Phi(position), self.out.type_of(initial), &[], Range::ANY);
            self.frames.results.push(phi);
        }
        self.ssa.arrive(frame.cargo, &self.frames.results);
        self.find_counters(id, start);
        id.index() + 1
    }

    /// For the input's loop at `old`, which has just become the one at `start`.
    fn find_counters(&mut self, old: InstId, start: InstId) {
        let (input, out) = (self.input, &self.out);
        let region = input.tree.region_of(old).expect("a loop is a region");
        let counters = input.loops.counters(region).filter_map(|counter| {
            let variable = input.promotion.promoted(Value::inst(counter.variable))?;
            let phi = self.ssa[variable].as_inst().filter(|&phi| is_word(out.body.insts[phi].ty))?;
            let first = self.ranges.of(out, out.args(start)[phi.index() - start.index() - 1]);
            let fixed_step = match counter.step.as_inst() {
                Some(step) => (step.index() < old.index()).then(|| self.values[step]),
                None => Some(counter.step),
            };
            Some(Active { counter, variable, phi, first, fixed_step })
        });
        let ends = is_plainly_finite(&out.module.store, input.body, input.tree, input.loops, region);
        self.counters.enter_loop(start, ends, counters);
        self.counters.narrow_all(out, self.ranges);
    }

    fn begin_continuing(&mut self, id: InstId) -> usize {
        self.frames.innermost().marker = id;
        let frame = *self.frames.innermost();
        self.mark(Kind::Continuing, &[]);
        let first_phi = frame.scope.start.index() + 1;
        let phis = first_phi..first_phi + self.out.args(frame.scope.start).len();
        let (Some(scope), Some(latest)) = (frame.scope_at_continue, frame.continues) else {
            self.mark(Kind::Repeat, &phis.map(|index| Value::inst(InstId::new(index))).collect::<Vec<_>>());
            return self.input.tree.next_marker(id).index();
        };
        self.return_to(scope);
        // Only a lone `Continue` in the loop's own block leaves everything that it carries in scope.
        let is_lone = self.frames.arrivals[latest].exit == scope.start;
        self.merge(latest, if is_lone { scope.start.index() } else { phis.end });
        self.ssa.arrive(frame.cargo, &self.frames.results);
        id.index() + 1
    }

    fn exit(&mut self, kind: Kind, args: &mut Vec<Value>) -> usize {
        let Some(target) = self.frames.open.target(kind) else {
            self.mark(kind, args);
            return self.skip_rest_of_block();
        };
        let frame = self.frames.open[target];
        if frame.is_spliced() {
            self.frames.results.clone_from(args);
            self.frames.open.close();
            return self.input.tree.own_region(frame.marker).end.index() + 1;
        }
        let (variables, mut skip) = (self.ssa.values(frame.cargo), 0);
        if matches!(kind, Kind::BreakIf) {
            skip = 1 + self.out.args(frame.scope.start).len();
            let place = skip - variables.len();
            args.splice(place..place, variables.clone());
        }
        args.extend(variables);
        for arg in args.iter_mut() {
            if self.out.type_of(*arg) == TypeId::BOOL {
                *arg = self.settled(*arg);
            }
        }
        // The search is as long as the frames are deep, so each loop makes it once.
        if matches!(kind, Kind::Continue) && frame.scope_at_continue.is_none() {
            let inner = self.frames.open.iter().skip(target + 1).find(|inner| !inner.is_spliced());
            self.frames.open[target].scope_at_continue = Some(inner.map_or(self.scope(), |inner| inner.scope));
        }
        let exit = self.mark(kind, args);
        if matches!(kind, Kind::BreakIf) {
            self.ranges.assume(&self.out, args[0], false);
        }
        if matches!(kind, Kind::Repeat | Kind::BreakIf) {
            let new_value = |old: Value| old.as_inst().map_or(old, |id| self.values[id]);
            self.counters.reach_back_edge(&self.out, self.ranges, self.ssa, new_value);
        }
        if !matches!(kind, Kind::Repeat) {
            let frame = &mut self.frames.open[target];
            let latest = if matches!(kind, Kind::Continue) { &mut frame.continues } else { &mut frame.breaks };
            *latest = Some(self.frames.arrivals.add(Arrival { exit, skip, previous: *latest }));
        }
        self.skip_rest_of_block()
    }

    /// Where reading goes on once the block being written has its exit.
    fn skip_rest_of_block(&mut self) -> usize {
        while self.frames.open.innermost().is_some_and(Frame::is_spliced) {
            self.frames.open.close();
        }
        match self.frames.open.innermost() {
            Some(frame) if frame.is_decided => self.input.tree.own_region(frame.marker).end.index(),
            Some(frame) => self.input.tree.next_marker(frame.marker).index(),
            None => self.input.body.insts.len(),
        }
    }

    fn end(&mut self, id: InstId) -> usize {
        let frame = self.frames.open.close().expect("the IR's markers nest");
        if matches!(frame.kind, Kind::Loop) {
            self.counters.leave_loop(frame.continues.is_some());
        }
        let Some(latest) = frame.breaks else {
            self.return_to(frame.scope);
            self.ssa.leave_region(frame.cargo);
            self.mark(Kind::End, &[]);
            self.mark(Kind::Unreachable, &[]);
            return self.skip_rest_of_block();
        };
        let Arrival { exit: last, previous, .. } = self.frames.arrivals[latest];
        let before = previous.map(|previous| self.frames.arrivals[previous].exit);
        if frame.is_decided && before.is_none() && last.index() + 1 == self.out.body.insts.len() {
            self.dissolve_switch(frame.scope.start, last);
        } else {
            self.return_to(frame.scope);
            let converts = |&yields: &[InstId; 2]| {
                if_conversion::is_worthwhile(&self.out, self.ranges, &self.cutoffs, frame.scope.start, yields)
            };
            if let Some(yields) =
                before.filter(|_| matches!(frame.kind, Kind::If)).map(|first| [first, last]).filter(converts)
            {
                self.convert_to_selects(frame.scope.start, yields);
            } else {
                self.mark(Kind::End, &[]);
                self.merge(latest, frame.scope.start.index());
            }
        }
        self.ssa.arrive(frame.cargo, &self.frames.results);
        self.ssa.leave_region(frame.cargo);
        if let (Some(new_else), None) = (frame.new_else, before) {
            self.pass_test(frame.tested, last.index() < new_else.index());
        }
        id.index() + 1
    }

    /// After an `If` of which only the block for this outcome goes on.
    fn pass_test(&mut self, condition: Value, outcome: bool) {
        let checkpoint = self.ranges.checkpoint();
        self.ranges.assume(&self.out, condition, outcome);
        if self
            .frames
            .open
            .innermost()
            .is_some_and(|frame| matches!(frame.kind, Kind::Loop) && frame.continues.is_none())
        {
            self.counters.narrow_tested(&self.out, self.ranges, checkpoint);
        }
    }

    /// A switch whose one block leaves only by its last instruction needs no markers.
    fn dissolve_switch(&mut self, start: InstId, exit: InstId) {
        self.frames.results.clear();
        self.frames.results.extend_from_slice(self.out.args(exit));
        [start, InstId::new(start.index() + 1), exit].into_iter().for_each(|id| self.out.body.insts[id].erase());
    }

    fn convert_to_selects(&mut self, start: InstId, yields: [InstId; 2]) {
        let (condition, [when_true, when_false]) =
            (self.out.args(start)[0], yields.map(|it| self.out.body.insts[it].args));
        for marker in [start, yields[0], InstId::new(yields[0].index() + 1), yields[1]] {
            self.out.body.insts[marker].erase();
        }
        self.frames.results.clear();
        for (a, b) in when_true.ids().zip(when_false.ids()) {
            let (a, b) = (self.out.body.operands[a], self.out.body.operands[b]);
            let chosen = if a == b { a } else { self.select(condition, a, b) };
            self.frames.results.push(chosen);
        }
    }

    pub(super) fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        let ty = self.out.type_of(a);
        let condition = self.splat(ty.with_component(Scalar::Bool), condition);
        self.alu(Alu::Select, ty, &mut [condition, a, b])
    }

    /// Gives each position one result: what every arrival carries if that was defined before `visible`, or else a phi.
    fn merge(&mut self, latest: Id<Arrival>, visible: usize) {
        let last = self.frames.arrivals[latest];
        self.frames.results.clear();
        for position in 0..self.out.args(last.exit).len() - last.skip {
            let value_of = |arrival: Arrival| self.out.args(arrival.exit)[arrival.skip + position];
            let (mut value, arriving) = (value_of(last), || self.frames.arrivals(Some(latest)).map(value_of));
            if value.as_inst().is_some_and(|id| id.index() >= visible) || arriving().any(|other| other != value) {
                let ty = self.out.type_of(value);
                let range = self.ranges.union(&self.out, ty, arriving());
                value = self.push(Kind::Phi(position as u32), ty, &[], range);
            }
            self.frames.results.push(value);
        }
    }
}
