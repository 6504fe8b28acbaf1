//! Runs a function for every invocation at once, as far as constants and places in the workgroup decide it.
//!
//! A value is *known* if each invocation's is. A *mask* says which invocations are running.
//!
//! - A known condition splits the mask between the blocks of its `If`.
//! - A loop whose exits all have known conditions is run turn by turn.
//! - Any other block is looked at once. Its reads are checked, and its writes count only until it ends, unless the
//!   other block of its `If` makes them too.
//!
//! A jump or a return under an unknown condition can be ignored in the rest of the block that it skips. An invocation
//! that takes it reads nothing there. If a barrier follows, control flow is uniform, so either all take it or none.

use shc_ir::{Atomic, Effects, Inst, InstId, Kind, Memory, Region, Value};
use shc_types::Type;
use smallvec::SmallVec;

use super::Scene;
use super::coverage::{ABSENT, Coverage, ScalarCounts, Span, Variable};
use super::known::Known;
use super::lanes::Lanes;

/// Whether an instruction replaces all that its pointer points to, without reading it.
pub fn overwrites(kind: Kind) -> bool {
    matches!(kind, Kind::Store | Kind::Atomic(Atomic::Store))
}

impl Scene<'_> {
    /// Whether an instruction is one of the stores that zero the variables.
    fn is_zeroing(&self, id: InstId) -> bool {
        overwrites(self.body.insts[id].kind) && id.index() < self.start.index()
    }
}

/// Gives those of the variables `roots` whose first contents no instruction can read, and the work that it took.
pub fn run(scene: Scene<'_>, counts: &mut ScalarCounts, roots: &[Value], most_work: usize) -> (Vec<Value>, usize) {
    let (mut variables, mut scalars) = (Vec::new(), 0);
    for variable in roots.iter().filter_map(|&root| Variable::new(scene, counts, root)) {
        scalars += variable.scalars as usize;
        variables.extend((scalars <= most_work).then_some(variable));
    }
    if variables.is_empty() {
        return (Vec::new(), 0);
    }
    let mut replay = Replay {
        scene,
        counts,
        known: Known::new(scene),
        coverage: Coverage::new(&variables, most_work),
        is_exposed: vec![false; variables.len()],
        uses: uses_of(scene, &variables),
        variables,
        running_loop: None,
        depth: 0,
        steps: 0,
        most_work,
    };
    let finished = replay.block(InstId::new(0), Lanes::Same(1)).is_ok();
    let hidden = replay.variables.iter().zip(&replay.is_exposed).filter(|&(_, &is_exposed)| finished && !is_exposed);
    (hidden.map(|(variable, _)| variable.root).collect(), replay.work())
}

/// An instruction that may use one of the variables.
#[derive(Clone, Copy)]
struct Use {
    inst: InstId,
    /// Its position among them. A call may use any.
    variable: Option<usize>,
}

/// In order, and without the stores that zero the variables.
fn uses_of(scene: Scene<'_>, variables: &[Variable]) -> Vec<Use> {
    let (body, mut uses) = (scene.body, Vec::new());
    for (id, inst) in body.insts.ids().zip(body.insts.iter()) {
        if let Kind::Call(_) = inst.kind {
            uses.push(Use { inst: id, variable: None });
        } else if is_access(inst.kind) && !scene.is_zeroing(id) {
            let used = body.args(inst).iter().filter_map(|&pointer| position(variables, body.split_pointer(pointer).0));
            used.for_each(|variable| uses.push(Use { inst: id, variable: Some(variable) }));
        }
    }
    uses
}

fn position(variables: &[Variable], root: Value) -> Option<usize> {
    variables.binary_search_by_key(&root, |variable| variable.root).ok()
}

const NOBODY: Lanes = Lanes::Same(0);

enum Stop {
    /// An exit of the loop being run turn by turn has an unknown condition.
    UnknownExit,
    CutOff,
}

struct Replay<'a> {
    scene: Scene<'a>,
    counts: &'a mut ScalarCounts,
    known: Known<'a>,
    variables: Vec<Variable>,
    uses: Vec<Use>,
    /// For each, whether some read may see its first contents.
    is_exposed: Vec<bool>,
    coverage: Coverage,
    /// The innermost loop, if it is being run turn by turn.
    running_loop: Option<&'a Region>,
    depth: u32,
    steps: usize,
    most_work: usize,
}

impl<'a> Replay<'a> {
    fn work(&self) -> usize {
        self.steps + self.known.pool.work + self.coverage.work
    }

    /// Runs a block from `first`, and gives the invocations that reach its end without a break or a return.
    fn block(&mut self, first: InstId, mut mask: Lanes) -> Result<Lanes, Stop> {
        let (Scene { body, tree, .. }, mut id) = (self.scene, first);
        loop {
            self.steps += 1;
            if self.work() > self.most_work {
                return Err(Stop::CutOff);
            }
            let inst = &body.insts[id];
            match inst.kind {
                Kind::If | Kind::Switch | Kind::Loop => {
                    mask = self.region(tree.own_region(id), mask)?;
                    id = tree.own_region(id).end;
                }
                Kind::Yield | Kind::Repeat | Kind::BreakIf => return Ok(mask),
                Kind::Continue if self.is_last_of_turn(id) => return Ok(mask),
                kind if kind.is_exit() => return Ok(NOBODY),
                Kind::Barrier(Memory::Workgroup) => self.coverage.publish(&self.known.pool, self.depth > 0),
                kind if is_access(kind) || matches!(kind, Kind::Call(_)) => self.note_access(id, inst, mask),
                _ => {}
            }
            id = after(id);
        }
    }

