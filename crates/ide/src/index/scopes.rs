//! The locals that a name may mean, under any flags.

use rustc_hash::FxHashMap;
use shc_base::Symbol;

use super::DeclaredId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    Always,
    /// It has a condition.
    Sometimes,
    /// Its `@if` block has ended. The linker still takes it if a name can mean nothing else.
    Lingering,
}

struct Local {
    symbol: Symbol,
    id: DeclaredId,
    presence: Presence,
    /// The position of the previous local of this name.
    hidden: Option<usize>,
}

#[derive(Default)]
pub(super) struct Scopes {
    locals: Vec<Local>,
    latest: FxHashMap<Symbol, usize>,
    /// Where the innermost scope's locals start.
    start: usize,
}

/// No real function declares one name under more conditions. It keeps each search short.
const MOST_NAMESAKES: usize = 256;

impl Scopes {
    /// Gives what [`Self::leave`] needs.
    pub fn enter(&mut self) -> usize {
        std::mem::replace(&mut self.start, self.locals.len())
    }

    /// The locals that the innermost scope has declared.
    pub fn innermost(&self) -> impl Iterator<Item = DeclaredId> {
        self.locals[self.start..].iter().map(|local| local.id)
    }

    pub fn leave(&mut self, outer: usize) {
        for local in self.locals.drain(self.start..).rev() {
            match local.hidden {
                Some(hidden) => self.latest.insert(local.symbol, hidden),
                None => self.latest.remove(&local.symbol),
            };
        }
        self.start = outer;
    }

    pub fn leave_conditional_block(&mut self, outer: usize) {
        self.locals[self.start..].iter_mut().for_each(|local| local.presence = Presence::Lingering);
        self.start = outer;
    }

    /// Gives the local of this name that the same scope already has.
    pub fn declare(&mut self, symbol: Symbol, id: DeclaredId, presence: Presence) -> Option<DeclaredId> {
        let in_scope = self.namesakes(symbol).take_while(|&at| at >= self.start).map(|at| &self.locals[at]);
        let sibling = in_scope.filter(|local| local.presence != Presence::Lingering).map(|local| local.id).next();
        let hidden = self.latest.insert(symbol, self.locals.len());
        self.locals.push(Local { symbol, id, presence, hidden });
        sibling
    }

    /// The locals that `symbol` may mean, and whether one of them is there under all flags.
    pub fn find(&self, symbol: Symbol) -> (Vec<DeclaredId>, bool) {
        let mut found: Vec<&Local> = Vec::new();
        for local in self.namesakes(symbol).map(|at| &self.locals[at]) {
            found.push(local);
            if local.presence == Presence::Always {
                found.retain(|local| local.presence != Presence::Lingering);
                break;
            }
        }
        let is_certain = found.last().is_some_and(|local| local.presence == Presence::Always);
        (found.iter().map(|local| local.id).collect(), is_certain)
    }

    /// The latest first.
    fn namesakes(&self, symbol: Symbol) -> impl Iterator<Item = usize> {
        std::iter::successors(self.latest.get(&symbol).copied(), |&at| self.locals[at].hidden).take(MOST_NAMESAKES)
    }
}
