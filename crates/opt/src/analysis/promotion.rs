//! Chooses the variables that are *promoted* from memory to SSA values, and lists those that each region changes.
//!
//! A variable can be promoted if it is small, is only loaded and stored, and has only constant indices. A region then
//! needs a phi for it if it is declared outside the region and stored to inside, with an operand for each exit:
//!
//! ```text
//! %x = var 0u
//! %y = var 0u
//! loop                     changes %x, so it needs phis for %x alone
//!   if %c                  changes %x
//!     store %x, 1u
//!   ...
//! ```
//!
//! Many variables under many exits would make that quadratic. So a variable that needs much more room as a value than
//! it takes in memory stays in memory.

use std::iter::successors;

use shc_base::arena::{Arena, Id, SideTable};
use shc_consteval::Store;
use shc_ir::{Body, Cutoffs, Effects, Inst, InstId, Kind, RegionId, RegionTree, Value};

pub type VariableId = Id<Variable>;

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    is_promoted: bool,
    /// Whether it is only ever loaded from.
    is_unchanged: bool,
    declared: InstId,
    last_store: InstId,
    accesses: u32,
    phi_operands: u32,
}

impl Variable {
    fn is_affordable(&self, cutoffs: &Cutoffs) -> bool {
        self.phi_operands <= cutoffs.phi_operands + cutoffs.phi_operands_per_access * self.accesses
    }
}

/// A region stores to a variable that outlives it.
#[derive(Clone, Copy, Debug)]
struct Change {
    variable: VariableId,
    /// The region's previous change.
    previous: Option<Id<Change>>,
}

#[derive(Debug, Default)]
pub struct Promotion {
    variables: Arena<Variable>,
    /// For each `Var`.
    declares: SideTable<InstId, Option<VariableId>>,
    changes: Arena<Change>,
    last_changes: SideTable<RegionId, Option<Id<Change>>>,
    cutoffs: Cutoffs,
}

impl Promotion {
    pub fn compute(&mut self, store: &Store, body: &Body, tree: &RegionTree) {
        self.declares.reset(body.insts.len(), None);
        self.last_changes.reset(tree.regions.len(), None);
        self.variables.clear();
        self.changes.clear();
        for (id, inst) in body.insts.ids().zip(body.insts.iter()) {
            match inst.kind {
                Kind::Var => self.declare(store, id, inst),
                Kind::Load | Kind::Store => self.access(body, tree, id, inst),
                Kind::End => self.charge_for_exits(body, tree, id),
                kind if kind.has(Effects::ESCAPES) => {
                    for &arg in body.args(inst) {
                        if let Some(variable) = self.variable(body.split_pointer(arg).0) {
                            (variable.is_promoted, variable.is_unchanged) = (false, false);
                        }
                    }
                }
                _ => {}
            }
        }
        for variable in self.variables.iter_mut() {
            variable.is_promoted &= variable.is_affordable(&self.cutoffs);
        }
    }

    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    /// The variable that `root` declares, if it becomes a value.
    #[inline]
    pub fn promoted(&self, root: Value) -> Option<VariableId> {
        self.declares[root.as_inst()?].filter(|&variable| self.variables[variable].is_promoted)
    }

    /// Whether nothing writes to the variable that this `Var` declares.
    pub fn is_unchanged(&self, declaration: InstId) -> bool {
        self.declares[declaration].is_some_and(|variable| self.variables[variable].is_unchanged)
    }

    fn variable(&mut self, root: Value) -> Option<&mut Variable> {
        Some(&mut self.variables[self.declares[root.as_inst()?]?])
    }

    /// The promoted variables that a region changes.
    pub fn changed_by(&self, region: RegionId) -> impl Iterator<Item = VariableId> {
        let changes = successors(self.last_changes[region], |&change| self.changes[change].previous);
        changes.map(|change| self.changes[change].variable).filter(|&variable| self.variables[variable].is_promoted)
    }

    fn declare(&mut self, store: &Store, id: InstId, inst: &Inst) {
        let is_small = |ty| store.info(ty).size <= self.cutoffs.promoted_bytes.into();
        let is_promoted = store.pointee(inst.ty).is_some_and(is_small);
        let variable =
            Variable { is_promoted, is_unchanged: true, declared: id, last_store: id, accesses: 0, phi_operands: 0 };
        self.declares[id] = Some(self.variables.add(variable));
    }

    fn access(&mut self, body: &Body, tree: &RegionTree, access: InstId, inst: &Inst) {
        let (root, indices) = body.split_pointer(body.args(inst)[0]);
        self.variable(root).into_iter().for_each(|variable| variable.is_unchanged &= matches!(inst.kind, Kind::Load));
        let Some(id) = self.promoted(root) else { return };
        let variable = &mut self.variables[id];
        variable.accesses += 1;
        // Exits carry no variable from a loop's body to its continuing block.
        let continuing = tree.region_of(variable.declared).and_then(|region| tree.regions[region].continuing);
        let crosses = continuing.is_some_and(|it| (variable.declared.index()..access.index()).contains(&it.index()));
        let is_deep = indices.len() > self.cutoffs.promoted_path as usize;
        if crosses || is_deep || indices.iter().any(|index| index.as_constant().is_none()) {
            variable.is_promoted = false;
        } else if matches!(inst.kind, Kind::Store) {
            self.store(tree, id, access);
        }
    }

    /// Adds the variable to each region around the store that began after its last one.
    fn store(&mut self, tree: &RegionTree, id: VariableId, store: InstId) {
        let variable = &mut self.variables[id];
        let last_store = std::mem::replace(&mut variable.last_store, store);
        let around = successors(tree.region_of(store), |&region| tree.regions[region].parent);
        for region in around.take_while(|&region| tree.regions[region].start.index() > last_store.index()) {
            variable.phi_operands += 1;
            if !variable.is_affordable(&self.cutoffs) {
                variable.is_promoted = false;
                break;
            }
            let change = self.changes.add(Change { variable: id, previous: self.last_changes[region] });
            self.last_changes[region] = Some(change);
        }
    }

    /// Estimates a region's phi operands: one for each block after an `Else` or `Case`, and one for each jump.
    fn charge_for_exits(&mut self, body: &Body, tree: &RegionTree, end: InstId) {
        let Some(last) = tree.region_of(end).and_then(|region| self.last_changes[region]) else { return };
        let region = tree.own_region(end);
        let costs = |&id: &InstId| {
            matches!(body.insts[id].kind, Kind::Loop | Kind::Else | Kind::Case { .. } | Kind::Break | Kind::Continue)
        };
        let exits = [region.continuing, Some(end)].into_iter().flatten().flat_map(|marker| tree.exits_to(marker));
        let operands = tree.markers(region).chain(exits).filter(costs).count() as u32;
        for change in successors(Some(last), |&change| self.changes[change].previous) {
            let variable = &mut self.variables[self.changes[change].variable];
            variable.phi_operands = variable.phi_operands.saturating_add(operands);
        }
    }
}
