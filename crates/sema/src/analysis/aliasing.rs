//! The specification's alias analysis: no call may reach one variable by two routes if either route writes.
//!
//! Each pointer has a *root*, the variable or parameter that it points into, and each root an *effect*: whether the
//! function reads or writes through it. Functions are taken callees first, so a call knows its parameters' effects.
//! Given `fn f(p: ptr<private, u32>) { *p = g; }`, the call `f(&g)` is an error: `p` writes what the name `g` reads.
//!
//! Keeping every function's set of variables would be quadratic. Only the variables that are passed by pointer can
//! clash, so those alone are tracked, 64 at a time, and only through functions that such a call can reach.

use shc_base::arena::SideTable;
use shc_base::{Diagnostic, Dialect, MAX_DIAGNOSTICS, Remedy, Severity, Sort, Span};
use shc_consteval::Store;
use shc_types::Op;

use super::name;
use crate::builtins::{self, Effect};
use crate::codes;
use crate::filters::Filters;
use crate::program::{FunctionId, GlobalId, NodeId, NodeKind, Operand, Program, Rule};

impl Effect {
    fn clashes_with(self, other: Self) -> bool {
        self.contains(Self::WRITE) && !other.is_empty() || other.contains(Self::WRITE) && !self.is_empty()
    }
}

/// The specification's root identifier.
#[derive(Clone, Copy, PartialEq)]
enum Root {
    /// A `var` or a parameter.
    Local(NodeId),
    Global(GlobalId),
}

/// A pointer into a module-scope variable, passed to a function.
struct Passed {
    global: GlobalId,
    callee: FunctionId,
    /// What the callee does through the pointer.
    effect: Effect,
    span: Span,
}

struct Analysis<'a> {
    program: &'a Program,
    /// For the nodes that are pointers.
    roots: SideTable<NodeId, Option<Root>>,
    /// For the roots that are local.
    effects: SideTable<NodeId, Effect>,
    /// What each function does to module-scope variables by its own statements and the pointers it passes.
    accesses: Vec<(GlobalId, FunctionId, Effect)>,
    passed: Vec<Passed>,
}

/// The calls that break the rule. wgpu's dialect lets them through, so they are reported as its filters say.
struct Clashes<'a> {
    program: &'a Program,
    /// Made at the first clash.
    filters: Option<Filters>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Clashes<'_> {
    #[cold]
    fn add(&mut self, call: Span, help: &str, error: impl FnOnce() -> Diagnostic) {
        let Program { filters, dialect, .. } = self.program;
        let filters = self.filters.get_or_insert_with(|| Filters::new(filters, *dialect));
        let Some(severity) = filters.severity(Rule::Aliasing, call) else { return };
        let list = if severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        if list.len() < MAX_DIAGNOSTICS {
            list.push(match dialect {
                Dialect::Wgpu => error().severity(severity).help(help),
                Dialect::Wgsl => error().remedy(Remedy::RewriteOrUseWgpuDialect { help: help.into() }),
            });
        }
    }
}

/// Says whether any call breaks the rule, reported or not.
pub(super) fn check(program: &Program, store: &Store, diagnostics: &mut Vec<Diagnostic>) -> bool {
    let mut clashes = Clashes { program, filters: None, errors: Vec::new(), warnings: Vec::new() };
    let nodes = program.nodes.len();
    let mut analysis = Analysis {
        program,
        roots: SideTable::filled(nodes, None),
        effects: SideTable::filled(nodes, Effect::empty()),
        accesses: Vec::new(),
        passed: Vec::new(),
    };
    for &function in &program.callees_first {
        analysis.function(store, function, &mut clashes);
    }
    if !analysis.passed.is_empty() {
        analysis.check_passed_globals(&mut clashes);
    }
    diagnostics.extend(clashes.errors.into_iter().chain(clashes.warnings));
    clashes.filters.is_some()
}

