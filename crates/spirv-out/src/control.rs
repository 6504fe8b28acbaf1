//! Regions as blocks, merge instructions and phis, with no block that is not needed.
//!
//! - A block of an `if` or a `switch` that only leaves it is an edge to the merge block.
//! - An `if` with a block that only breaks or continues is one conditional branch, and its other block runs inline.
//! - A loop's header holds the loop's first instructions, up to the first branch.
//! - Where nothing else continues, a loop's last block is its continue target.

use rspirv::spirv::{LoopControl, Op, SelectionControl};
use shc_ir::{Body, Inst, InstId, Kind, Links, Value};
use shc_types::TypeId;
use smallvec::SmallVec;

use crate::words::{Id, Ids};
use crate::{Limit, Writer};

/// A block that exits arrive at.
#[derive(Clone, Copy, Debug, Default)]
struct Join {
    label: Id,
    /// The latest of [`Flow::arrivals`], counting from one.
    latest: usize,
}

#[derive(Clone, Copy, Debug)]
struct Arrival {
    from: Id,
    /// The instruction whose operands, after the first `skip`, it carries. Without one it is never taken.
    exit: Option<InstId>,
    skip: usize,
    earlier: usize,
}

#[derive(Debug)]
struct Region {
    /// Its latest marker.
    marker: Kind,
    /// Without a label, the region is an `if` that runs inline.
    end: Join,
    /// The continue target of a loop, or the label of an `else` block.
    second: Join,
    header: Id,
    /// How many values the loop carries.
    carried: usize,
    /// Where in the code the loop's phis and merge instruction are, to be completed later.
    phis: SmallVec<[(usize, usize); 4]>,
    continue_operand: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Flow {
    links: Links,
    regions: Vec<Region>,
    arrivals: Vec<Arrival>,
    /// The block being written, or zero after its last instruction.
    pub(crate) block: Id,
    /// Whether it is neither a header nor a merge block, so far.
    is_ordinary: bool,
    /// The region of the loop whose header it is.
    header_of: Option<usize>,
    /// The arrivals that the next phis join.
    joined: usize,
    loops: usize,
}

impl Flow {
    pub(crate) fn begin(&mut self, body: &Body, label: Id) {
        self.links.compute(body);
        self.arrivals.clear();
        self.block = label;
    }

    #[inline]
    pub(crate) fn is_in_loop(&self) -> bool {
        self.loops > 0
    }

    fn top(&mut self) -> &mut Region {
        self.regions.last_mut().expect("the IR's markers nest")
    }

    /// Records that the current block leaves by an exit of this kind, and gives the label that it goes to.
    fn arrive(&mut self, kind: Kind, exit: Option<InstId>, skip: usize) -> Id {
        let is_target = |region: &&mut Region| match kind {
            Kind::Break => !matches!(region.marker, Kind::If | Kind::Else),
            Kind::Continue => region.marker == Kind::Loop,
            _ => true,
        };
        let region = self.regions.iter_mut().rev().find(is_target).expect("an exit is inside what it leaves");
        let join = if kind == Kind::Continue { &mut region.second } else { &mut region.end };
        self.arrivals.push(Arrival { from: self.block, exit, skip, earlier: join.latest });
        join.latest = self.arrivals.len();
        join.label
    }
}

impl Writer<'_> {
    /// Writes a marker or an exit, and gives the position of the next instruction to write.
    pub(crate) fn control(&mut self, id: InstId, inst: &Inst) -> usize {
        // Exits search the open regions, so nesting beyond the limit would take quadratic time.
        if self.exceeded.is_some() {
            return self.body().insts.len();
        }
        let args = self.body().args(inst);
        match inst.kind {
            Kind::If => return self.start_if(id, args[0]),
            Kind::Switch => self.start_switch(id, args[0]),
            Kind::Loop => self.start_loop(id),
            Kind::Else | Kind::Case { .. } => {
                let region = self.f.flow.top();
                region.marker = inst.kind;
                match if inst.kind == Kind::Else { region.second.label } else { self.f.ids[id.index()] } {
                    0 => return self.f.flow.links.next(id).index(),
                    label => self.label(label, true),
                }
            }
            Kind::Continuing => {
                let region = self.f.flow.top();
                region.marker = Kind::Continuing;
                let target = region.second;
                self.join(target);
            }
            Kind::End => {
                let region = self.f.flow.regions.pop().expect("the IR's markers nest");
                self.f.flow.loops -= usize::from(region.marker == Kind::Continuing);
                self.join(region.end);
            }
            Kind::Continue if self.can_continue_in_place(id) => self.continue_in_place(id),
            Kind::Yield | Kind::Break | Kind::Continue => self.jump(inst.kind, Some(id)),
            Kind::Repeat => self.repeat(args),
            Kind::BreakIf => self.break_if(id, args),
            Kind::Unreachable => self.unreachable(),
            _ => {
                let value = args.first().map(|&value| self.operand(value));
                let op = match (inst.kind, value) {
                    (Kind::Kill, _) => Op::Kill,
                    (_, Some(_)) => Op::ReturnValue,
                    (_, None) => Op::Return,
                };
                self.leave_header();
                self.terminate(op, value.as_slice());
            }
        }
        id.index() + 1
    }

