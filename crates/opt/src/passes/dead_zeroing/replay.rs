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

use shc_base::arena::SideTable;
use shc_ir::{Atomic, Body, Cutoffs, Effects, Inst, InstId, Kind, Memory, Module, Port, Region, RegionTree, Value};
use shc_types::{BuiltinValue, Type, TypeId};
use smallvec::SmallVec;

use super::coverage::{ABSENT, Coverage, Span, Variable, scalar_count};
use super::lanes::{Lanes, Pool};
use crate::analysis::call_graph::CallGraph;
use crate::analysis::range::{Range, is_word};

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub module: &'a Module,
    pub calls: &'a CallGraph,
    pub body: &'a Body,
    pub tree: &'a RegionTree,
    /// The workgroup's size. Without it there is one invocation, whose place is not known.
    pub workgroup: Option<[u32; 3]>,
    /// Writes before this instruction do not count.
    pub start: InstId,
}

/// Whether an instruction replaces all that its pointer points to, without reading it.
pub fn overwrites(kind: Kind) -> bool {
    matches!(kind, Kind::Store | Kind::Atomic(Atomic::Store))
}

/// Those of `variables`, which are in order, whose first contents no instruction can read.
pub fn written_before_read(scene: Scene<'_>, variables: Vec<Variable>) -> Vec<Value> {
    if variables.is_empty() {
        return Vec::new();
    }
    let mut replay = Replay {
        scene,
        pool: Pool::new(scene.workgroup.map_or(1, |size| size.iter().product())),
        coverage: Coverage::new(&variables),
        is_exposed: vec![false; variables.len()],
        variables,
        values: SideTable::filled(scene.body.insts.len(), UNKNOWN),
        running_loop: None,
        depth: 0,
        steps: 0,
        cutoffs: Cutoffs::current(),
    };
    let finished = replay.block(InstId::new(0), Lanes::Same(1)).is_ok();
    let hidden = replay.variables.iter().zip(replay.is_exposed).filter(|&(_, is_exposed)| finished && !is_exposed);
    hidden.map(|(variable, _)| variable.root).collect()
}

/// The components of a scalar or a vector.
type Components = [Option<Lanes>; 4];

const UNKNOWN: Components = [None; 4];
const NOBODY: Lanes = Lanes::Same(0);

enum Stop {
    /// An exit of the loop being run turn by turn has an unknown condition.
    UnknownExit,
    CutOff,
}

struct Replay<'a> {
    scene: Scene<'a>,
    pool: Pool,
    variables: Vec<Variable>,
    /// For each, whether some read may see its first contents.
    is_exposed: Vec<bool>,
    coverage: Coverage,
    values: SideTable<InstId, Components>,
    /// The innermost loop, if it is being run turn by turn.
    running_loop: Option<&'a Region>,
    depth: u32,
    steps: usize,
    cutoffs: Cutoffs,
}

impl<'a> Replay<'a> {
    /// Runs a block from `first`, and gives the invocations that reach its end without a break or a return.
    fn block(&mut self, first: InstId, mut mask: Lanes) -> Result<Lanes, Stop> {
        let (Scene { body, tree, .. }, mut id) = (self.scene, first);
        loop {
            self.steps += 1;
            if self.steps + self.pool.size() + self.coverage.work > self.cutoffs.replay_work as usize {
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
                // A loop has set its own.
                Kind::Phi(_) if body.insts[tree.marker_of(id)].kind != Kind::End => {}
                _ => {
                    self.values[id] = self.evaluate(inst);
                    self.note_access(id, inst, mask);
                }
            }
            id = after(id);
        }
    }

    fn is_last_of_turn(&self, exit: InstId) -> bool {
        self.scene.body.insts[after(exit)].kind == Kind::Continuing
    }

    fn region(&mut self, region: &'a Region, mask: Lanes) -> Result<Lanes, Stop> {
        let Scene { body, tree, .. } = self.scene;
        let start = &body.insts[region.start];
        let condition = if start.kind == Kind::If { self.component(body.args(start)[0], 0) } else { None };
        let is_inside = |exit: InstId| (region.start.index()..region.end.index()).contains(&exit.index());
        let holds_exit = self.running_loop.is_some_and(|running| tree.exits_to(running.end).any(is_inside));
        if holds_exit && condition.is_none() {
            return Err(Stop::UnknownExit);
        }
        if !holds_exit && !self.matters(region) || !self.pool.any(mask) {
            return Ok(mask);
        }
        if self.depth == self.cutoffs.replay_depth {
            return Err(Stop::CutOff);
        }
        self.depth += 1;
        let result = match condition {
            Some(condition) => self.known_if(region, condition, mask),
            None if start.kind == Kind::Loop => self.any_loop(region, mask).map(|()| mask),
            None => self.unknown_choice(region, mask).map(|()| mask),
        };
        self.depth -= 1;
        result
    }

