//! What each function uses, for the lists of variables that entry points carry and for what their barriers order.

use std::ops::Range;

use shc_base::arena::SideTable;
use shc_ir::{EntryPoint, FunctionId, GlobalId, IoId, Memory, Module};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Use {
    Io(IoId),
    Global(GlobalId),
    HitAttributes,
    Function(FunctionId),
    /// A write to a storage buffer or texture that is not ordered without a barrier.
    Write(GlobalId),
    Barrier(Memory),
}

#[derive(Debug)]
pub(crate) struct Uses {
    /// From SPIR-V 1.4 on, a list has every variable and not just the inputs and outputs.
    lists_globals: bool,
    uses: Vec<Use>,
    by_function: SideTable<FunctionId, Range<usize>>,
    /// Counts the lists that have been started. The tables below hold the last list that each thing was put in, so
    /// that it is listed once and nothing needs clearing.
    list: u32,
    io: SideTable<IoId, u32>,
    globals: SideTable<GlobalId, u32>,
    functions: SideTable<FunctionId, u32>,
    writes: SideTable<GlobalId, u32>,
    barriers: [u32; Memory::ALL.len()],
    hit_attributes: u32,
}

impl Uses {
    pub(super) fn new(module: &Module) -> Self {
        let lists_globals = !module.options.target.values_keep_layout();
        Self {
            lists_globals,
            uses: Vec::with_capacity(32),
            by_function: SideTable::filled(module.functions.len(), 0..0),
            list: 1,
            io: SideTable::filled(module.io.len(), 0),
            globals: SideTable::filled(if lists_globals { module.globals.len() } else { 0 }, 0),
            functions: SideTable::filled(module.functions.len(), 0),
            writes: SideTable::filled(module.globals.len(), 0),
            barriers: Default::default(),
            hit_attributes: 0,
        }
    }

    fn is_new(&mut self, used: Use) -> bool {
        let last_list = match used {
            Use::Io(id) => &mut self.io[id],
            Use::Global(id) => &mut self.globals[id],
            Use::Function(id) => &mut self.functions[id],
            Use::HitAttributes => &mut self.hit_attributes,
            Use::Write(id) => &mut self.writes[id],
            Use::Barrier(memory) => &mut self.barriers[memory as usize],
        };
        std::mem::replace(last_list, self.list) != self.list
    }

    /// Adds to the list of the function being written.
    #[inline]
    pub(crate) fn record(&mut self, used: Use) {
        if (self.lists_globals || !matches!(used, Use::Global(_))) && self.is_new(used) {
            self.uses.push(used);
        }
    }

    pub(crate) fn begin_function(&mut self, function: FunctionId) {
        self.list += 1;
        self.by_function[function].start = self.uses.len();
    }

    pub(crate) fn end_function(&mut self, function: FunctionId) {
        self.by_function[function].end = self.uses.len();
    }

    /// Replaces a function's calls by the variables that they reach, where those are few. Many entry points over one
    /// long chain of calls then cost no more than their lists.
    pub(super) fn shortcut_calls(&mut self, callees_first: &[FunctionId]) {
        const MOST_COPIED: usize = 16;
        for &function in callees_first {
            let direct = self.by_function[function].clone();
            self.begin_function(function);
            for index in direct {
                let copied = match self.uses[index] {
                    Use::Function(callee) if self.by_function[callee].len() <= MOST_COPIED => {
                        self.by_function[callee].clone()
                    }
                    _ => index..index + 1,
                };
                copied.for_each(|index| self.record(self.uses[index]));
            }
            self.end_function(function);
        }
    }

    /// Everything that an entry point reaches, each once.
    pub(super) fn reached(&mut self, entry: &EntryPoint) -> Vec<Use> {
        self.list += 1;
        let declared = entry.declared.iter().map(|&io| Use::Io(io)).chain(entry.payload.map(Use::Global));
        let mut reached = Vec::with_capacity(24);
        reached.extend(declared.filter(|&used| self.is_new(used)));
        reached.push(Use::Function(entry.function));
        let mut next = 0;
        while let Some(&current) = reached.get(next) {
            next += 1;
            let Use::Function(function) = current else { continue };
            for index in self.by_function[function].clone() {
                let used = self.uses[index];
                reached.extend(self.is_new(used).then_some(used));
            }
        }
        reached
    }
}