    fn is_last_of_turn(&self, exit: InstId) -> bool {
        self.scene.body.insts[after(exit)].kind == Kind::Continuing
    }

    fn region(&mut self, region: &'a Region, mask: Lanes) -> Result<Lanes, Stop> {
        let body = self.scene.body;
        let start = &body.insts[region.start];
        let holds_exit = self.holds_exit(region);
        if !holds_exit && !self.matters(region) || !self.known.pool.any(mask) {
            return Ok(mask);
        }
        let condition = if matches!(start.kind, Kind::If) { self.known.scalar(body.args(start)[0]) } else { None };
        if holds_exit && condition.is_none() {
            return Err(Stop::UnknownExit);
        }
        if self.depth == self.scene.cutoffs.replay_depth {
            return Err(Stop::CutOff);
        }
        self.depth += 1;
        let result = match condition {
            Some(condition) => self.known_if(region, condition, mask),
            None if matches!(start.kind, Kind::Loop) => self.any_loop(region, mask).map(|()| mask),
            None => self.unknown_choice(region, mask).map(|()| mask),
        };
        self.depth -= 1;
        result
    }

    /// Whether a region holds an exit of the loop that is being run turn by turn.
    fn holds_exit(&mut self, region: &Region) -> bool {
        let exits = self.running_loop.into_iter().flat_map(|running| self.scene.tree.exits_to(running.end));
        exits
            .inspect(|_| self.steps += 1)
            .any(|exit| (region.start.index()..region.end.index()).contains(&exit.index()))
    }

    /// Whether a region may use a variable that is still in doubt. Missing a barrier only loses a chance.
    fn matters(&mut self, region: &Region) -> bool {
        let before = |marker: InstId| self.uses.partition_point(|used| used.inst.index() < marker.index());
        let inside = &self.uses[before(region.start)..before(region.end)];
        self.steps += inside.len();
        inside.iter().any(|used| used.variable.is_none_or(|variable| self.is_in_doubt(variable)))
    }

    fn known_if(&mut self, region: &Region, condition: Lanes, mask: Lanes) -> Result<Lanes, Stop> {
        let mut going_on = NOBODY;
        for (marker, outcome) in [(region.start, 1), (self.scene.tree.next_marker(region.start), 0)] {
            let mask = self.known.pool.zip(mask, condition, |running, holds| running & u32::from(holds == outcome));
            if self.known.pool.any(mask) {
                let finished = self.block(after(marker), mask)?;
                going_on = self.known.pool.zip(going_on, finished, |a, b| a | b);
            }
        }
        Ok(going_on)
    }

    /// Looks at a block that may not run, and gives its writes.
    fn possible_block(&mut self, marker: InstId, mask: Lanes) -> Result<Vec<Span>, Stop> {
        let before = self.coverage.checkpoint();
        let result = self.block(after(marker), mask);
        let writes = self.coverage.rewind(before);
        result.map(|_| writes)
    }

    fn unknown_choice(&mut self, region: &Region, mask: Lanes) -> Result<(), Stop> {
        let Scene { body, tree, .. } = self.scene;
        let blocks = tree.markers(region).filter(|&it| !matches!(body.insts[it].kind, Kind::Switch | Kind::End));
        let writes = blocks.map(|marker| self.possible_block(marker, mask)).collect::<Result<Vec<_>, _>>()?;
        if let (Kind::If, [first, second]) = (body.insts[region.start].kind, &writes[..]) {
            self.coverage.write_common(first, second, &self.known.pool);
        }
        Ok(())
    }

    fn any_loop(&mut self, region: &'a Region, mask: Lanes) -> Result<(), Stop> {
        let (outer, before) = (self.running_loop.replace(region), self.coverage.checkpoint());
        let mut result = if self.can_run_turns(region) { self.run_turns(region, mask) } else { Err(Stop::UnknownExit) };
        if let Err(Stop::UnknownExit) = result {
            self.coverage.rewind(before);
            self.running_loop = None;
            result = [Some(region.start), region.continuing].into_iter().flatten().try_for_each(|marker| {
                self.known.arrive(region, marker, &[]);
                self.possible_block(marker, mask).map(drop)
            });
        }
        self.running_loop = outer;
        result
    }

    /// A loop with a barrier publishes on its first turn, and one that declares a variable starts it afresh on each.
    fn can_run_turns(&mut self, region: &Region) -> bool {
        let inside = &self.scene.body.insts.as_slice()[region.start.index()..region.end.index()];
        self.steps += inside.len();
        region.first_continue.is_some_and(|exit| self.is_last_of_turn(exit))
            && !inside.iter().any(|inst| matches!(inst.kind, Kind::Barrier(_) | Kind::Var))
    }

