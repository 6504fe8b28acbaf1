//! Chooses the variables that become SSA values, and lists those that each region changes.
//!
//! A region needs a phi for each variable that is declared outside it and stored to inside it, with a value from each
//! exit. Many variables under many exits would make that quadratic, so a variable that needs much more room as a value
//! than in memory stays in memory.

use shc_consteval::Store;
use shc_ir::Cutoffs;
use shc_ir::{Body, Inst, InstId, Kind, Value};
use shc_types::TypeId;

use super::{reset, split_pointer};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Variable {
    promoted: bool,
    declared: u32,
    /// The innermost region around the declaration.
    region: u32,
    last_store: u32,
    accesses: u32,
    phi_operands: u32,
}

#[derive(Clone, Copy, Debug)]
struct Region {
    kind: Kind,
    start: u32,
    /// Where a loop's continuing block starts, once that is reached.
    continuing: u32,
    /// The innermost regions that a `Break` and a `Continue` in this one would leave.
    targets: [u32; 2],
    /// Its blocks, and the breaks and continues that arrive.
    exits: u32,
    first_change: u32,
}

/// A region stores to a variable that outlives it.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub variable: u32,
    next: u32,
}

#[derive(Debug, Default)]
pub struct Plan {
    /// For a `Var`, its variable; for the start of a region, its region.
    numbers: Vec<u32>,
    variables: Vec<Variable>,
    regions: Vec<Region>,
    changes: Vec<Change>,
    open: Vec<u32>,
    cutoffs: Cutoffs,
}

impl Plan {
    pub fn compute(&mut self, store: &Store, body: &Body) {
        reset(&mut self.numbers, body.insts.len(), NONE);
        self.variables.clear();
        self.regions.clear();
        self.changes.clear();
        for (inst, at) in body.insts.iter().zip(0..) {
            match inst.kind {
                Kind::Var => self.declare(store, inst.ty, at),
                Kind::Load | Kind::Store => self.access(body, inst, at),
                Kind::Call(_) | Kind::Declare(_) => {
                    body.args(inst).iter().for_each(|&arg| self.keep_in_memory(split_pointer(body, arg).0));
                }
                Kind::If | Kind::Switch | Kind::Loop => self.open(inst.kind, at),
                Kind::Else | Kind::Case { .. } | Kind::Continuing | Kind::End | Kind::Break | Kind::Continue => {
                    self.control(inst.kind, at);
                }
                _ => {}
            }
        }
        for variable in &mut self.variables {
            variable.promoted &= variable.is_affordable(&self.cutoffs);
        }
    }

    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    /// The number of the variable, if `root` is one that becomes a value.
    #[inline]
    pub fn promoted(&self, root: Value) -> Option<usize> {
        self.number(root).filter(|&number| self.variables[number].promoted)
    }

    /// The promoted variables that the region starting at `marker` changes.
    pub fn changes(&self, marker: InstId) -> impl Iterator<Item = Change> {
        let first = self.regions[self.numbers[marker.index()] as usize].first_change;
        self.chain(first).filter(|change| self.variables[change.variable as usize].promoted)
    }

    fn chain(&self, first: u32) -> impl Iterator<Item = Change> {
        std::iter::successors(self.changes.get(first as usize), |change| self.changes.get(change.next as usize))
            .copied()
    }

    #[inline]
    fn number(&self, root: Value) -> Option<usize> {
        Some(self.numbers[root.as_inst()?.index()]).filter(|&number| number != NONE).map(|number| number as usize)
    }

    fn keep_in_memory(&mut self, root: Value) {
        if let Some(number) = self.number(root) {
            self.variables[number].promoted = false;
        }
    }

    fn declare(&mut self, store: &Store, pointer: TypeId, at: u32) {
        self.numbers[at as usize] = self.variables.len() as u32;
        self.variables.push(Variable {
            promoted: store
                .pointee(pointer)
                .is_some_and(|ty| store.info(ty).size <= self.cutoffs.promoted_bytes.into()),
            declared: at,
            region: self.open.last().copied().unwrap_or(NONE),
            last_store: at,
            accesses: 0,
            phi_operands: 0,
        });
    }

    fn access(&mut self, body: &Body, inst: &Inst, at: u32) {
        let (root, indices) = split_pointer(body, body.args(inst)[0]);
        let Some(number) = self.promoted(root) else { return };
        let variable = &mut self.variables[number];
        variable.accesses += 1;
        // Exits carry no variable from a loop's body to its continuing block.
        let crosses = self
            .regions
            .get(variable.region as usize)
            .is_some_and(|r| variable.declared < r.continuing && r.continuing < at);
        let is_deep = indices.len() > self.cutoffs.promoted_path as usize;
        if crosses || is_deep || indices.iter().any(|index| index.as_constant().is_none()) {
            variable.promoted = false;
        } else if inst.kind == Kind::Store {
            self.store(number, at);
        }
    }

    /// Adds the variable to each open region that began after its last store.
    fn store(&mut self, number: usize, at: u32) {
        let variable = &mut self.variables[number];
        for &index in self.open.iter().rev() {
            let region = &mut self.regions[index as usize];
            if region.start < variable.last_store {
                break;
            }
            variable.phi_operands += 1;
            if !variable.is_affordable(&self.cutoffs) {
                variable.promoted = false;
                break;
            }
            self.changes.push(Change { variable: number as u32, next: region.first_change });
            region.first_change = self.changes.len() as u32 - 1;
        }
        variable.last_store = at;
    }

    fn open(&mut self, kind: Kind, start: u32) {
        let index = self.regions.len() as u32;
        let outer = self.open.last().map_or([NONE; 2], |&outer| self.regions[outer as usize].targets);
        let targets = match kind {
            Kind::Loop => [index, index],
            Kind::Switch => [index, outer[1]],
            _ => outer,
        };
        self.regions.push(Region { kind, start, continuing: NONE, targets, exits: 0, first_change: NONE });
        self.numbers[start as usize] = index;
        self.open.push(index);
    }

    fn control(&mut self, kind: Kind, at: u32) {
        let Some(&index) = self.open.last() else { return };
        let region = &mut self.regions[index as usize];
        match kind {
            Kind::Break | Kind::Continue => {
                let target = region.targets[usize::from(kind == Kind::Continue)];
                self.regions[target as usize].exits += 1;
            }
            Kind::Continuing => region.continuing = at,
            Kind::End => {
                let (operands, mut next) = (region.exits + u32::from(region.kind == Kind::Loop), region.first_change);
                while let Some(change) = self.changes.get(next as usize) {
                    let variable = &mut self.variables[change.variable as usize];
                    (variable.phi_operands, next) = (variable.phi_operands.saturating_add(operands), change.next);
                }
                self.open.pop();
            }
            _ => region.exits += 1,
        }
    }
}

impl Variable {
    fn is_affordable(&self, cutoffs: &Cutoffs) -> bool {
        self.phi_operands <= cutoffs.phi_operands + cutoffs.phi_operands_per_access * self.accesses
    }
}
