//! Finds which samplers are used with which textures.
//!
//! Each function gets the pairs that its own builtins form, and those of its callees that involve a parameter, with its
//! arguments in their place. A pair of two variables stays with the function that completes it, so that a long chain of
//! calls does not copy it.

use rustc_hash::FxHashSet;
use shc_base::Sort;
use shc_base::arena::SideTable;
use shc_consteval::Store;
use shc_sema::program::{FunctionId, GlobalId, NodeId, NodeKind, Operand, Program};
use shc_types::Type;

/// Where a texture or a sampler comes from. An element of a binding array stands for the array.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Handle {
    /// By its index among the program's variables.
    Global(usize),
    Param(u32),
}

/// A texture, and then a sampler.
type Pair = [Handle; 2];

#[derive(Clone, Default)]
struct Pairs {
    complete: FxHashSet<[usize; 2]>,
    open: FxHashSet<Pair>,
}

pub(super) struct Sampling<'a> {
    program: &'a Program,
    pairs: SideTable<FunctionId, Pairs>,
}

impl<'a> Sampling<'a> {
    /// `functions` come after those that they call. `None` if they pass on more than `most` pairs in all.
    pub fn find(program: &'a Program, store: &Store, functions: &[FunctionId], mut most: usize) -> Option<Self> {
        let mut pairs = SideTable::filled(program.functions.len(), Pairs::default());
        let mut handles = SideTable::<NodeId, Option<Handle>>::filled(program.nodes.len(), None);
        for &function in functions {
            let mut own = Pairs::default();
            for id in program.functions[function].body.ids() {
                let handle = |operand: Operand| handles[operand.as_node()?];
                handles[id] = match program.nodes[id].kind {
                    NodeKind::Global(global) => Some(Handle::Global(global.index())),
                    NodeKind::Param { index, .. } => Some(Handle::Param(index)),
                    NodeKind::Load { pointer } => handles[pointer],
                    NodeKind::Let { value: base, .. } | NodeKind::Index { base, .. } => handle(base),
                    NodeKind::Op { args, .. } => {
                        // Each builtin that takes a sampler takes it straight after the texture.
                        let is_sampler = |arg| matches!(store.ty(program.type_of(store, arg)), Type::Sampler { .. });
                        let found = program.operands[args].windows(2).find(|pair| is_sampler(pair[1]));
                        own.add(found.and_then(|pair| Some([handle(pair[0])?, handle(pair[1])?])));
                        None
                    }
                    NodeKind::Call { function: callee, args } => {
                        let argument = |from| match from {
                            Handle::Param(index) => handle(program.operands[args][index as usize]),
                            Handle::Global(_) => Some(from),
                        };
                        most = most.checked_sub(pairs[callee].open.len())?;
                        for &[texture, sampler] in &pairs[callee].open {
                            own.add(argument(texture).zip(argument(sampler)).map(Pair::from));
                        }
                        None
                    }
                    _ => None,
                };
            }
            pairs[function] = own;
        }
        Some(Self { program, pairs })
    }

    /// The textures and samplers of an entry point's pairs.
    pub fn of_entry_point(&self, entry: FunctionId) -> impl Iterator<Item = [GlobalId; 2]> + use<> {
        let (mut found, mut visited, mut pending) = (Vec::<[usize; 2]>::new(), FxHashSet::default(), vec![entry]);
        while let Some(function) = pending.pop() {
            found.extend(&self.pairs[function].complete);
            pending.extend(self.program.callees(function).filter(|callee| visited.insert(callee.index())));
        }
        found.order();
        found.dedup();
        found.into_iter().map(|pair| pair.map(GlobalId::new))
    }
}

impl Pairs {
    fn add(&mut self, pair: Option<Pair>) {
        match pair {
            Some([Handle::Global(texture), Handle::Global(sampler)]) => self.complete.extend([[texture, sampler]]),
            _ => self.open.extend(pair),
        }
    }
}
