//! Regions as blocks, merge instructions and phis, with no block that is not needed.
//!
//! - A block of an `if` or a `switch` that only leaves it is an edge to the merge block.
//! - An `if` with a block that only breaks or continues is one conditional branch, and its other block runs inline.
//! - A loop's header holds the loop's first instructions, up to the first branch.
//! - Where nothing else continues, a loop's last block is its continue target.
//!
//! The methods that can skip instructions give the position of the next to write.

use shc_base::arena::{self, Arena};
use shc_ir::{Body, Inst, InstId, Kind, OpenRegions, RegionTree, Value};
use shc_types::TypeId;
use smallvec::SmallVec;
use spirv::{LoopControl, Op, SelectionControl};

use super::{FunctionWriter, NO_RESULT};
use crate::Limit;
use crate::words::{Id, Ids};

/// A block that exits arrive at.
#[derive(Clone, Copy, Debug, Default)]
struct Join {
    label: Option<Id>,
    latest: Option<arena::Id<Arrival>>,
}

#[derive(Clone, Copy, Debug)]
struct Arrival {
    from: Id,
    /// The instruction whose operands, after the first `skip`, it carries. Without one it is never taken.
    exit: Option<InstId>,
    skip: usize,
    /// The previous arrival at the same block.
    earlier: Option<arena::Id<Arrival>>,
}

#[derive(Debug)]
struct Region {
    /// Its latest marker.
    marker: Kind,
    /// Without a label, the region is an `if` that runs inline.
    end: Join,
    /// The continue target of a loop, or the label of an `else` block.
    second: Join,
    header: Option<Header>,
}

/// The first block of a loop, which is completed as the rest is written.
#[derive(Debug)]
struct Header {
    label: Id,
    /// How many values the loop carries.
    carried: usize,
    /// The position of each phi among the carried values, and where it starts in the code.
    phis: SmallVec<[(usize, usize); 4]>,
    /// Where the merge instruction's continue target is in the code.
    continue_operand: usize,
}

#[derive(Debug, Default)]
pub(super) struct Flow {
    tree: RegionTree,
    open: OpenRegions<Region>,
    arrivals: Arena<Arrival>,
    /// The block being written, until its last instruction.
    block: Option<Id>,
    /// Whether it is neither a header nor a merge block, so far.
    is_ordinary: bool,
    /// The depth of the loop whose header it is.
    header_of: Option<usize>,
    /// The last of the arrivals that the next phis join.
    joined: Option<arena::Id<Arrival>>,
}

impl Flow {
    pub(super) fn begin(&mut self, body: &Body, label: Id) {
        self.tree.compute(body);
        self.arrivals.clear();
        self.block = Some(label);
    }

    #[inline]
    pub(super) fn block(&self) -> Option<Id> {
        self.block
    }

    #[inline]
    pub(super) fn is_in_loop(&self) -> bool {
        self.open.target(Kind::Continue).is_some()
    }

    fn innermost(&mut self) -> &mut Region {
        self.open.innermost_mut().expect("the IR's markers nest")
    }

    fn header(&mut self) -> &mut Header {
        self.innermost().header.as_mut().expect("the innermost region is a loop")
    }

    fn add_arrival(
        &mut self,
        exit: Option<InstId>,
        skip: usize,
        earlier: Option<arena::Id<Arrival>>,
    ) -> arena::Id<Arrival> {
        self.arrivals.add(Arrival { from: self.block.unwrap_or(NO_RESULT), exit, skip, earlier })
    }

    /// Records that the current block leaves by an exit of this kind, and gives the label that it goes to.
    fn arrive(&mut self, kind: Kind, exit: Option<InstId>, skip: usize) -> Option<Id> {
        let depth = self.open.target(kind).expect("an exit is inside what it leaves");
        let Region { end, second, .. } = self.open[depth];
        let Join { label, latest } = if matches!(kind, Kind::Continue) { second } else { end };
        let latest = Some(self.add_arrival(exit, skip, latest));
        let region = &mut self.open[depth];
        if matches!(kind, Kind::Continue) { &mut region.second } else { &mut region.end }.latest = latest;
        label
    }