    /// The region's instructions. Looking at them is work too.
    fn inside(&mut self, region: &Region) -> &'a [Inst] {
        self.steps += region.end.index() - region.start.index();
        &self.scene.body.insts.as_slice()[region.start.index()..region.end.index()]
    }

    /// Whether a region may use a variable that is still in doubt. Missing a barrier only loses a chance.
    fn matters(&mut self, region: &Region) -> bool {
        let (body, start) = (self.scene.body, self.scene.start);
        let is_zeroing = region.end.index() < start.index();
        self.inside(region).iter().any(|inst| match inst.kind {
            kind if overwrites(kind) && is_zeroing => false,
            Kind::Call(_) => true,
            kind => is_access(kind) && body.args(inst).iter().any(|&arg| self.in_doubt(arg).is_some()),
        })
    }

    fn known_if(&mut self, region: &Region, condition: Lanes, mask: Lanes) -> Result<Lanes, Stop> {
        let mut going_on = NOBODY;
        for (marker, outcome) in [(region.start, 1), (self.scene.tree.next_marker(region.start), 0)] {
            let mask = self.pool.zip(mask, condition, |running, holds| running & u32::from(holds == outcome));
            if self.pool.any(mask) {
                let finished = self.block(after(marker), mask)?;
                going_on = self.pool.zip(going_on, finished, |a, b| a | b);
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
            self.coverage.write_common(first, second, &self.pool);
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
                self.set_phis(marker, &[]);
                self.possible_block(marker, mask).map(drop)
            });
        }
        self.running_loop = outer;
        result
    }

    /// A loop with a barrier publishes on its first turn, and one that declares a variable starts it afresh on each.
    fn can_run_turns(&mut self, region: &Region) -> bool {
        region.first_continue.is_some_and(|exit| self.is_last_of_turn(exit))
            && !self.inside(region).iter().any(|inst| matches!(inst.kind, Kind::Barrier(_) | Kind::Var))
    }

    fn run_turns(&mut self, region: &Region, mut mask: Lanes) -> Result<(), Stop> {
        let Scene { body, tree, .. } = self.scene;
        let (Some(continuing), Some(exit), Some(back_edge)) =
            (region.continuing, region.first_continue, region.back_edge)
        else {
            return Err(Stop::UnknownExit);
        };
        let args = |id: InstId| body.args(&body.insts[id]);
        self.set_phis(region.start, args(region.start));
        loop {
            mask = self.block(after(region.start), mask)?;
            if !self.pool.any(mask) {
                return Ok(());
            }
            self.set_phis(continuing, args(exit));
            mask = self.block(after(continuing), mask)?;
            if body.insts[back_edge].kind == Kind::BreakIf {
                let leaves = self.component(args(back_edge)[0], 0).ok_or(Stop::UnknownExit)?;
                mask = self.pool.zip(mask, leaves, |running, leaves| running & !leaves);
            }
            if !self.pool.any(mask) {
                return Ok(());
            }
            self.set_phis(region.start, &args(back_edge)[tree.carried(body, back_edge, region.start)]);
        }
    }

    /// Those for which nothing is `carried` become unknown.
    fn set_phis(&mut self, marker: InstId, carried: &[Value]) {
        let arrived: SmallVec<[_; 8]> = carried.iter().map(|&value| self.components(value)).collect();
        for id in self.scene.body.insts.ids().skip(marker.index() + 1) {
            let Kind::Phi(position) = self.scene.body.insts[id].kind else { break };
            self.values[id] = arrived.get(position as usize).copied().unwrap_or(UNKNOWN);
        }
    }

    fn components(&self, value: Value) -> Components {
        [0, 1, 2, 3].map(|index| self.component(value, index))
    }

    fn component(&self, value: Value, index: u32) -> Option<Lanes> {
        let store = &self.scene.module.store;
        let Some(constant) = value.as_constant() else { return *self.values[value.as_inst()?].get(index as usize)? };
        let lanes = store.type_of(constant).lanes().filter(|&lanes| index < lanes.into())?;
        let scalar = if lanes == 1 { constant } else { store.part(constant, index) };
        Range::of_constant(store, scalar).single().map(Lanes::Same)
    }

    fn evaluate(&mut self, inst: &Inst) -> Components {
        let (Scene { module, body, .. }, mut result) = (self.scene, UNKNOWN);
        let is_tracked = is_word(inst.ty) || inst.ty.component() == TypeId::BOOL.component();
        let (args, count) = (body.args(inst), inst.ty.lanes().filter(|_| is_tracked).map_or(0, u32::from));
        let joined =
            |this: &Self, lane| module.lane_among(body, args, lane).and_then(|(part, lane)| this.component(part, lane));
        for (component, index) in result.iter_mut().zip(0..count) {
            *component = match inst.kind {
                Kind::Alu(op) => {
                    let operands: Option<SmallVec<[_; 4]>> =
                        args.iter().map(|&arg| self.component(arg, index)).collect();
                    operands.and_then(|operands| self.pool.apply(op, &operands))
                }
                Kind::Construct => joined(self, index),
                Kind::Shuffle(components) => joined(self, components[index as usize].into()),
                Kind::Extract(index) => joined(self, index),
                Kind::Input(io) => self.place_in_workgroup(module.io[io].port, index as usize),
                _ => None,
            };
        }
        result
    }

    fn place_in_workgroup(&mut self, port: Port, axis: usize) -> Option<Lanes> {
        let size = self.scene.workgroup?;
        match port {
            Port::Builtin { value: BuiltinValue::LocalInvocationIndex, .. } => Some(self.pool.each(|index| index)),
            Port::Builtin { value: BuiltinValue::LocalInvocationId, .. } if size[axis] == 1 => Some(Lanes::Same(0)),
            Port::Builtin { value: BuiltinValue::LocalInvocationId, .. } => {
                let period: u32 = size[..axis].iter().product();
                Some(self.pool.each(|index| index / period % size[axis]))
            }
            _ => None,
        }
    }

    /// The position of the variable that `pointer` points into, if it is neither exposed nor complete.
    fn in_doubt(&self, pointer: Value) -> Option<usize> {
        let root = self.scene.body.split_pointer(pointer).0;
        let variable = self.variables.binary_search_by_key(&root, |variable| variable.root).ok()?;
        (!self.is_exposed[variable] && !self.coverage.is_complete(variable)).then_some(variable)
    }

    fn note_access(&mut self, id: InstId, inst: &Inst, mask: Lanes) {
        let (Scene { body, calls, workgroup, start, .. }, kind) = (self.scene, inst.kind);
        // An invocation on its own sees all its writes at once.
        let reads = is_access(kind) && !overwrites(kind);
        if kind == Kind::Barrier(Memory::Workgroup) || reads && workgroup.is_none() {
            self.coverage.publish(&self.pool);
        }
        if let Kind::Call(callee) = kind {
            self.steps += self.variables.len();
            for (position, variable) in self.variables.iter().enumerate() {
                let is_used = variable.root.as_global().is_some_and(|global| calls[callee].may_use(global));
                self.is_exposed[position] |= is_used && !self.coverage.is_complete(position);
            }
        }
        for &pointer in if is_access(kind) { body.args(inst) } else { &[] } {
            let Some(variable) = self.in_doubt(pointer) else { continue };
            let span = self.span(variable, pointer, mask).filter(|_| overwrites(kind) || touches_one_part(kind));
            match span {
                Some(span) if !reads && id.index() >= start.index() => self.coverage.write(span),
                _ if !reads => {}
                _ => self.is_exposed[variable] = !span.is_some_and(|it| self.coverage.allows_read(&it, &self.pool)),
            }
        }
    }

    /// Nothing if some running invocation's index is unknown or out of range.
    fn span(&mut self, variable: usize, pointer: Value, mask: Lanes) -> Option<Span> {
        let store = &self.scene.module.store;
        let (mut ty, mut starts) = (self.variables[variable].ty, Lanes::Same(0));
        for &index in self.scene.body.split_pointer(pointer).1 {
            let index = self.component(index, 0)?;
            if let (Type::Struct(id), Lanes::Same(member)) = (store.ty(ty), index) {
                let before = &store.members(id)[..member as usize];
                let offset: u32 = before.iter().map(|member| scalar_count(store, member.ty)).sum::<Option<_>>()?;
                (ty, starts) = (store.part_type(ty, member)?, self.pool.zip(starts, starts, |start, _| start + offset));
                self.steps += offset as usize;
                continue;
            }
            let (count, index) = (store.part_count(ty)?, self.pool.zip(index, mask, |index, running| index * running));
            self.pool.numbers(&index).iter().all(|&index| index < count).then_some(())?;
            ty = store.part_type(ty, 0)?;
            let stride = scalar_count(store, ty)?;
            starts = self.pool.zip(starts, index, |start, index| start + index * stride);
        }
        let starts = self.pool.zip(starts, mask, |start, running| if running == 0 { ABSENT } else { start });
        let length = scalar_count(store, ty)?;
        self.steps += length as usize;
        Some(Span { variable, starts, length })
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
