//! What every call of a function passes for each parameter.
//!
//! The pipeline optimises a *deferred* function after all its callers, so all of its calls have been seen by then.
//!
//! ```text
//! call row_sum %i >> 3u, %lights      with %i below 64, and %lights = load @lights
//! call row_sum %i & 7u, %lights
//!
//! fn row_sum
//!   %row = param                      is 0 to 7
//!   %all = param                      is what @lights holds, so it can be indexed where it lies
//! ```

use shc_base::arena::{Arena, List, SideTable};
use shc_ir::{FunctionId, Value};
use shc_types::TypeId;
use smallvec::SmallVec;

use super::range::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Constant(Value),
    /// The contents of read-only memory: the type of the pointer, and its global and constant indices.
    Memory(TypeId, SmallVec<[Value; 4]>),
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub range: Range,
    pub origin: Origin,
}

#[derive(Debug, Default)]
pub struct Arguments {
    /// Nothing until a call is seen.
    lists: SideTable<FunctionId, Option<List<Argument>>>,
    arguments: Arena<Argument>,
}

impl Arguments {
    pub fn note_call(&mut self, callee: FunctionId, passed: impl Iterator<Item = Argument>) {
        self.lists.grow(callee.index() + 1, None);
        let Some(list) = self.lists[callee] else {
            self.lists[callee] = Some(self.arguments.add_all(passed));
            return;
        };
        for (id, new) in list.ids().zip(passed) {
            let known = &mut self.arguments[id];
            known.range = known.range.union(new.range);
            if known.origin != new.origin {
                known.origin = Origin::Unknown;
            }
        }
    }

    /// Nothing if no call has been noted.
    pub fn of(&self, function: FunctionId) -> Option<&[Argument]> {
        self.lists.get(function).copied().flatten().map(|list| &self.arguments[list])
    }
}