    /// For a `Break` or `Continue`, whose target always has a label.
    fn jump_target(&mut self, kind: Kind, exit: InstId, skip: usize) -> Id {
        self.arrive(kind, Some(exit), skip).expect("loops and switches have labels")
    }
}

/// The exit of the block that `marker` starts, if the block holds nothing else.
fn lone_exit(body: &Body, marker: InstId) -> Option<(Kind, InstId)> {
    let following = &body.insts.as_slice()[marker.index() + 1..];
    let offset = following.iter().position(|inst| !matches!(inst.kind, Kind::Nop))?;
    let kind = following[offset].kind;
    matches!(kind, Kind::Yield | Kind::Break | Kind::Continue).then(|| (kind, InstId::new(marker.index() + 1 + offset)))
}

impl FunctionWriter<'_, '_> {
    fn label(&mut self, label: Id, is_ordinary: bool) {
        self.code.op(Op::Label, [label]);
        (self.flow.block, self.flow.is_ordinary) = (Some(label), is_ordinary);
    }

    fn join(&mut self, join: Join) -> Id {
        if let Some(label) = join.label.filter(|_| join.label != self.flow.block) {
            self.label(label, false);
        }
        self.flow.joined = join.latest;
        NO_RESULT
    }

    fn terminate(&mut self, op: Op, operands: &[u32]) -> Id {
        if let Some(depth) = self.flow.header_of.take()
            && let Region {
                end: Join { label: Some(merge), .. },
                second: Join { label: Some(target), .. },
                header: Some(header),
                ..
            } = &mut self.flow.open[depth]
        {
            header.continue_operand = self.code.words.len() + 2;
            self.code.op(Op::LoopMerge, [*merge, *target, LoopControl::NONE.bits()]);
        }
        self.flow.block = None;
        self.effect(op, operands)
    }

    /// Moves on from a loop's header, which can end only in a branch that has no merge of its own.
    fn leave_header(&mut self) {
        if self.flow.header_of.is_some() {
            let next = self.module.id();
            self.terminate(Op::Branch, &[next]);
            self.label(next, true);
        }
    }

    fn open(&mut self, marker: Kind, end: Option<Id>, second: Option<Id>, header: Option<Header>) {
        let [end, second] = [end, second].map(|label| Join { label, latest: None });
        self.flow.open.open(marker, Region { marker, end, second, header });
        self.module.check(Limit::NESTING, self.flow.open.depth());
    }

    /// Past a limit, the rest of the function is left out.
    fn after(&self, inst: InstId) -> usize {
        if self.module.is_over_a_limit() { self.body.insts.len() } else { inst.index() + 1 }
    }

    pub(super) fn start_if(&mut self, id: InstId, condition: Value) -> usize {
        let (condition, otherwise) = (self.operand(condition), self.flow.tree.next_marker(id));
        let lone = [lone_exit(self.body, id), lone_exit(self.body, otherwise)];
        let jumps = |side: usize| lone[side].filter(|(kind, _)| *kind != Kind::Yield).map(|exit| (side, exit));
        if let Some((side, (kind, exit))) = jumps(0).or(jumps(1)) {
            let inline = self.module.id();
            let mut labels = [inline; 2];
            labels[side] = self.flow.jump_target(kind, exit, 0);
            self.terminate(Op::BranchConditional, &[condition, labels[0], labels[1]]);
            self.label(inline, true);
            self.open(Kind::If, None, None, None);
            return self.after(if side == 0 { otherwise } else { id });
        }
        self.leave_header();
        let merge = self.module.id();
        // A phi tells its values apart by block, so at most one side can be a bare edge.
        let edges = [lone[0].filter(|_| lone[1].is_none()), lone[1]];
        let labels = edges.map(|edge| if edge.is_some() { merge } else { self.module.id() });
        self.open(Kind::If, Some(merge), edges[1].is_none().then_some(labels[1]), None);
        if let Some((kind, exit)) = edges[0].or(edges[1]) {
            self.flow.arrive(kind, Some(exit), 0);
        }
        self.code.op(Op::SelectionMerge, [merge, SelectionControl::NONE.bits()]);
        self.terminate(Op::BranchConditional, &[condition, labels[0], labels[1]]);
        if edges[0].is_some() {
            return otherwise.index();
        }
        self.label(labels[0], true);
        self.after(id)
    }

