//! Removes dead code: whatever no effect depends on, including phis that only feed each other, regions that nothing
//! needs, and variables that are written but never read.

use shc_ir::{Body, Effect, FunctionId, InstId, Kind, Value};

use super::survey::Survey;
use super::{reset, split_pointer};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Node {
    /// How many live instructions need it. Zero means dead.
    uses: u32,
    /// The start of the innermost region around it. A marker or a phi belongs to its own region.
    region: u32,
    /// The first of the instructions that live if this one does: a region's markers and exits, or a variable's stores.
    dependents: u32,
    next_dependent: u32,
    /// For a phi or an exit, the marker at which values arrive. For that marker, the first exit that arrives.
    place: u32,
    next_arrival: u32,
}

/// A region that the first pass is inside.
#[derive(Clone, Copy)]
struct Open {
    start: u32,
    /// The regions that a `Break` and a `Continue` here would leave, as places in the stack.
    targets: [usize; 2],
    /// The exits so far that arrive at its `Continuing`, and at its `End`.
    arrivals: [u32; 2],
    /// Its `BreakIf` or `Repeat`. There is none if the continuing block holds an endless loop.
    back_edge: u32,
}

#[derive(Default)]
pub struct Sweeper {
    nodes: Vec<Node>,
    open: Vec<Open>,
    work: Vec<u32>,
    /// Those that the last body still calls.
    pub callees: Vec<FunctionId>,
    /// The live instructions of the last body that polishing may improve.
    pub candidates: Vec<InstId>,
}

impl Sweeper {
    /// Returns whether what is left does anything but compute its result.
    pub fn run(&mut self, body: &mut Body, survey: &Survey) -> bool {
        let blank =
            Node { uses: 0, region: NONE, dependents: NONE, next_dependent: NONE, place: NONE, next_arrival: NONE };
        reset(&mut self.nodes, body.insts.len(), blank);
        let has_effects = self.connect(body, survey);
        while let Some(index) = self.work.pop() {
            self.follow(body, index);
        }
        self.erase(body);
        has_effects
    }

    pub fn uses(&mut self, id: InstId) -> &mut u32 {
        &mut self.nodes[id.index()].uses
    }

    pub fn share_region(&self, a: InstId, b: InstId) -> bool {
        self.nodes[a.index()].region == self.nodes[b.index()].region
    }

    #[inline]
    fn need(&mut self, index: u32) {
        if let Some(node) = self.nodes.get_mut(index as usize) {
            node.uses += 1;
            if node.uses == 1 {
                self.work.push(index);
            }
        }
    }

    #[inline]
    fn need_value(&mut self, value: Value) {
        if let Some(id) = value.as_inst() {
            self.need(id.index() as u32);
        }
    }

    fn depend(&mut self, dependent: u32, on: u32) {
        self.nodes[dependent as usize].next_dependent =
            std::mem::replace(&mut self.nodes[on as usize].dependents, dependent);
    }

    /// Links instructions to their regions and places, and starts from those that have effects.
    fn connect(&mut self, body: &Body, survey: &Survey) -> bool {
        let (mut has_effects, mut region, mut place) = (false, NONE, NONE);
        for (inst, at) in body.insts.iter().zip(0..) {
            self.nodes[at as usize].region = region;
            match inst.kind {
                Kind::Phi(_) => {
                    let is_header = body.insts[InstId::new(place as usize)].kind == Kind::Loop;
                    let region = if is_header { place } else { self.nodes[place as usize].region };
                    (self.nodes[at as usize].place, self.nodes[at as usize].region) = (place, region);
                }
                Kind::Param | Kind::Return | Kind::Unreachable => self.need(at),
                Kind::Call(callee) if !survey.function(callee).has_effects => {}
                kind => match kind.effect() {
                    Effect::Control if kind != Kind::Kill => {
                        self.connect_control(kind, at);
                        (place, region) = (at, self.open.last().map_or(NONE, |open| open.start));
                    }
                    Effect::Write | Effect::Control => {
                        let root =
                            body.args(inst).first().and_then(|&pointer| split_pointer(body, pointer).0.as_inst());
                        match root.filter(|&root| kind == Kind::Store && body.insts[root].kind == Kind::Var) {
                            Some(variable) => self.depend(at, variable.index() as u32),
                            None => {
                                has_effects = true;
                                self.need(at);
                            }
                        }
                    }
                    _ => {}
                },
            }
        }
        has_effects
    }

