//! Dead code elimination: removes whatever no effect depends on.
//!
//! Everything is dead until something live *needs* it, so phis that only feed each other go too. An instruction needs
//! its operands and the region around it. A region needs its markers, its exits and its condition, but a value that
//! an exit carries is needed only by its phi. A store to a local variable is needed only by the variable.
//!
//! ```text
//! loop 0u, 1u              loop 0u
//!   %i = phi.0               %i = phi.0
//!   %unused = phi.1    =>
//!   store @out, %i           store @out, %i
//!   ...                      ...
//! ```
//!
//! Nearly every need points backwards, so one sweep from the end meets each instruction after all its users. The few
//! that come alive behind the sweep go on a list. A dead instruction becomes a `Nop`, so the others keep their ids.

use std::ops::Range;

use shc_base::arena::{List, SideTable};
use shc_ir::{Body, Effects, FunctionId, InstId, Kind, RegionTree, Value};

use crate::analysis::call_graph::CallGraph;

/// The public fields describe the last body, as it was left.
#[derive(Default)]
pub struct DeadCode {
    /// How many live instructions need each. Zero means dead.
    pub uses: SideTable<InstId, u32>,
    /// Whether it does anything but compute its result.
    pub has_effects: bool,
    pub callees: Vec<FunctionId>,
    pub extracts: Vec<InstId>,
    /// From a `Var`, its first store. From such a store, the next.
    next_store: SideTable<InstId, Option<InstId>>,
    /// The instruction that the sweep is at.
    position: usize,
    /// Live instructions behind the sweep, whose own needs have yet to be marked.
    work: Vec<InstId>,
    live_positions: Vec<usize>,
}

impl DeadCode {
    pub fn run(&mut self, body: &mut Body, tree: &RegionTree, calls: &CallGraph) {
        // A spare count takes the needs of what is no instruction, which saves a branch that cannot be predicted.
        let spare = body.insts.next_id();
        self.uses.reset(body.insts.len() + 1, 0);
        self.next_store.reset(body.insts.len(), None);
        self.has_effects = false;
        for (id, inst) in body.insts.ids().zip(body.insts.iter()).rev() {
            if inst.kind.has(Effects::WRITES | Effects::CONTROL | Effects::UNIQUE) {
                self.visit(body, tree, calls, id);
                continue;
            }
            let is_live = u32::from(self.uses[id] > 0);
            body.args(inst).iter().for_each(|operand| self.uses[operand.inst_or(spare)] += is_live);
            self.uses[tree.region_of(id).map_or(spare, |region| tree.regions[region].start)] += is_live;
        }
        self.erase(body, tree);
    }

    /// Takes the sweep over an instruction that may be live by itself, or need more than its operands.
    fn visit(&mut self, body: &Body, tree: &RegionTree, calls: &CallGraph, id: InstId) {
        self.position = id.index();
        self.uses[id] += u32::from(self.is_root(body, tree, calls, id));
        let mut next = Some(id).filter(|&id| self.uses[id] > 0);
        while let Some(id) = next {
            self.mark_needs(body, tree, id);
            next = self.work.pop();
        }
    }

    #[inline]
    fn need(&mut self, id: InstId) {
        self.uses[id] += 1;
        if (id.index() > self.position) & (self.uses[id] == 1) {
            self.work.push(id);
        }
    }

    #[inline]
    fn need_value(&mut self, value: Value) {
        if let Some(id) = value.as_inst() {
            self.need(id);
        }
    }

    /// Whether it is live though nothing needs it. A store to a local variable joins that variable's list instead.
    fn is_root(&mut self, body: &Body, tree: &RegionTree, calls: &CallGraph, id: InstId) -> bool {
        let inst = &body.insts[id];
        match inst.kind {
            Kind::Param | Kind::Return | Kind::Unreachable => true,
            // Without a region that nothing leaves, what follows it would be reached.
            Kind::End => tree.exits_to(id).next().is_none(),
            Kind::Call(callee) if !calls[callee].has_effects => false,
            kind => {
                if matches!(kind, Kind::Store)
                    && let Some(root) = body.split_pointer(body.args(inst)[0]).0.as_inst()
                    && matches!(body.insts[root].kind, Kind::Var)
                {
                    self.next_store[id] = self.next_store[root].replace(id);
                    return false;
                }
                self.has_effects |= kind.has(Effects::WRITES);
                kind.has(Effects::WRITES)
            }
        }
    }

    fn mark_needs(&mut self, body: &Body, tree: &RegionTree, id: InstId) {
        let (inst, mut around) = (&body.insts[id], tree.region_of(id));
        let mut operands = body.args(inst);
        match inst.kind {
            Kind::If | Kind::Switch | Kind::Loop => {
                let region = tree.own_region(id);
                let exits =
                    [region.continuing, Some(region.end)].into_iter().flatten().flat_map(|it| tree.exits_to(it));
                tree.markers(region).chain(exits).chain(region.back_edge).for_each(|part| self.need(part));
                around = region.parent;
                operands = if matches!(inst.kind, Kind::Loop) { &[] } else { operands };
            }
            Kind::Phi(position) => {
                for arrival in tree.arrivals(body, tree.marker_of(id)) {
                    self.need_value(body.args(&body.insts[arrival.exit])[arrival.operands.start + position as usize]);
                }
            }
            Kind::Var => {
                let mut store = id;
                while let Some(next) = self.next_store[store] {
                    self.need(next);
                    store = next;
                }
            }
            Kind::Yield | Kind::Break | Kind::Continue | Kind::Repeat => operands = &[],
            Kind::BreakIf => operands = &operands[..1],
            _ => {}
        }
        operands.iter().for_each(|&operand| self.need_value(operand));
        if let Some(region) = around {
            self.need(tree.regions[region].start);
        }
    }

    fn erase(&mut self, body: &mut Body, tree: &RegionTree) {
        self.callees.clear();
        self.extracts.clear();
        for id in body.insts.ids() {
            match body.insts[id].kind {
                _ if self.uses[id] == 0 => body.insts[id].erase(),
                Kind::Loop | Kind::Continuing | Kind::End => self.drop_dead_positions(body, tree, id),
                Kind::Call(callee) => self.callees.push(callee),
                Kind::Extract(_) => self.extracts.push(id),
                _ => {}
            }
        }
    }

    /// Renumbers the live phis after `marker`, and leaves only their values in the exits that arrive.
    fn drop_dead_positions(&mut self, body: &mut Body, tree: &RegionTree, marker: InstId) {
        self.live_positions.clear();
        for id in (marker.index() + 1..body.insts.len()).map(InstId::new) {
            let Kind::Phi(position) = &mut body.insts[id].kind else { break };
            if self.uses[id] > 0 {
                self.live_positions.push(std::mem::replace(position, self.live_positions.len() as u32) as usize);
            }
        }
        for exit in tree.exits_to(marker) {
            keep_operands(body, exit, tree.carried(body, exit, marker), &self.live_positions);
        }
    }
}

/// Of the operands of `inst` that are `among` these, keeps those at the rising positions `kept`.
fn keep_operands(body: &mut Body, inst: InstId, among: Range<usize>, kept: &[usize]) {
    if kept.len() == among.len() {
        return;
    }
    let all = body.insts[inst].args.range();
    let operands = &mut body.operands.as_mut_slice()[all.clone()];
    for (to, &from) in kept.iter().enumerate() {
        operands[among.start + to] = operands[among.start + from];
    }
    operands.copy_within(among.end.., among.start + kept.len());
    body.insts[inst].args = List::new(all.start..all.end - (among.len() - kept.len()));
}