    /// Starts the block of an `Else` or a `Case`, or skips it if it has become an edge.
    pub(super) fn start_branch(&mut self, id: InstId, marker: Kind) -> usize {
        let region = self.flow.innermost();
        region.marker = marker;
        let label = if matches!(marker, Kind::Else) { region.second.label } else { Some(self.ids[id]) };
        let Some(label) = label.filter(|&label| label != NO_RESULT) else {
            return self.flow.tree.next_marker(id).index();
        };
        self.label(label, true);
        self.after(id)
    }

    /// Keeps each clause's label as the id of its `Case`.
    pub(super) fn start_switch(&mut self, id: InstId, selector: Value) -> usize {
        self.leave_header();
        let (body, merge) = (self.body, self.module.id());
        let mut operands = Ids::from_slice(&[self.operand(selector), merge]);
        self.open(Kind::Switch, Some(merge), None, None);
        let mut case = self.flow.tree.next_marker(id);
        while let inst @ &Inst { kind: Kind::Case { default }, .. } = &body.insts[case] {
            let is_edge = |&(kind, exit): &(Kind, InstId)| {
                matches!(kind, Kind::Break) && (default || body.insts[exit].args.is_empty())
            };
            let edge = lone_exit(body, case).filter(is_edge);
            self.ids[case] = if edge.is_some() { NO_RESULT } else { self.module.id() };
            let label = edge.map_or(self.ids[case], |(kind, exit)| self.flow.jump_target(kind, exit, 0));
            if default {
                operands[1] = label;
            } else {
                let literal = |value: &Value| self.module.store.integer(value.as_constant()?);
                operands.extend(body.args(inst).iter().filter_map(literal).flat_map(|value| [value as u32, label]));
            }
            case = self.flow.tree.next_marker(case);
        }
        self.module.check(Limit::CASES, operands.len() / 2 - 1);
        self.code.op(Op::SelectionMerge, [merge, SelectionControl::NONE.bits()]);
        self.terminate(Op::Switch, &operands);
        self.after(id)
    }

    pub(super) fn start_loop(&mut self, id: InstId) -> usize {
        let [label, merge, target] = [(); 3].map(|()| self.module.id());
        let entry = self.flow.add_arrival(Some(id), 0, None);
        self.terminate(Op::Branch, &[label]);
        self.join(Join { label: Some(label), latest: Some(entry) });
        let header =
            Header { label, carried: self.body.insts[id].args.len(), phis: SmallVec::new(), continue_operand: 0 };
        self.flow.header_of = Some(self.flow.open.depth());
        self.open(Kind::Loop, Some(merge), Some(target), Some(header));
        self.after(id)
    }

    pub(super) fn start_continuing(&mut self) -> Id {
        let region = self.flow.innermost();
        region.marker = Kind::Continuing;
        let target = region.second;
        self.join(target)
    }

    pub(super) fn end_region(&mut self) -> Id {
        let region = self.flow.open.close().expect("the IR's markers nest");
        self.join(region.end)
    }

    /// Writes a `Yield`, a `Break` or a `Continue`.
    pub(super) fn leave(&mut self, exit: InstId, kind: Kind) -> Id {
        let is_only_continue = matches!(kind, Kind::Continue)
            && self.body.insts[InstId::new(exit.index() + 1)].kind == Kind::Continuing
            && self.flow.innermost().second.latest.is_none();
        let Some(block) = self.flow.block.filter(|_| is_only_continue && self.flow.is_ordinary) else {
            return self.jump(kind, Some(exit));
        };
        self.flow.innermost().second.label = Some(block);
        self.code.words[self.flow.header().continue_operand] = block;
        self.flow.arrive(kind, Some(exit), 0);
        NO_RESULT
    }