    fn connect_control(&mut self, kind: Kind, at: u32) {
        let (own, outer) = (self.open.len(), self.open.last().map_or([0; 2], |outer| outer.targets));
        let (target, which) = match kind {
            Kind::If | Kind::Switch | Kind::Loop => {
                let targets =
                    [if kind == Kind::If { outer[0] } else { own }, if kind == Kind::Loop { own } else { outer[1] }];
                return self.open.push(Open { start: at, targets, arrivals: [NONE; 2], back_edge: NONE });
            }
            Kind::Break => (outer[0], 1),
            Kind::Continue => (outer[1], 0),
            Kind::Continuing => (own - 1, 0),
            _ => (own - 1, 1),
        };
        let open = &mut self.open[target];
        let (start, node) = (open.start, &mut self.nodes[at as usize]);
        if matches!(kind, Kind::Repeat | Kind::BreakIf) {
            open.back_edge = at;
        }
        match kind {
            Kind::Yield | Kind::Break | Kind::Continue | Kind::BreakIf => {
                node.next_arrival = std::mem::replace(&mut open.arrivals[which], at);
            }
            Kind::Continuing | Kind::End => node.place = open.arrivals[which],
            _ => {}
        }
        if kind == Kind::End {
            let Open { back_edge, arrivals, .. } = *open;
            self.nodes[start as usize].place = back_edge;
            self.open.pop();
            // Without it, what follows would be reached.
            if arrivals[1] == NONE {
                self.need(start);
            }
        }
        self.depend(at, start);
    }

    /// Marks what a live instruction needs. An exit's values are needed by their phis, not by the exit.
    fn follow(&mut self, body: &Body, index: u32) {
        let (inst, node) = (&body.insts[InstId::new(index as usize)], self.nodes[index as usize]);
        self.need(node.region);
        let mut dependent = node.dependents;
        while dependent != NONE {
            self.need(dependent);
            dependent = self.nodes[dependent as usize].next_dependent;
        }
        match inst.kind {
            Kind::Phi(position) => self.follow_phi(body, node.place, position as usize),
            Kind::Yield | Kind::Break | Kind::Continue | Kind::Repeat | Kind::Loop => {}
            Kind::BreakIf => self.need_value(body.args(inst)[0]),
            _ => body.args(inst).iter().for_each(|&arg| self.need_value(arg)),
        }
    }

    fn follow_phi(&mut self, body: &Body, place: u32, position: usize) {
        let (marker, mut exit) = (&body.insts[InstId::new(place as usize)], self.nodes[place as usize].place);
        let args_of = |index: u32| body.args(&body.insts[InstId::new(index as usize)]);
        if marker.kind == Kind::Loop {
            self.need_value(args_of(place)[position]);
            if exit != NONE {
                self.need_value(args_of(exit)[position + usize::from(is_break_if(body, exit))]);
            }
            return;
        }
        while exit != NONE {
            let skip = if is_break_if(body, exit) { 1 + args_of(self.nodes[place as usize].region).len() } else { 0 };
            self.need_value(args_of(exit)[skip + position]);
            exit = self.nodes[exit as usize].next_arrival;
        }
    }

    fn erase(&mut self, body: &mut Body) {
        self.callees.clear();
        self.candidates.clear();
        for id in body.insts.ids() {
            let inst = &mut body.insts[id];
            match inst.kind {
                _ if self.nodes[id.index()].uses == 0 => inst.erase(),
                Kind::Loop | Kind::Continuing | Kind::End => self.drop_dead_positions(body, id),
                Kind::Call(callee) => self.callees.push(callee),
                kind if super::polish::may_improve(kind) => self.candidates.push(id),
                _ => {}
            }
        }
    }

    /// Renumbers the live phis after `marker`, and leaves only their values in the exits that arrive.
    fn drop_dead_positions(&mut self, body: &mut Body, marker: InstId) {
        let (kept, first) = (&mut self.work, marker.index() + 1);
        for (inst, node) in body.insts.as_mut_slice()[first..].iter_mut().zip(&self.nodes[first..]) {
            let Kind::Phi(position) = &mut inst.kind else { break };
            if node.uses > 0 {
                kept.push(std::mem::replace(position, kept.len() as u32));
            }
        }
        let (node, count) = (self.nodes[marker.index()], body.insts[marker].args.len());
        if body.insts[marker].kind == Kind::Loop {
            keep_operands(body, marker.index() as u32, 0, None, kept);
            if node.place != NONE {
                let skip = usize::from(is_break_if(body, node.place));
                keep_operands(body, node.place, skip, Some(skip + count), kept);
            }
        } else {
            let mut exit = node.place;
            while exit != NONE {
                let header = || 1 + body.insts[InstId::new(node.region as usize)].args.len();
                let skip = if is_break_if(body, exit) { header() } else { 0 };
                keep_operands(body, exit, skip, None, kept);
                exit = self.nodes[exit as usize].next_arrival;
            }
        }
        kept.clear();
    }
}

fn is_break_if(body: &Body, exit: u32) -> bool {
    body.insts[InstId::new(exit as usize)].kind == Kind::BreakIf
}

/// Of an instruction's operands from `start` up to `end`, keeps those at the rising positions `kept`.
fn keep_operands(body: &mut Body, inst: u32, start: usize, end: Option<usize>, kept: &[u32]) {
    let list = &mut body.insts[InstId::new(inst as usize)].args;
    let operands = &mut body.operands.as_mut_slice()[list.range()];
    for (to, &from) in kept.iter().enumerate() {
        operands[start + to] = operands[start + from as usize];
    }
    let end = end.unwrap_or(operands.len());
    operands.copy_within(end.., start + kept.len());
    let first = list.range().start;
    *list = shc_base::arena::List::new(first..first + start + kept.len() + operands.len() - end);
}
