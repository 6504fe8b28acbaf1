//! Who calls whom, and which calls to inline.
//!
//! A function that has one call and ends only at its last instruction is *moved* to that call, before either is
//! optimised. The function that it ends up in, after any chain of moves, is its *host*. Any other function is
//! optimised by itself, and then *copied* to its calls if that takes fewer words.
//!
//! ```text
//! main calls shade once            shade is moved, and its host is main
//! shade calls light once           light is moved, and its host is main too
//! light calls square twice         square, which is `x * x`, is copied
//! main and light call trace        trace, which has a loop, is kept
//! ```

use std::ops::Index;

use shc_base::arena::{Arena, List, SideTable};
use shc_ir::alu::Flags;
use shc_ir::{Body, Cutoffs, FunctionId, Inst, Kind, Module, Port};
use shc_types::TypeId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    Kept,
    Moved,
    Copied,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FunctionFacts {
    pub inlining: Inlining,
    pub is_entry: bool,
    pub makes_calls: bool,
    /// Whether a call does anything but give a result. Known once the function is optimised.
    pub has_effects: bool,
    /// Whether an entry point with an `@invariant` position reaches it. What the passes know of a value depends on
    /// what was inlined, so folding a float here could give two such entry points different positions.
    pub feeds_invariant: bool,
    calls: u32,
    /// Its last call. Once it is moved, the same place as seen from its host.
    call_site: Option<CallSite>,
    /// How deep its own regions nest.
    depth: u32,
    /// Whether it ends by its last instruction only.
    has_one_exit: bool,
    /// Those that it still calls once it is optimised.
    callees: List<FunctionId>,
}

#[derive(Clone, Copy, Debug)]
struct CallSite {
    caller: FunctionId,
    /// How many regions enclose the call.
    depth: u32,
}

#[derive(Debug)]
pub struct CallGraph {
    functions: SideTable<FunctionId, FunctionFacts>,
    callees: Arena<FunctionId>,
    /// A debugger needs functions to stay as they were written.
    may_inline: bool,
    cutoffs: Cutoffs,
}

impl Index<FunctionId> for CallGraph {
    type Output = FunctionFacts;
    #[inline]
    fn index(&self, id: FunctionId) -> &FunctionFacts {
        &self.functions[id]
    }
}

impl CallGraph {
    pub fn of(module: &Module) -> Self {
        let mut graph = Self {
            functions: SideTable::filled(module.functions.len(), FunctionFacts::default()),
            callees: Arena::default(),
            may_inline: !module.options.debug_info,
            cutoffs: Cutoffs::current(),
        };
        for entry in &module.entry_points {
            let mut outputs = entry.declared.iter().map(|&io| &module.io[io]).filter(|io| io.output);
            let facts = &mut graph.functions[entry.function];
            facts.feeds_invariant = outputs.any(|io| matches!(io.port, Port::Builtin { invariant: true, .. }));
            facts.is_entry = true;
        }
        if module.functions.len() > module.entry_points.len() {
            for &id in module.callees_first.iter().rev() {
                graph.visit(id, &module.functions[id].body);
                graph.choose_host(id);
            }
        }
        graph
    }

    /// The function whose body will hold this one's instructions.
    pub fn host(&self, id: FunctionId) -> FunctionId {
        self[id].call_site.filter(|_| self[id].inlining == Inlining::Moved).map_or(id, |site| site.caller)
    }

    /// Follows the visits to all of the function's callers.
    fn visit(&mut self, caller: FunctionId, body: &Body) {
        let (mut facts, mut depth, mut exits) = (self[caller], 0, 0);
        for inst in body.insts.iter() {
            match inst.kind {
                Kind::If | Kind::Switch | Kind::Loop => (depth, facts.depth) = (depth + 1, facts.depth.max(depth + 1)),
                Kind::End => depth -= 1,
                Kind::Return | Kind::Kill => exits += 1,
                Kind::Call(callee) => {
                    let callee = &mut self.functions[callee];
                    callee.calls += 1;
                    callee.call_site = Some(CallSite { caller, depth });
                    callee.feeds_invariant |= facts.feeds_invariant;
                    facts.makes_calls = true;
                }
                _ => {}
            }
        }
        facts.has_one_exit = exits == 1 && body.insts.last().is_some_and(|last| last.kind == Kind::Return);
        self.functions[caller] = facts;
    }

