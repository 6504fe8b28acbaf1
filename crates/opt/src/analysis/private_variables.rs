//! Who reads and writes each private variable.
//!
//! One that is never written is a constant, and one that is never read needs no stores. An entry point runs once, so
//! a variable that it alone uses, by constant indices, becomes its *local*, which can then become an SSA value.
//!
//! ```text
//! var<private> scale = 2.0;      only loaded: each load is 2.0
//! var<private> seed: u32;        used by main, and by functions that move into main: a local of main
//! var<private> count: u32;       passed by pointer: it escapes, and stays as it is
//! ```

use std::ops::Index;

use shc_base::arena::SideTable;
use shc_ir::{Body, Effects, FunctionId, GlobalId, Kind, Module};
use shc_types::AddressSpace;

use super::call_graph::CallGraph;

/// All false for a variable of another address space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uses {
    pub never_written: bool,
    pub never_read: bool,
    can_be_local: bool,
    /// The host of the last function seen to use it.
    user: Option<FunctionId>,
    /// The next variable that becomes a local of the same function.
    next_local: Option<GlobalId>,
}

#[derive(Debug)]
pub struct PrivateVariables {
    uses: SideTable<GlobalId, Uses>,
    /// Empty if no function gets any.
    first_locals: SideTable<FunctionId, Option<GlobalId>>,
}

impl Index<GlobalId> for PrivateVariables {
    type Output = Uses;
    #[inline]
    fn index(&self, id: GlobalId) -> &Uses {
        &self.uses[id]
    }
}

impl PrivateVariables {
    pub fn of(module: &Module, calls: &CallGraph) -> Self {
        // A debugger shows every variable, and may change it.
        let unused = |space| {
            let is_tracked = space == AddressSpace::Private && !module.options.debug_info;
            Uses { never_written: is_tracked, never_read: is_tracked, can_be_local: is_tracked, ..Uses::default() }
        };
        let uses = module.globals.iter().map(|global| unused(global.space)).collect();
        let mut this = Self { uses, first_locals: SideTable::default() };
        if this.uses.values().iter().any(|uses| uses.can_be_local) {
            module.callees_first.iter().for_each(|&id| this.visit(calls.host(id), &module.functions[id].body));
            this.first_locals.reset(module.functions.len(), None);
            for id in module.globals.ids().rev() {
                let uses = &mut this.uses[id];
                if let Some(user) =
                    uses.user.filter(|&it| calls[it].is_entry && uses.can_be_local && !uses.never_written)
                {
                    uses.next_local = this.first_locals[user].replace(id);
                }
            }
        }
        this
    }

    /// The variables that become locals of this function.
    pub fn locals_of(&self, function: FunctionId) -> impl Iterator<Item = GlobalId> {
        std::iter::successors(self.first_locals.get(function).copied().flatten(), |&id| self.uses[id].next_local)
    }

    fn visit(&mut self, host: FunctionId, body: &Body) {
        for inst in body.insts.iter() {
            let escapes = inst.kind.has(Effects::ESCAPES);
            let pointers = match inst.kind {
                Kind::Load | Kind::Store | Kind::Access => &body.args(inst)[..1],
                _ if escapes => body.args(inst),
                _ => continue,
            };
            for &pointer in pointers {
                let (root, indices) = body.split_pointer(pointer);
                let Some(uses) = root.as_global().map(|global| &mut self.uses[global]) else { continue };
                uses.never_read &= !escapes && !matches!(inst.kind, Kind::Load);
                uses.never_written &= !escapes && !matches!(inst.kind, Kind::Store);
                uses.can_be_local = uses.can_be_local
                    && !escapes
                    && uses.user.replace(host).is_none_or(|other| other == host)
                    && indices.iter().all(|index| index.as_constant().is_some());
            }
        }
    }
}
