//! Regions: dropping branches that cannot be taken, and carrying promoted variables through exits and phis.
//!
//! A new exit carries the old one's values and then the current value of each variable that its region changes.

use shc_ir::{InstId, Kind, Value};
use shc_types::TypeId;

use shc_ir::Counter;

use super::Rebuilder;
use super::arithmetic::is_word;
use crate::passes::induction::{Induction, plainly_ends_loop};
use crate::passes::range::Range;
use crate::rules::Rewriter;

const NONE: u32 = u32::MAX;

/// How much was known at some point, to return to when a block ends.
#[derive(Clone, Copy, Debug)]
struct Scope {
    numbered: usize,
    narrowed: usize,
    /// The first instruction written after this point.
    start: usize,
}

#[derive(Clone, Copy, Debug)]
struct Frame {
    /// `If`, `Switch` or `Loop`.
    kind: Kind,
    /// The input's latest marker of this region.
    marker: InstId,
    /// An `If` whose condition is constant: one block is written, without markers.
    spliced: bool,
    /// The condition or selector.
    tested: Value,
    /// For a constant selector, the case that it chooses.
    chosen: Option<InstId>,
    scope: Scope,
    /// What a loop's continuing block can rely on: all that came before the first `Continue`.
    scope_at_continue: Option<Scope>,
    /// Where its variables start in `Regions::carried`.
    carried: usize,
    /// The latest arrivals at the `Continuing` and at the `End`.
    continues: u32,
    breaks: u32,
    /// The frames that a `Break` and a `Continue` here would leave.
    targets: [u32; 2],
    /// Whether it is a loop that is known to end.
    ends: bool,
    /// The new `Else`.
    middle: usize,
}

#[derive(Clone, Copy, Debug)]
struct Carried {
    variable: u32,
    /// Its value at the start of each block: for a loop, its phi.
    entry: Value,
    /// How it changes if it counts a loop, and the range of its first value.
    counter: Option<Counter>,
    first: Range,
}

/// A new exit, whose values for this place start at operand `skip`.
#[derive(Clone, Copy, Debug)]
struct Arrival {
    exit: InstId,
    skip: usize,
    previous: u32,
}

#[derive(Debug, Default)]
pub struct Regions {
    frames: Vec<Frame>,
    carried: Vec<Carried>,
    arrivals: Vec<Arrival>,
    /// The values at the place just passed, for the input's phis.
    results: Vec<Value>,
}

impl Regions {
    pub fn result(&self, position: u32) -> Value {
        self.results[position as usize]
    }

    fn chain(&self, latest: u32) -> impl Iterator<Item = Arrival> {
        let get = |index: u32| self.arrivals.get(index as usize).copied();
        std::iter::successors(get(latest), move |arrival| get(arrival.previous))
    }

    fn arrive(&mut self, previous: u32, exit: InstId, skip: usize) -> u32 {
        self.arrivals.push(Arrival { exit, skip, previous });
        self.arrivals.len() as u32 - 1
    }
}