    fn label(&mut self, label: Id, is_ordinary: bool) {
        self.f.code.op(Op::Label, [label]);
        (self.f.flow.block, self.f.flow.is_ordinary) = (label, is_ordinary);
    }

    fn join(&mut self, join: Join) {
        if join.label != 0 && join.label != self.f.flow.block {
            self.label(join.label, false);
        }
        self.f.flow.joined = join.latest;
    }

    fn terminate(&mut self, op: Op, operands: &[u32]) {
        if let Some(index) = self.f.flow.header_of.take() {
            let region = &mut self.f.flow.regions[index];
            region.continue_operand = self.f.code.words.len() + 2;
            self.f.code.op(Op::LoopMerge, [region.end.label, region.second.label, LoopControl::NONE.bits()]);
        }
        self.f.code.list(op, [], operands);
        self.f.flow.block = 0;
    }

    /// Moves on from a loop's header, which can end only in a branch that has no merge of its own.
    fn leave_header(&mut self) {
        if self.f.flow.header_of.is_some() {
            let next = self.id();
            self.terminate(Op::Branch, &[next]);
            self.label(next, true);
        }
    }

    fn open(&mut self, marker: Kind, end: Id, second: Id) {
        let [end, second] = [end, second].map(|label| Join { label, latest: 0 });
        let phis = SmallVec::new();
        self.f.flow.regions.push(Region { marker, end, second, header: 0, carried: 0, phis, continue_operand: 0 });
        self.check(Limit::NESTING, self.f.flow.regions.len());
    }

    fn jump(&mut self, kind: Kind, exit: Option<InstId>) {
        match self.f.flow.arrive(kind, exit, 0) {
            0 => {}
            label => self.terminate(Op::Branch, &[label]),
        }
    }

    /// The exit of the block that `marker` starts, if the block holds nothing else.
    fn lone_exit(&self, marker: InstId) -> Option<(Kind, InstId)> {
        let following = &self.body().insts.as_slice()[marker.index() + 1..];
        let offset = following.iter().position(|inst| inst.kind != Kind::Nop)?;
        let kind = following[offset].kind;
        matches!(kind, Kind::Yield | Kind::Break | Kind::Continue)
            .then(|| (kind, InstId::new(marker.index() + 1 + offset)))
    }

    fn start_if(&mut self, id: InstId, condition: Value) -> usize {
        let (condition, otherwise) = (self.operand(condition), self.f.flow.links.next(id));
        let lone = [self.lone_exit(id), self.lone_exit(otherwise)];
        let jumps = |side: usize| lone[side].filter(|(kind, _)| *kind != Kind::Yield).map(|exit| (side, exit));
        if let Some((side, (kind, exit))) = jumps(0).or(jumps(1)) {
            let inline = self.id();
            let mut labels = [inline; 2];
            labels[side] = self.f.flow.arrive(kind, Some(exit), 0);
            self.terminate(Op::BranchConditional, &[condition, labels[0], labels[1]]);
            self.label(inline, true);
            self.open(Kind::If, 0, 0);
            return 1 + if side == 0 { otherwise.index() } else { id.index() };
        }
        self.leave_header();
        let merge = self.id();
        // A phi tells its values apart by block, so at most one side can be a bare edge.
        let edges = [lone[0].filter(|_| lone[1].is_none()), lone[1]];
        let labels = edges.map(|edge| if edge.is_some() { merge } else { self.id() });
        self.open(Kind::If, merge, if edges[1].is_some() { 0 } else { labels[1] });
        if let Some((kind, exit)) = edges[0].or(edges[1]) {
            self.f.flow.arrive(kind, Some(exit), 0);
        }
        self.f.code.op(Op::SelectionMerge, [merge, SelectionControl::NONE.bits()]);
        self.terminate(Op::BranchConditional, &[condition, labels[0], labels[1]]);
        if edges[0].is_some() {
            return otherwise.index();
        }
        self.label(labels[0], true);
        id.index() + 1
    }

