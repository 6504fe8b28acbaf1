//! Pipeline creation: choosing entry points, giving overrides their values and checking what depends on them.

use shc_consteval::ValueId;
use shc_frontend::arena::Id;

use crate::interface::EntryPoint;
use crate::program::{FunctionId, GlobalId, Operand, Source};

/// What to make of a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// Absent for every entry point.
    pub entry: Option<&'a str>,
    /// By name or decimal `@id`. A bool is 0 or 1.
    pub overrides: &'a [(String, f64)],
    /// Leaves the overrides that are given no value as specialization constants.
    pub keep_symbolic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OverrideState {
    /// The chosen entry points do not need it.
    Unused,
    Known(ValueId),
    /// A specialization constant. `default` is what its initializer gives when every other one has its default,
    /// or zero. If the initializer itself has no [`Pipeline::constant`], it depends on other symbolic overrides.
    Symbolic {
        spec_id: u32,
        default: ValueId,
    },
}

/// The part of a program that some entry points need, with its override-expressions evaluated.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    pub entry_points: Vec<Id<EntryPoint>>,
    /// The entry points' functions and all that they call, each after those that it calls.
    pub functions: Vec<FunctionId>,
    /// In the order of their ids.
    pub globals: Vec<GlobalId>,
    /// Indexed like the program's overrides.
    pub overrides: Vec<OverrideState>,
    /// Indexed like the program's nodes; empty if it has no overrides.
    values: Vec<Option<ValueId>>,
}

impl Pipeline {
    /// The value of a constant, or of an override-expression that depends on no symbolic override.
    ///
    /// A node that has one needs no code; if it ends a short-circuit operator, nor does any node from the start.
    #[inline]
    pub fn constant(&self, operand: Operand) -> Option<ValueId> {
        match operand.source() {
            Source::Const(value) => Some(value),
            Source::Node(node) => self.values.get(node.index()).copied().flatten(),
        }
    }
}
