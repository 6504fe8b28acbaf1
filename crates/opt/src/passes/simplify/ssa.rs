//! SSA construction: the current value of each promoted variable.
//!
//! A store sets a variable's value and a load gives it back. Regions are structured, and `Promotion` has listed the
//! variables that each one changes, so no dominance frontier is needed. A region *carries* those variables: each of
//! its exits takes their current values along, and the phis where the exits arrive become their next values.
//!
//! ```text
//! if %c                       if %c
//!   store %x, 1u                yield 1u
//!   yield                     else
//! else                 =>       yield 0u          the value on entry
//!   yield                     end
//! end                         %0 = phi.0          the value from here on
//! ```

use std::ops::{Index, IndexMut};

use shc_base::arena::SideTable;
use shc_ir::Value;

use super::UNUSED;
use crate::analysis::promotion::VariableId;

#[derive(Clone, Copy, Debug)]
struct Carried {
    variable: VariableId,
    on_entry: Value,
}

/// The variables that one open region carries.
#[derive(Clone, Copy, Debug)]
pub struct Cargo {
    start: usize,
    end: usize,
}

#[derive(Debug, Default)]
pub struct Ssa {
    current: SideTable<VariableId, Value>,
    /// A stack, with a run for each open region.
    carried: Vec<Carried>,
}

impl Ssa {
    pub fn reset(&mut self, variables: usize) {
        self.current.reset(variables, UNUSED);
    }

    pub fn enter_region(&mut self, changed: impl Iterator<Item = VariableId>) -> Cargo {
        let start = self.carried.len();
        self.carried.extend(changed.map(|variable| Carried { variable, on_entry: self.current[variable] }));
        Cargo { start, end: self.carried.len() }
    }

    pub fn leave_region(&mut self, cargo: Cargo) {
        self.carried.truncate(cargo.start);
    }

    /// Starts another block of an `If` or a `Switch`.
    pub fn restore(&mut self, cargo: Cargo) {
        self.carried[cargo.start..cargo.end].iter().for_each(|it| self.current[it.variable] = it.on_entry);
    }

    /// What an exit from here carries.
    pub fn values(&self, cargo: Cargo) -> impl ExactSizeIterator<Item = Value> + Clone {
        self.carried[cargo.start..cargo.end].iter().map(|it| self.current[it.variable])
    }

    /// Gives the variables the last of the values that have arrived. Those before them are for the input's own phis.
    pub fn arrive(&mut self, cargo: Cargo, arrived: &[Value]) {
        for (carried, &value) in self.carried[cargo.start..cargo.end].iter().rev().zip(arrived.iter().rev()) {
            self.current[carried.variable] = value;
        }
    }
}

impl Index<VariableId> for Ssa {
    type Output = Value;
    #[inline]
    fn index(&self, variable: VariableId) -> &Value {
        &self.current[variable]
    }
}

impl IndexMut<VariableId> for Ssa {
    #[inline]
    fn index_mut(&mut self, variable: VariableId) -> &mut Value {
        &mut self.current[variable]
    }
}