    fn run_turns(&mut self, region: &Region, mut mask: Lanes) -> Result<(), Stop> {
        let Scene { body, tree, .. } = self.scene;
        let (Some(continuing), Some(exit), Some(back_edge)) =
            (region.continuing, region.first_continue, region.back_edge)
        else {
            return Err(Stop::UnknownExit);
        };
        let args = |id: InstId| body.args(&body.insts[id]);
        self.known.arrive(region, region.start, args(region.start));
        loop {
            mask = self.block(after(region.start), mask)?;
            if !self.known.pool.any(mask) {
                return Ok(());
            }
            self.known.arrive(region, continuing, args(exit));
            mask = self.block(after(continuing), mask)?;
            if matches!(body.insts[back_edge].kind, Kind::BreakIf) {
                let leaves = self.known.scalar(args(back_edge)[0]).ok_or(Stop::UnknownExit)?;
                mask = self.known.pool.zip(mask, leaves, |running, leaves| running & !leaves);
            }
            if !self.known.pool.any(mask) {
                return Ok(());
            }
            self.known.arrive(region, region.start, &args(back_edge)[tree.carried(body, back_edge, region.start)]);
        }
    }

    /// Whether a variable is neither exposed nor complete.
    fn is_in_doubt(&self, variable: usize) -> bool {
        !self.is_exposed[variable] && !self.coverage.is_complete(variable)
    }

    fn note_access(&mut self, id: InstId, inst: &Inst, mask: Lanes) {
        let (Scene { body, calls, workgroup, .. }, kind) = (self.scene, inst.kind);
        // An invocation on its own sees all its writes at once.
        let reads = is_access(kind) && !overwrites(kind);
        if reads && workgroup.is_none() {
            self.coverage.publish(&self.known.pool, self.depth > 0);
        }
        if let Kind::Call(callee) = kind {
            self.steps += self.variables.len();
            for (position, variable) in self.variables.iter().enumerate() {
                let is_used = variable.root.as_global().is_some_and(|global| calls[callee].may_use(global));
                self.is_exposed[position] |= is_used && !self.coverage.is_complete(position);
            }
        }
        for &pointer in if is_access(kind) { body.args(inst) } else { &[] } {
            let variable = position(&self.variables, body.split_pointer(pointer).0);
            let Some(variable) = variable.filter(|&variable| !self.scene.is_zeroing(id) && self.is_in_doubt(variable))
            else {
                continue;
            };
            // The indices are remembered, so they come before the numbers that are only needed here.
            let indices = body.split_pointer(pointer).1.iter().map(|&index| self.known.scalar(index));
            let indices: Option<SmallVec<[_; 4]>> = indices.collect();
            let indices = indices.filter(|_| overwrites(kind) || touches_one_part(kind));
            let before = self.known.pool.checkpoint();
            let span = indices.and_then(|indices| self.span(variable, &indices, mask));
            let pool = &mut self.known.pool;
            if let Some(span) = span.filter(|_| !reads) {
                self.coverage.write(Span { starts: pool.forget_since(before, span.starts), ..span }, pool);
            } else {
                self.is_exposed[variable] = reads && !span.is_some_and(|it| self.coverage.allows_read(&it, pool));
                pool.forget_since(before, NOBODY);
            }
        }
    }

    /// Nothing if some running invocation's index is unknown or out of range.
    fn span(&mut self, variable: usize, indices: &[Lanes], mask: Lanes) -> Option<Span> {
        let store = &self.scene.module.store;
        let (mut ty, mut starts) = (self.variables[variable].ty, Lanes::Same(0));
        for &index in indices {
            if let (Type::Struct(id), Lanes::Same(member)) = (store.ty(ty), index) {
                let before = &store.members(id)[..member as usize];
                let offset: u32 = before.iter().map(|member| self.counts.of(store, member.ty)).sum::<Option<_>>()?;
                (ty, starts) =
                    (store.part_type(ty, member)?, self.known.pool.zip(starts, starts, |start, _| start + offset));
                self.steps += before.len();
                continue;
            }
            let (count, index) =
                (store.part_count(ty)?, self.known.pool.zip(index, mask, |index, running| index * running));
            self.known.pool.numbers(&index).iter().all(|&index| index < count).then_some(())?;
            ty = store.part_type(ty, 0)?;
            let stride = self.counts.of(store, ty)?;
            starts = self.known.pool.zip(starts, index, |start, index| start + index * stride);
        }
        let starts = self.known.pool.zip(starts, mask, |start, running| if running == 0 { ABSENT } else { start });
        Some(Span { variable, starts, length: self.counts.of(store, ty)? })
    }
}

fn after(id: InstId) -> InstId {
    InstId::new(id.index() + 1)
}

/// Whether an instruction may use memory through its operands.
fn is_access(kind: Kind) -> bool {
    kind.has(Effects::READS | Effects::WRITES)
}

/// Whether an instruction reads no more than its pointer points to. A matrix load, for one, reads on from there.
fn touches_one_part(kind: Kind) -> bool {
    matches!(kind, Kind::Load | Kind::Atomic(_))
}
