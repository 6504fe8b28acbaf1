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
//!
//! A function is optimised before its callers, so that they can copy it. One that is unlikely to be copied is instead
//! *deferred* until after them, so that it knows its arguments.

use std::ops::Index;

use shc_base::arena::{Arena, List, SideTable};
use shc_ir::alu::Flags;
use shc_ir::{Body, Cutoffs, FunctionId, Inst, Kind, Module, Port};
use shc_ir::{Effects, GlobalId, Value};
use shc_types::{AddressSpace, Traits, TypeId};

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
    pub is_deferred: bool,
    pub makes_calls: bool,
    /// Whether a call does anything but give a result. Optimising the function may show that it does not.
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
    /// Whether it has a loop, or a parameter that holds an array, and how many instructions. Moved callees count too.
    has_loop: bool,
    takes_array: bool,
    size: usize,
    /// A bit for each workgroup variable that it or its callees use. Several may share a bit.
    workgroup_variables: u64,
    /// Those that it calls, or still calls once it is optimised.
    callees: List<FunctionId>,
}

impl FunctionFacts {
    fn note_access(&mut self, module: &Module, body: &Body, inst: &Inst) {
        let roots = || body.args(inst).iter().map(|&arg| body.split_pointer(arg).0);
        let is_local = |root: Value| root.as_inst().is_some_and(|id| body.insts[id].kind == Kind::Var);
        self.has_effects |= match inst.kind {
            Kind::Call(_) => false,
            Kind::Store => !roots().take(1).all(is_local),
            kind => kind.has(Effects::WRITES),
        };
        let globals = roots().filter_map(Value::as_global);
        for variable in globals.filter(|&id| module.globals[id].space == AddressSpace::Workgroup) {
            self.workgroup_variables |= bit_of(variable);
        }
    }

    /// Whether a call may use this workgroup variable.
    pub fn may_use(&self, variable: GlobalId) -> bool {
        self.workgroup_variables & bit_of(variable) != 0
    }
}

fn bit_of(variable: GlobalId) -> u64 {
    1u64.rotate_left(variable.index() as u32)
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
            (facts.is_entry, facts.is_deferred) = (true, true);
        }
        if module.functions.len() > module.entry_points.len() {
            for &id in module.callees_first.iter().rev() {
                graph.visit(module, id);
                graph.choose_host(id);
            }
            module.callees_first.iter().for_each(|&id| graph.add_callees(id));
        }
        graph
    }

    /// The function whose body will hold this one's instructions.
    pub fn host(&self, id: FunctionId) -> FunctionId {
        self[id].call_site.filter(|_| self[id].inlining == Inlining::Moved).map_or(id, |site| site.caller)
    }

    /// Follows the visits to all of the function's callers.
    fn visit(&mut self, module: &Module, caller: FunctionId) {
        let (body, first_callee) = (&module.functions[caller].body, self.callees.next_id());
        let (mut facts, mut depth, mut exits) = (self[caller], 0, 0);
        for inst in body.insts.iter() {
            if !facts.is_entry && inst.kind.has(Effects::READS | Effects::WRITES) {
                facts.note_access(module, body, inst);
            }
            match inst.kind {
                Kind::Param => facts.takes_array |= module.store.is(inst.ty, Traits::HAS_ARRAY),
                Kind::If | Kind::Switch | Kind::Loop => {
                    (depth, facts.depth) = (depth + 1, facts.depth.max(depth + 1));
                    facts.has_loop |= inst.kind == Kind::Loop;
                }
                Kind::End => depth -= 1,
                Kind::Return | Kind::Kill => exits += 1,
                Kind::Call(callee) => {
                    self.callees.add(callee);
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
        (facts.size, facts.callees) = (body.insts.len(), self.callees.since(first_callee));
        self.functions[caller] = facts;
    }

    /// Follows the same for all of the function's callees.
    fn add_callees(&mut self, caller: FunctionId) {
        let mut facts = self[caller];
        for callee in self.callees[facts.callees].iter().map(|&callee| &self.functions[callee]) {
            facts.has_effects |= callee.has_effects;
            facts.workgroup_variables |= callee.workgroup_variables;
            if callee.inlining == Inlining::Moved {
                (facts.has_loop, facts.size) = (facts.has_loop || callee.has_loop, facts.size + callee.size);
            }
        }
        let is_large = facts.has_loop || facts.size > self.cutoffs.copy_candidate as usize;
        facts.is_deferred = facts.is_entry || self.may_inline && (is_large || facts.takes_array);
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
        if self.may_inline && !facts.is_deferred && copies_are_smaller(body, facts.calls as usize, &self.cutoffs) {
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