impl Rebuilder<'_> {
    /// Handles a marker or an exit, and returns the position of the next instruction to read.
    pub(super) fn control(&mut self, id: InstId, kind: Kind, args: &mut Vec<Value>) -> usize {
        match kind {
            Kind::If => return self.begin_if(id, args[0]),
            Kind::Switch => return self.begin_switch(id, args[0]),
            Kind::Loop => self.begin_loop(id, args),
            Kind::Else | Kind::Case { .. } => self.next_block(id, kind, args),
            Kind::Continuing => return self.begin_continuing(id),
            Kind::End => return self.end(id),
            _ => return self.exit(kind, args),
        }
        id.index() + 1
    }

    fn mark(&mut self, kind: Kind, args: &[Value]) -> InstId {
        self.push(kind, TypeId::VOID, args, Range::ANY);
        InstId::new(self.out.insts.len() - 1)
    }

    fn scope(&self) -> Scope {
        Scope { numbered: self.numbering.len(), narrowed: self.narrowed.len(), start: self.out.insts.len() }
    }

    fn return_to(&mut self, scope: Scope) {
        self.numbering.truncate(scope.numbered);
        for (id, range) in self.narrowed.drain(scope.narrowed..).rev() {
            self.notes[id.index()].range = range;
        }
    }

    fn open(&mut self, kind: Kind, marker: InstId, tested: Value, spliced: bool) {
        let scope = self.scope();
        let Regions { frames, carried, .. } = &mut self.regions;
        let (own, outer) = (frames.len() as u32, frames.last().map_or([NONE; 2], |outer| outer.targets));
        let targets = match kind {
            Kind::Loop => [own, own],
            Kind::Switch => [own, outer[1]],
            _ => outer,
        };
        frames.push(Frame {
            kind,
            marker,
            spliced,
            tested,
            chosen: None,
            scope,
            scope_at_continue: None,
            carried: carried.len(),
            continues: NONE,
            breaks: NONE,
            targets,
            ends: false,
            middle: 0,
        });
        if !spliced {
            carried.extend(self.plan.changes(marker).map(|change| Carried {
                variable: change.variable,
                entry: self.variables[change.variable as usize],
                counter: None,
                first: Range::ANY,
            }));
        }
    }

    fn innermost(&mut self) -> &mut Frame {
        let last = self.regions.frames.len() - 1;
        &mut self.regions.frames[last]
    }

    fn begin_if(&mut self, id: InstId, condition: Value) -> usize {
        let condition = self.settled(condition);
        let outcome = condition.as_constant().map(|constant| !self.module.store.is_zero(constant));
        self.open(Kind::If, id, condition, outcome.is_some());
        if outcome.is_none() {
            self.mark(Kind::If, &[condition]);
            self.assume(condition, true);
        }
        let first = if outcome == Some(false) { self.tree.next_marker(id) } else { id };
        self.innermost().marker = first;
        first.index() + 1
    }

    fn begin_switch(&mut self, id: InstId, selector: Value) -> usize {
        self.open(Kind::Switch, id, selector, false);
        self.mark(Kind::Switch, &[selector]);
        if selector.as_constant().is_none() {
            return id.index() + 1;
        }
        let (mut chosen, mut case) = (id, self.tree.next_marker(id));
        while let Kind::Case { default } = self.input.insts[case].kind {
            let matches = self.input.args(&self.input.insts[case]).contains(&selector);
            chosen = if matches || default && chosen == id { case } else { chosen };
            case = self.tree.next_marker(case);
        }
        self.mark(Kind::Case { default: true }, &[]);
        let frame = self.innermost();
        (frame.marker, frame.chosen) = (chosen, Some(chosen));
        chosen.index() + 1
    }

    fn next_block(&mut self, id: InstId, kind: Kind, args: &[Value]) {
        let middle = self.out.insts.len();
        let frame = self.innermost();
        (frame.marker, frame.middle) = (id, middle);
        let Frame { scope, carried, tested, .. } = *frame;
        self.return_to(scope);
        for carried in &self.regions.carried[carried..] {
            self.variables[carried.variable as usize] = carried.entry;
        }
        self.mark(kind, args);
        if kind == Kind::Else {
            self.assume(tested, false);
        }
    }

    fn begin_loop(&mut self, id: InstId, args: &mut Vec<Value>) {
        self.open(Kind::Loop, id, super::UNUSED, false);
        self.clocks.forget_everything();
        let (first, own) = (self.innermost().carried, args.len());
        args.extend(self.regions.carried[first..].iter().map(|carried| carried.entry));
        self.mark(Kind::Loop, args);
        self.regions.results.clear();
        for (position, &initial) in args.iter().enumerate() {
            let phi = self.push(Kind::Phi(position as u32), self.type_of(initial), &[], Range::ANY);
            self.regions.results.push(phi);
            if let Some(place) = position.checked_sub(own) {
                let range = self.range(initial);
                let carried = &mut self.regions.carried[first + place];
                (carried.entry, carried.first, self.variables[carried.variable as usize]) = (phi, range, phi);
            }
        }
        // Lowering gives phis only to loops of its own making, and those all end.
        let mut ends = own > 0;
        let (start, region) = (self.innermost().scope.start, self.tree.region_of(id));
        for counter in region.into_iter().flat_map(|region| self.loops.counters(region)) {
            ends |= plainly_ends_loop(&self.module.store, &self.input, &counter);
            let variable = self.plan.promoted(Value::inst(counter.variable));
            let phi = variable.and_then(|variable| self.variables[variable].as_inst());
            if let Some(phi) = phi.filter(|&phi| is_word(self.out.insts[phi].ty)) {
                self.regions.carried[first + phi.index() - (start + 1 + own)].counter = Some(counter);
            }
        }
        self.innermost().ends = ends;
        (first..self.regions.carried.len()).for_each(|place| self.bound_counter(place));
    }

    fn begin_continuing(&mut self, id: InstId) -> usize {
        let frame = self.innermost();
        frame.marker = id;
        let frame = *frame;
        self.mark(Kind::Continuing, &[]);
        let first_phi = frame.scope.start + 1;
        let phis = first_phi..first_phi + self.out.insts[InstId::new(frame.scope.start)].args.len();
        let Some(scope) = frame.scope_at_continue else {
            self.mark(Kind::Repeat, &phis.map(|index| Value::inst(InstId::new(index))).collect::<Vec<_>>());
            return self.tree.next_marker(id).index();
        };
        self.return_to(scope);
        // Only a lone `Continue` in the loop's own block leaves everything that it carries in scope.
        let exit = self.regions.arrivals[frame.continues as usize].exit;
        self.merge(frame.continues, if exit.index() == scope.start { scope.start } else { phis.end }, frame.carried);
        id.index() + 1
    }

    /// The outermost frame inside the frame `outer` that has markers.
    fn first_real_frame(&self, outer: usize) -> Option<&Frame> {
        self.regions.frames[outer + 1..].iter().find(|frame| !frame.spliced)
    }

    fn exit(&mut self, kind: Kind, args: &mut Vec<Value>) -> usize {
        let innermost = self.regions.frames.len().wrapping_sub(1);
        let target = match kind {
            Kind::Break | Kind::Continue => self.innermost().targets[usize::from(kind == Kind::Continue)] as usize,
            Kind::Yield | Kind::Repeat | Kind::BreakIf => innermost,
            _ => {
                self.mark(kind, args);
                return self.skip_rest_of_block();
            }
        };
        let frame = self.regions.frames[target];
        if frame.spliced {
            self.regions.results.clone_from(args);
            self.regions.frames.pop();
            return self.end_of(frame.marker).index() + 1;
        }
        let end = self.regions.frames.get(target + 1).map_or(self.regions.carried.len(), |inner| inner.carried);
        let current = self.regions.carried[frame.carried..end].iter().map(|it| self.variables[it.variable as usize]);
        let mut skip = 0;
        if kind == Kind::BreakIf {
            skip = 1 + self.out.insts[InstId::new(frame.scope.start)].args.len();
            let place = skip - current.len();
            args.splice(place..place, current.clone());
        }
        args.extend(current);
        // The search is as long as the frames are deep, so each loop makes it once.
        if kind == Kind::Continue && frame.scope_at_continue.is_none() {
            let scope = self.first_real_frame(target).map_or(self.scope(), |inner| inner.scope);
            self.regions.frames[target].scope_at_continue = Some(scope);
        }
        let exit = self.mark(kind, args);
        if matches!(kind, Kind::Repeat | Kind::BreakIf) {
            self.prove_loop_ends((kind == Kind::BreakIf).then(|| args[0]));
        }
        match kind {
            Kind::Repeat => {}
            Kind::Continue => {
                self.regions.frames[target].continues = self.regions.arrive(frame.continues, exit, 0);
            }
            _ => self.regions.frames[target].breaks = self.regions.arrive(frame.breaks, exit, skip),
        }
        self.skip_rest_of_block()
    }

    fn end_of(&self, mut marker: InstId) -> InstId {
        while self.input.insts[marker].kind != Kind::End {
            marker = self.tree.next_marker(marker);
        }
        marker
    }

    /// Where reading goes on once the block being written has its exit.
    fn skip_rest_of_block(&mut self) -> usize {
        while self.regions.frames.pop_if(|frame| frame.spliced).is_some() {}
        match self.regions.frames.last() {
            Some(frame) if frame.chosen.is_some() => self.end_of(frame.marker).index(),
            Some(frame) => self.tree.next_marker(frame.marker).index(),
            None => self.input.insts.len(),
        }
    }

    fn end(&mut self, id: InstId) -> usize {
        let frame = *self.innermost();
        self.regions.frames.pop();
        if frame.kind == Kind::Loop && !frame.ends && frame.continues != NONE {
            self.unproved_loops.push(InstId::new(frame.scope.start));
        }
        let mut arrivals = self.regions.chain(frame.breaks).map(|arrival| arrival.exit);
        let (last, before, more) = (arrivals.next(), arrivals.next(), arrivals.next());
        drop(arrivals);
        let Some(last) = last else {
            self.return_to(frame.scope);
            self.regions.carried.truncate(frame.carried);
            self.mark(Kind::End, &[]);
            self.mark(Kind::Unreachable, &[]);
            return self.skip_rest_of_block();
        };
        let ends_block = last.index() + 1 == self.out.insts.len();
        if frame.chosen.is_some() && ends_block && before.is_none() {
            self.dissolve_switch(&frame, last);
        } else {
            self.return_to(frame.scope);
            let both = before.filter(|_| frame.kind == Kind::If && more.is_none());
            let mut results = std::mem::take(&mut self.regions.results);
            let converted =
                both.is_some_and(|first| self.convert_to_selects(frame.scope.start, [first, last], &mut results));
            self.regions.results = results;
            if converted {
                self.set_variables(frame.carried);
            } else {
                self.mark(Kind::End, &[]);
                self.merge(frame.breaks, frame.scope.start, frame.carried);
            }
        }
        self.regions.carried.truncate(frame.carried);
        if frame.kind == Kind::If && before.is_none() {
            let known = self.narrowed.len();
            self.assume(frame.tested, last.index() < frame.middle);
            self.bound_counters(known);
        }
        id.index() + 1
    }

    /// A switch whose one block leaves only by its last instruction needs no markers.
    fn dissolve_switch(&mut self, frame: &Frame, exit: InstId) {
        self.regions.results.clear();
        self.regions.results.extend_from_slice(self.out.args(&self.out.insts[exit]));
        for index in [frame.scope.start, frame.scope.start + 1, exit.index()] {
            self.out.insts[InstId::new(index)].erase();
        }
        self.set_variables(frame.carried);
    }

    /// After a test that every turn of a loop must pass to reach the continuing block. The values that it narrowed are
    /// in `self.narrowed` from `known` on.
    fn bound_counters(&mut self, known: usize) {
        let is_before_continue = |frame: &&Frame| frame.kind == Kind::Loop && frame.continues == NONE;
        let Some(&frame) = self.regions.frames.last().filter(is_before_continue) else { return };
        // The phis follow the `Loop`, and the last of them are those of its variables.
        let phis = self.out.insts[InstId::new(frame.scope.start)].args.len();
        let first_phi = frame.scope.start + 1 + phis - (self.regions.carried.len() - frame.carried);
        for place in known..self.narrowed.len() {
            let position = self.narrowed[place].0.index().checked_sub(first_phi);
            position.into_iter().for_each(|position| self.bound_counter(frame.carried + position));
        }
    }

    /// Narrows the phi of the innermost loop's variable at `place` in `Regions::carried`, if that is a counter.
    fn bound_counter(&mut self, place: usize) {
        let Some(&Carried { entry, counter: Some(counter), first, .. }) = self.regions.carried.get(place) else {
            return;
        };
        // A step that the loop itself computes may differ from turn to turn, and has not been reached yet.
        let start = self.innermost().marker;
        if counter.step.as_inst().is_none_or(|step| step.index() < start.index()) {
            self.narrow(entry, self.induction(&counter).narrow(first, self.range(entry)));
        }
    }

    fn induction(&self, counter: &Counter) -> Induction {
        let step = counter.step.as_inst().map_or(counter.step, |id| self.values[id.index()]);
        Induction { op: counter.op, step: self.range(step) }
    }

    /// At the back edge of the innermost loop, where all that is known holds on every turn that finishes.
    fn prove_loop_ends(&mut self, leaves_if: Option<Value>) {
        leaves_if.into_iter().for_each(|condition| self.assume(condition, false));
        let first = self.innermost().carried;
        let ends = self.regions.carried[first..].iter().any(|carried| {
            let values = [carried.entry, self.variables[carried.variable as usize]];
            let counter = carried.counter.filter(|counter| counter.changes_every_turn);
            counter.is_some_and(|it| values.iter().any(|&value| self.induction(&it).must_leave(self.range(value))))
        });
        self.innermost().ends |= ends;
    }

    /// Gives each position one value: what every arrival carries if that was defined before `visible`, or else a phi.
    fn merge(&mut self, latest: u32, visible: usize, carried: usize) {
        let last = self.regions.arrivals[latest as usize];
        self.regions.results.clear();
        for position in 0..self.out.insts[last.exit].args.len() - last.skip {
            let value_of = |arrival: Arrival| self.out.args(&self.out.insts[arrival.exit])[arrival.skip + position];
            let mut value = value_of(last);
            let in_scope = value.as_inst().is_none_or(|id| id.index() < visible);
            if !in_scope || self.regions.chain(latest).any(|arrival| value_of(arrival) != value) {
                let ty = self.type_of(value);
                let range = self.range_over(ty, self.regions.chain(latest).map(value_of));
                value = self.push(Kind::Phi(position as u32), ty, &[], range);
            }
            self.regions.results.push(value);
        }
        self.set_variables(carried);
    }

    /// The innermost region's variables take the last of the results.
    fn set_variables(&mut self, first: usize) {
        for (carried, &value) in self.regions.carried[first..].iter().rev().zip(self.regions.results.iter().rev()) {
            self.variables[carried.variable as usize] = value;
        }
    }
}