    fn jump(&mut self, kind: Kind, exit: Option<InstId>) -> Id {
        self.flow.arrive(kind, exit, 0).map_or(NO_RESULT, |label| self.terminate(Op::Branch, &[label]))
    }

    pub(super) fn leave_function(&mut self, op: Op, args: &[Value]) -> Id {
        // In the IR a `Return` follows `EmitMeshTasks`, which in SPIR-V has already ended the block.
        if self.flow.block.is_none() {
            return NO_RESULT;
        }
        let operands: Ids = args.iter().map(|&arg| self.operand(arg)).collect();
        self.leave_header();
        self.terminate(op, &operands)
    }

    /// Completes the loop's phis with what the back edge carries, and gives the header.
    fn back_edge(&mut self, carried: &[Value]) -> Id {
        // A loop's phi is: opcode, type, result, first value, its block, the back edge's value, its block.
        const TYPE: usize = 1;
        const BACK_EDGE: usize = 5;
        for (position, at) in std::mem::take(&mut self.flow.header().phis) {
            let value = match carried.get(position) {
                Some(&value) => self.operand(value),
                // An edge that the IR lacks carries zero, which ends a bounded loop.
                None => self.module.declare_once(Op::ConstantNull, Some(self.code.words[at + TYPE]), &[]),
            };
            self.code.words[at + BACK_EDGE..][..2].copy_from_slice(&[value, self.flow.block.unwrap_or(NO_RESULT)]);
        }
        self.flow.header().label
    }

    pub(super) fn repeat(&mut self, carried: &[Value]) -> Id {
        let header = self.back_edge(carried);
        self.terminate(Op::Branch, &[header])
    }

    pub(super) fn break_if(&mut self, id: InstId, args: &[Value]) -> Id {
        let (condition, header) = (self.operand(args[0]), self.back_edge(&args[1..]));
        let skip = 1 + self.flow.header().carried;
        let merge = self.flow.jump_target(Kind::BreakIf, id, skip);
        self.terminate(Op::BranchConditional, &[condition, merge, header])
    }

    /// Every path through a continue construct must reach its back edge, even one that cannot be taken.
    pub(super) fn unreachable(&mut self) -> Id {
        let open = &self.flow.open;
        let in_continuing = open.iter().any(|region| matches!(region.marker, Kind::Continuing));
        match open.innermost().map(|region| region.marker).filter(|_| in_continuing) {
            _ if self.flow.block.is_none() => NO_RESULT,
            Some(Kind::Continuing) => self.repeat(&[]),
            Some(_) => self.jump(Kind::Yield, None),
            None => self.terminate(Op::Unreachable, &[]),
        }
    }

    pub(super) fn phi(&mut self, position: usize, ty: TypeId) -> Id {
        let (body, mut sources, mut next) = (self.body, Ids::new(), self.flow.joined);
        let mut starts_loop = false;
        while let Some(Arrival { from, exit, skip, earlier }) = next.map(|arrival| self.flow.arrivals[arrival]) {
            let value = match exit.map(|exit| &body.insts[exit]) {
                Some(exit) => {
                    starts_loop = matches!(exit.kind, Kind::Loop);
                    self.operand(body.args(exit)[skip + position])
                }
                None => {
                    let ty = self.module.ty(ty);
                    self.module.declare_typed(Op::Undef, ty, &[])
                }
            };
            sources.extend([value, from]);
            next = earlier;
        }
        if starts_loop {
            self.flow.header().phis.push((position, self.code.words.len()));
            sources.extend([NO_RESULT; 2]);
        } else if sources.iter().step_by(2).all(|&value| value == sources[0]) {
            return sources[0];
        }
        let (ty, id) = (self.module.ty(ty), self.module.id());
        self.code.list(Op::Phi, [ty, id], &sources);
        id
    }
}