    /// Keeps each clause's label as the id of its `Case`.
    fn start_switch(&mut self, id: InstId, selector: Value) {
        self.leave_header();
        let (body, merge) = (self.body(), self.id());
        let mut operands = Ids::from_slice(&[self.operand(selector), merge]);
        self.open(Kind::Switch, merge, 0);
        let mut case = self.f.flow.links.next(id);
        while let inst @ &Inst { kind: Kind::Case { default }, .. } = &body.insts[case] {
            let is_edge =
                |&(kind, exit): &(Kind, InstId)| kind == Kind::Break && (default || body.insts[exit].args.is_empty());
            let edge = self.lone_exit(case).filter(is_edge);
            self.f.ids[case.index()] = if edge.is_some() { 0 } else { self.id() };
            let label = edge.map_or(self.f.ids[case.index()], |(kind, exit)| self.f.flow.arrive(kind, Some(exit), 0));
            if default {
                operands[1] = label;
            } else {
                let literal = |value: &Value| self.module.store.integer(value.as_constant()?);
                operands.extend(body.args(inst).iter().filter_map(literal).flat_map(|value| [value as u32, label]));
            }
            case = self.f.flow.links.next(case);
        }
        self.check(Limit::CASES, operands.len() / 2 - 1);
        self.f.code.op(Op::SelectionMerge, [merge, SelectionControl::NONE.bits()]);
        self.terminate(Op::Switch, &operands);
    }

    fn start_loop(&mut self, id: InstId) {
        let [header, merge, target] = [(); 3].map(|()| self.id());
        self.f.flow.arrivals.push(Arrival { from: self.f.flow.block, exit: Some(id), skip: 0, earlier: 0 });
        self.terminate(Op::Branch, &[header]);
        self.join(Join { label: header, latest: self.f.flow.arrivals.len() });
        self.open(Kind::Loop, merge, target);
        let (carried, region) = (self.body().insts[id].args.len(), self.f.flow.top());
        (region.header, region.carried) = (header, carried);
        self.f.flow.header_of = Some(self.f.flow.regions.len() - 1);
        self.f.flow.loops += 1;
    }

    fn can_continue_in_place(&self, exit: InstId) -> bool {
        let flow = &self.f.flow;
        flow.is_ordinary
            && self.body().insts[InstId::new(exit.index() + 1)].kind == Kind::Continuing
            && flow.regions.last().is_some_and(|region| region.second.latest == 0)
    }

    fn continue_in_place(&mut self, exit: InstId) {
        let (block, region) = (self.f.flow.block, self.f.flow.top());
        region.second.label = block;
        self.f.code.words[region.continue_operand] = block;
        self.f.flow.arrive(Kind::Continue, Some(exit), 0);
    }

    /// Completes the loop's phis with what the back edge carries, and gives the header.
    fn back_edge(&mut self, carried: &[Value]) -> Id {
        for (position, at) in std::mem::take(&mut self.f.flow.top().phis) {
            // An edge that is never taken may as well carry the phi itself.
            let value = carried.get(position).map_or(self.f.code.words[at + 2], |&value| self.operand(value));
            self.f.code.words[at + 5..at + 7].copy_from_slice(&[value, self.f.flow.block]);
        }
        self.f.flow.top().header
    }

    fn repeat(&mut self, carried: &[Value]) {
        let header = self.back_edge(carried);
        self.terminate(Op::Branch, &[header]);
    }

    fn break_if(&mut self, id: InstId, args: &[Value]) {
        let (condition, header) = (self.operand(args[0]), self.back_edge(&args[1..]));
        let skip = 1 + self.f.flow.top().carried;
        let merge = self.f.flow.arrive(Kind::Break, Some(id), skip);
        self.terminate(Op::BranchConditional, &[condition, merge, header]);
    }

    /// Every path through a continue construct must reach its back edge, even one that cannot be taken.
    fn unreachable(&mut self) {
        let flow = &self.f.flow;
        let in_continuing = flow.regions.iter().any(|region| region.marker == Kind::Continuing);
        match flow.regions.last().map(|region| region.marker).filter(|_| in_continuing) {
            _ if flow.block == 0 => {}
            Some(Kind::Continuing) => self.repeat(&[]),
            Some(_) => self.jump(Kind::Yield, None),
            None => self.terminate(Op::Unreachable, &[]),
        }
    }

    pub(crate) fn phi(&mut self, position: usize, ty: TypeId) -> Id {
        let (body, mut sources, mut next) = (self.body(), Ids::new(), self.f.flow.joined);
        let mut starts_loop = false;
        while let Some(&Arrival { from, exit, skip, earlier }) = self.f.flow.arrivals.get(next.wrapping_sub(1)) {
            let value = match exit.map(|exit| &body.insts[exit]) {
                Some(exit) => {
                    starts_loop = exit.kind == Kind::Loop;
                    self.operand(body.args(exit)[skip + position])
                }
                None => {
                    let ty = self.ty(ty);
                    self.declare_typed(Op::Undef, ty, &[])
                }
            };
            sources.extend([value, from]);
            next = earlier;
        }
        if starts_loop {
            let at = self.f.code.words.len();
            self.f.flow.top().phis.push((position, at));
            sources.extend([0, 0]);
        } else if sources.iter().step_by(2).all(|&value| value == sources[0]) {
            return sources[0];
        }
        let (ty, id) = (self.ty(ty), self.id());
        self.f.code.list(Op::Phi, [ty, id], &sources);
        id
    }
}