    fn choose_host(&mut self, id: FunctionId) {
        let facts = self[id];
        let Some(mut site) = facts.call_site.filter(|_| self.may_inline && facts.calls == 1 && facts.has_one_exit)
        else {
            return;
        };
        if let FunctionFacts { inlining: Inlining::Moved, call_site: Some(outer), .. } = self[site.caller] {
            site = CallSite { caller: outer.caller, depth: outer.depth + site.depth };
        }
        if site.depth + facts.depth <= self.cutoffs.inlined_depth {
            self.functions[id] = FunctionFacts { inlining: Inlining::Moved, call_site: Some(site), ..facts };
        }
    }

    /// Records what optimising a function has shown.
    pub fn note_optimized(&mut self, id: FunctionId, body: &Body, has_effects: bool, callees: &[FunctionId]) {
        let facts = &mut self.functions[id];
        facts.has_effects = has_effects;
        facts.callees = self.callees.add_all(callees.iter().copied());
        if self.may_inline && facts.calls > 0 && copies_are_smaller(body, facts.calls as usize, &self.cutoffs) {
            facts.inlining = Inlining::Copied;
        }
    }

    /// The functions that no entry point reaches, once all are optimised.
    pub fn unreached(&self, module: &Module) -> impl Iterator<Item = FunctionId> + use<> {
        let mut reached: SideTable<FunctionId, bool> = self.functions.values().iter().map(|it| it.is_entry).collect();
        for &caller in module.callees_first.iter().rev() {
            if reached[caller] {
                self.callees[self[caller].callees].iter().for_each(|&callee| reached[callee] = true);
            }
        }
        module.functions.ids().filter(move |&id| !reached[id])
    }
}

/// Compares sizes in SPIR-V words, for a function without control flow.
fn copies_are_smaller(body: &Body, calls: usize, cutoffs: &Cutoffs) -> bool {
    let params = body.params().len();
    // A call is an opcode, a type, a result, the callee and the arguments. A parameter takes three words to declare,
    // and one in the function's type.
    let (call, declaration) = (4 + params, cutoffs.copied_words as usize + 4 * params);
    // With one call left, a copy is always smaller. The cap keeps chains of such copies linear.
    let allowed = (declaration + calls * call) / (calls - 1).max(1);
    let mut words = 0;
    for inst in &body.insts.as_slice()[params..] {
        match inst.kind {
            Kind::Return => return true,
            Kind::If | Kind::Switch | Kind::Loop | Kind::Kill => return false,
            _ => words += size_in_words(inst),
        }
        if words > allowed {
            return false;
        }
    }
    false
}

fn size_in_words(inst: &Inst) -> usize {
    /// About what a texture instruction takes to combine its sampler, or an atomic for its scope and semantics.
    const OTHER_WORDS: usize = 6;
    let literals = match inst.kind {
        Kind::Nop => return 0,
        Kind::Shuffle(_) => inst.ty.lanes().unwrap_or(0).into(),
        Kind::Alu(op) if op.is(Flags::EXTENDED) => 2,
        Kind::Extract(_) | Kind::Insert(_) | Kind::Call(_) => 1,
        Kind::Alu(_) | Kind::Construct | Kind::Access | Kind::Load | Kind::Store => 0,
        _ => OTHER_WORDS,
    };
    1 + 2 * usize::from(inst.ty != TypeId::VOID) + inst.args.len() + literals
}
