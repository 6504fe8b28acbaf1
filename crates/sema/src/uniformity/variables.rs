//! The contents of a function's variables, and how they merge where control flow does.
//!
//! Every change is logged with the contents that it replaced, so a position in the log names the state of all
//! variables at some moment. Going back to a state, or merging several, costs only as much as changed in between.

use super::graph::{Graph, Vertex};

/// A variable or pointer parameter: the position of its node in the function's body.
pub(super) type Variable = u32;

/// A position in the log.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct State(u32);

/// The states in which control reaches one place.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrivals {
    /// An index into [`Variables::arrivals`].
    latest: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    contents: Vertex,
    /// The last sweep over the log that met this variable.
    sweep: u32,
}

#[derive(Default)]
pub(super) struct Variables {
    slots: Vec<Slot>,
    log: Vec<(Variable, Vertex)>,
    /// Linked lists, latest first.
    arrivals: Vec<(State, Arrivals)>,
    /// How many entries of the log have been read again, in all functions so far.
    pub revisited: u64,
    sweep: u32,
}

impl Variables {
    pub fn start_function(&mut self, nodes: usize) {
        self.slots.resize(self.slots.len().max(nodes), Slot::default());
        self.log.clear();
        self.arrivals.clear();
    }

    #[inline]
    pub fn get(&self, variable: Variable) -> Vertex {
        self.slots[variable as usize].contents
    }

    /// Not logged, since no earlier state has this variable.
    #[inline]
    pub fn declare(&mut self, variable: Variable, contents: Vertex) {
        self.slots[variable as usize].contents = contents;
    }

    #[inline]
    pub fn set(&mut self, variable: Variable, contents: Vertex) {
        let old = std::mem::replace(&mut self.slots[variable as usize].contents, contents);
        if old != contents {
            self.log.push((variable, old));
        }
    }

    #[inline]
    pub fn state(&self) -> State {
        State(self.log.len() as u32)
    }

    /// Starts a pass in which [`Variables::is_new`] is true once for each variable.
    pub fn start_sweep(&mut self) {
        self.sweep += 1;
    }

    #[inline]
    pub fn is_new(&mut self, variable: Variable) -> bool {
        std::mem::replace(&mut self.slots[variable as usize].sweep, self.sweep) != self.sweep
    }

    /// For each variable below `limit` that changed from one state to the other, sets its contents to what
    /// `update` makes of its current contents and those in `from`.
    #[inline]
    fn revisit(&mut self, from: State, to: State, limit: Variable, mut update: impl FnMut(Vertex, Vertex) -> Vertex) {
        self.start_sweep();
        self.revisited += u64::from(to.0.saturating_sub(from.0));
        for position in from.0..to.0 {
            let (variable, old) = self.log[position as usize];
            if variable < limit && self.is_new(variable) {
                self.set(variable, update(self.get(variable), old));
            }
        }
    }

    /// Gives the variables below `limit` the contents they had in `state`.
    pub fn restore(&mut self, state: State, limit: Variable) {
        self.revisit(state, self.state(), limit, |_, old| old);
    }

    #[inline]
    pub fn arrive(&mut self, place: &mut Arrivals) {
        self.arrivals.push((self.state(), *place));
        place.latest = Some(self.arrivals.len() as u32 - 1);
    }

    fn latest(&self, place: Arrivals) -> Option<(State, Arrivals)> {
        place.latest.map(|index| self.arrivals[index as usize])
    }

    /// Makes each variable below `limit` depend on its contents at every arrival. False if there was none.
    pub fn merge(&mut self, graph: &mut Graph, place: Arrivals, limit: Variable) -> bool {
        let Some((mut later, mut rest)) = self.latest(place) else { return false };
        self.restore(later, limit);
        while let Some((earlier, before)) = self.latest(rest) {
            self.revisit(earlier, later, limit, |current, old| graph.merge(current, old));
            (later, rest) = (earlier, before);
        }
        true
    }

    /// Keeps one entry for each variable below `limit` since `start`, so that enclosing statements do not pay for
    /// the detail. The states that `pending` places hold stay good.
    pub fn compact(&mut self, start: State, limit: Variable, pending: [Arrivals; 3]) {
        if start == self.state() {
            return;
        }
        let pinned = pending.into_iter().filter_map(|place| self.latest(place)).map(|(state, _)| state);
        let first = pinned.fold(start, State::max).0 as usize;
        let mut kept = first;
        self.revisited += (self.log.len() - first) as u64;
        self.start_sweep();
        for position in first..self.log.len() {
            let (variable, old) = self.log[position];
            if variable < limit && self.is_new(variable) && old != self.get(variable) {
                self.log[kept] = (variable, old);
                kept += 1;
            }
        }
        self.log.truncate(kept);
    }
}