impl Analysis<'_> {
    fn root(&self, operand: Operand) -> Option<Root> {
        self.roots[operand.as_node()?]
    }

    fn touch(&mut self, function: FunctionId, pointer: Operand, effect: Effect) {
        match self.root(pointer) {
            Some(Root::Local(node)) => self.effects[node] |= effect,
            Some(Root::Global(global)) => self.accesses.push((global, function, effect)),
            None => {}
        }
    }

    fn function(&mut self, store: &Store, function: FunctionId, clashes: &mut Clashes<'_>) {
        let program = self.program;
        for id in program.functions[function].body.ids() {
            let node = &program.nodes[id];
            self.roots[id] = match node.kind {
                NodeKind::Param { .. } => store.pointee(node.ty).map(|_| Root::Local(id)),
                NodeKind::Var { .. } => Some(Root::Local(id)),
                NodeKind::Global(global) => Some(Root::Global(global)),
                NodeKind::Member { base, .. } => self.roots[base],
                NodeKind::Let { value: base, .. } | NodeKind::Index { base, .. } => self.root(base),
                NodeKind::Op { op: Op::BufferView | Op::BufferArrayView, args } => self.root(program.operands[args][0]),
                _ => None,
            };
            match node.kind {
                NodeKind::Load { pointer } => self.touch(function, Operand::node(pointer), Effect::READ),
                NodeKind::Store { pointer, .. } => self.touch(function, Operand::node(pointer), Effect::WRITE),
                NodeKind::Op { op, args } => {
                    if let Some(&first) = program.operands[args].first() {
                        self.touch(function, first, builtins::class(op).effect);
                    }
                }
                NodeKind::Call { function: callee, args } => {
                    self.call(function, callee, &program.operands[args], node.span, clashes)
                }
                _ => {}
            }
        }
    }

    fn call(
        &mut self,
        caller: FunctionId,
        callee: FunctionId,
        args: &[Operand],
        span: Span,
        clashes: &mut Clashes<'_>,
    ) {
        let params = self.program.functions[callee].params;
        for (position, &arg) in args.iter().enumerate() {
            let Some(root) = self.root(arg) else { continue };
            let effect_at = |position: usize| self.effects[params.at(position)];
            let effect = effect_at(position);
            if let Some(other) = (0..position)
                .find(|&other| self.root(args[other]) == Some(root) && effect.clashes_with(effect_at(other)))
            {
                clashes.add(span, "pass a copy for one of them", || {
                    let (first, second, callee) = (other + 1, position + 1, name(self.program, self.program.functions[callee].name));
                    let message = format!("arguments {first} and {second} point into one variable, and {callee} writes through one of them");
                    Diagnostic::error(codes::ALIASING, span, message)
                });
            }
            self.touch(caller, arg, effect);
            if let Root::Global(global) = root {
                self.passed.push(Passed { global, callee, effect, span });
            }
        }
    }

    fn check_passed_globals(mut self, clashes: &mut Clashes<'_>) {
        let program = self.program;
        let mut is_reached = SideTable::filled(program.functions.len(), false);
        self.passed.iter().for_each(|passed| is_reached[passed.callee] = true);
        for &function in program.callees_first.iter().rev() {
            if is_reached[function] {
                program.callees(function).for_each(|callee| is_reached[callee] = true);
            }
        }
        let reached: Vec<_> = program.callees_first.iter().copied().filter(|&function| is_reached[function]).collect();
        let group = |global: GlobalId| global.index() / u64::BITS as usize;
        let bit = |global: GlobalId| 1u64 << (global.index() % u64::BITS as usize);
        self.accesses.retain(|access| is_reached[access.1]);
        self.accesses.order_by(|access| group(access.0));
        self.passed.order_by(|passed| group(passed.global));

        // By function, the variables of the current group that it reads and that it writes.
        let mut touched = SideTable::filled(program.functions.len(), [0u64; 2]);
        for calls in self.passed.chunk_by(|a, b| group(a.global) == group(b.global)) {
            let current = group(calls[0].global);
            let accesses = &self.accesses[self.accesses.partition_point(|access| group(access.0) < current)..];
            let accesses = &accesses[..accesses.partition_point(|access| group(access.0) == current)];
            if accesses.is_empty() {
                continue;
            }
            reached.iter().for_each(|&function| touched[function] = [0; 2]);
            for &(global, function, effect) in accesses {
                for (set, kind) in touched[function].iter_mut().zip([Effect::READ, Effect::WRITE]) {
                    *set |= if effect.contains(kind) { bit(global) } else { 0 };
                }
            }
            for &function in &reached {
                let merge = |[read, written]: [u64; 2], callee: FunctionId| {
                    [read | touched[callee][0], written | touched[callee][1]]
                };
                touched[function] = program.callees(function).fold(touched[function], merge);
            }
            for call in calls {
                let [read, written] = touched[call.callee].map(|set| set & bit(call.global) != 0);
                let by_name = Effect::from_bits_truncate(u8::from(read) | u8::from(written) << 1);
                if call.effect.clashes_with(by_name) {
                    clashes
                        .add(call.span, "reach it one way only, or pass a pointer to a copy", || clash(program, call));
                }
            }
        }
    }
}

fn clash(program: &Program, call: &Passed) -> Diagnostic {
    let (global, callee) = (program.globals[call.global].name, program.functions[call.callee].name);
    let (variable, function) = (name(program, global), name(program, callee));
    let message =
        format!("{function} reaches {variable} both through this pointer and by name, and one of the two writes");
    Diagnostic::error(codes::ALIASING, call.span, message)
        .label(callee.span, format!("this, or a function that it calls, uses {variable}"))
}
