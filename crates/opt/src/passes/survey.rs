//! What is true across functions: who calls whom, which calls to inline, and who uses each private variable.

use shc_base::arena::List;
use shc_ir::alu::Flags;
use shc_ir::{Body, FunctionId, GlobalId, Inst, Kind, Module};
use shc_ir::{Cutoffs, Port};
use shc_types::{AddressSpace, TypeId};

use super::split_pointer;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fate {
    #[default]
    Kept,
    /// It has one call, which its body replaces before either is optimised.
    Moved,
    /// It is optimised, and small enough that copies take less room than it and its calls.
    Copied,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FunctionFacts {
    pub fate: Fate,
    /// Whether a call does anything but give a result. Known once the function is optimised.
    pub has_effects: bool,
    pub makes_calls: bool,
    /// Whether an entry point with an `@invariant` position reaches it. What the passes know of a value depends on
    /// what was inlined, so folding a float here could give two such entry points different positions.
    pub feeds_invariant: bool,
    /// The first of the private variables that become its locals.
    pub locals: Option<GlobalId>,
    calls: u32,
    /// The last call's function, and how many regions enclose it there.
    call_site: Option<(FunctionId, u32)>,
    depth: u32,
    /// Whether it ends by its last instruction only.
    one_exit: bool,
    is_entry: bool,
    /// The function that its body ends up in, if that is another.
    host: Option<FunctionId>,
    callees: List<FunctionId>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GlobalFacts {
    /// A private variable that nothing writes, or that nothing reads.
    pub never_written: bool,
    pub never_read: bool,
    /// The next private variable that becomes a local of the same function.
    pub next_local: Option<GlobalId>,
    user: Option<FunctionId>,
    stays_global: bool,
}

#[derive(Debug, Default)]
pub struct Survey {
    functions: Vec<FunctionFacts>,
    globals: Vec<GlobalFacts>,
    callees: Vec<FunctionId>,
    inlines: bool,
    cutoffs: Cutoffs,
}

impl Survey {
    pub fn of(module: &Module) -> Self {
        let facts =
            |is_private| GlobalFacts { never_written: is_private, never_read: is_private, ..Default::default() };
        let mut survey = Self {
            functions: vec![FunctionFacts::default(); module.functions.len()],
            globals: module.globals.iter().map(|global| facts(global.space == AddressSpace::Private)).collect(),
            callees: Vec::new(),
            inlines: !module.options.debug_info,
            cutoffs: Cutoffs::current(),
        };
        module.entry_points.iter().for_each(|entry| survey.functions[entry.function.index()].is_entry = true);
        if module.functions.len() > module.entry_points.len() {
            module.callees_first.iter().for_each(|&id| survey.count_calls(id, &module.functions[id].body));
            module.callees_first.iter().rev().for_each(|&id| survey.choose_host(id));
        }
        if survey.globals.iter().any(|global| global.never_read) {
            module.callees_first.iter().for_each(|&id| survey.note_globals(id, &module.functions[id].body));
            module.globals.ids().rev().for_each(|id| survey.choose_owner(module, id));
        }
        survey.find_invariant_code(module);
        survey
    }

    fn find_invariant_code(&mut self, module: &Module) {
        for entry in &module.entry_points {
            let mut outputs = entry.declared.iter().map(|&io| &module.io[io]).filter(|io| io.output);
            self.functions[entry.function.index()].feeds_invariant =
                outputs.any(|io| matches!(io.port, Port::Builtin { invariant: true, .. }));
        }
        for &caller in module.callees_first.iter().rev() {
            if self.function(caller).feeds_invariant {
                for inst in module.functions[caller].body.insts.iter() {
                    if let Kind::Call(callee) = inst.kind {
                        self.functions[callee.index()].feeds_invariant = true;
                    }
                }
            }
        }
    }

    #[inline]
    pub fn function(&self, id: FunctionId) -> &FunctionFacts {
        &self.functions[id.index()]
    }

    #[inline]
    pub fn global(&self, id: GlobalId) -> &GlobalFacts {
        &self.globals[id.index()]
    }

    fn count_calls(&mut self, id: FunctionId, body: &Body) {
        let (mut depth, mut deepest, mut exits, mut makes_calls) = (0, 0, 0, false);
        for inst in body.insts.iter() {
            match inst.kind {
                Kind::If | Kind::Switch | Kind::Loop => (depth, deepest) = (depth + 1, deepest.max(depth + 1)),
                Kind::End => depth -= 1,
                Kind::Return | Kind::Kill => exits += 1,
                Kind::Call(callee) => {
                    let callee = &mut self.functions[callee.index()];
                    (callee.calls, callee.call_site, makes_calls) = (callee.calls + 1, Some((id, depth)), true);
                }
                _ => {}
            }
        }
        let one_exit = exits == 1 && body.insts.last().is_some_and(|last| last.kind == Kind::Return);
        let facts = &mut self.functions[id.index()];
        (facts.depth, facts.one_exit, facts.makes_calls) = (deepest, one_exit, makes_calls);
    }

    /// Runs callers first, so that a moved caller's `call_site` already counts from its host.
    fn choose_host(&mut self, id: FunctionId) {
        let facts = *self.function(id);
        let Some((caller, depth)) = facts.call_site else { return };
        let outer = self.function(caller);
        let (host, depth) = match (outer.host, outer.call_site) {
            (Some(host), Some((_, base))) => (host, base + depth),
            _ => (caller, depth),
        };
        if self.inlines && facts.calls == 1 && facts.one_exit && depth + facts.depth <= self.cutoffs.inlined_depth {
            let moved = FunctionFacts { fate: Fate::Moved, host: Some(host), call_site: Some((host, depth)), ..facts };
            self.functions[id.index()] = moved;
        }
    }

    fn note_globals(&mut self, id: FunctionId, body: &Body) {
        let host = self.function(id).host.unwrap_or(id);
        for inst in body.insts.iter() {
            let pointers = match inst.kind {
                Kind::Load | Kind::Store | Kind::Access => &body.args(inst)[..1],
                Kind::Call(_) | Kind::Declare(_) => body.args(inst),
                _ => continue,
            };
            for &pointer in pointers {
                let (root, indices) = split_pointer(body, pointer);
                let Some(global) = root.as_global() else { continue };
                let facts = &mut self.globals[global.index()];
                let escapes = matches!(inst.kind, Kind::Call(_) | Kind::Declare(_));
                facts.never_read &= !escapes && inst.kind != Kind::Load;
                facts.never_written &= !escapes && inst.kind != Kind::Store;
                facts.stays_global |= escapes
                    || facts.user.replace(host).is_some_and(|other| other != host)
                    || indices.iter().any(|index| index.as_constant().is_none());
            }
        }
    }

    /// An entry point runs once, so a private variable that it alone uses is as good as its local.
    fn choose_owner(&mut self, module: &Module, id: GlobalId) {
        let facts = &mut self.globals[id.index()];
        if module.options.debug_info {
            (facts.never_read, facts.never_written) = (false, false);
        } else if let Some(user) = facts.user.map(|user| &mut self.functions[user.index()])
            && module.globals[id].space == AddressSpace::Private
            && user.is_entry
            && !(facts.stays_global || facts.never_written)
        {
            facts.next_local = user.locals.replace(id);
        }
    }

    /// Records what optimising a function has shown.
    pub fn finish(&mut self, id: FunctionId, body: &Body, has_effects: bool, callees: &[FunctionId]) {
        let facts = &mut self.functions[id.index()];
        facts.has_effects = has_effects;
        facts.callees = List::new(self.callees.len()..self.callees.len() + callees.len());
        self.callees.extend_from_slice(callees);
        if self.inlines && facts.calls > 0 && copies_are_smaller(body, facts.calls as usize, &self.cutoffs) {
            facts.fate = Fate::Copied;
        }
    }

    /// Empties the functions that are no longer called.
    pub fn remove_unreached(&mut self, module: &mut Module) {
        self.functions.iter_mut().for_each(|facts| facts.calls = facts.is_entry.into());
        for &id in module.callees_first.iter().rev() {
            let facts = *self.function(id);
            if facts.calls == 0 {
                module.functions[id].body = Body::default();
                continue;
            }
            self.callees[facts.callees.range()].iter().for_each(|callee| self.functions[callee.index()].calls = 1);
        }
    }
}

/// Compares sizes in SPIR-V words, for a function without control flow.
fn copies_are_smaller(body: &Body, calls: usize, cutoffs: &Cutoffs) -> bool {
    let params = body.params().len();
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
    let literals = match inst.kind {
        Kind::Nop => return 0,
        Kind::Shuffle(_) => inst.ty.lanes().unwrap_or(0).into(),
        Kind::Alu(op) if op.is(Flags::EXTENDED) => 2,
        Kind::Extract(_) | Kind::Insert(_) | Kind::Call(_) => 1,
        Kind::Alu(_) | Kind::Construct | Kind::Access | Kind::Load | Kind::Store => 0,
        _ => 6,
    };
    1 + 2 * usize::from(inst.ty != TypeId::VOID) + inst.args.len() + literals
}
