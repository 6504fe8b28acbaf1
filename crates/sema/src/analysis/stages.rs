//! What each entry point reaches through its calls, and whether its stage allows that.
//!
//! Each builtin and variable lists the stages that may use it, and a function may run in those that all it mentions
//! list. So `fn f() { _ = dpdx(1.0); }` is for the fragment stage alone, as is every function that calls it, and a
//! `@compute` function among those is an error.

use shc_base::Diagnostic;
use shc_base::arena::SideTable;
use shc_consteval::Store;
use shc_types::{Access, AddressSpace, Stage, Stages, Texture, TextureClass, Type};

use super::{Errors, find, label_calls, name};
use crate::interface::EntryPoint;
use crate::program::{FunctionId, Global, GlobalId, NodeKind, Program, Use};
use crate::{builtins, codes, limits};

type Allowed = SideTable<FunctionId, Stages>;

/// `own` has the stages that each function's own statements allow.
pub(super) fn check(program: &mut Program, store: &Store, own: &Allowed, errors: &mut Errors) {
    let mut allowed = own.clone();
    for &function in &program.callees_first {
        let uses = program.uses[program.functions[function].uses].iter();
        allowed[function] = uses.fold(allowed[function], |stages, used| match *used {
            Use::Function(callee) => stages.intersection(allowed[callee]),
            Use::Global(global) => stages.intersection(variable_stages(store, &program.globals[global])),
            Use::Override(_) | Use::Size(_) => stages,
        });
    }
    let mut walk = Walk {
        functions: SideTable::filled(program.functions.len(), 0),
        globals: SideTable::filled(program.globals.len(), 0),
        ..Walk::default()
    };
    for id in program.entry_points.ids() {
        let entry = program.entry_points[id];
        if !allowed[entry.function].contains(entry.stage) {
            errors.add(|| wrong_stage(program, store, &entry, &allowed));
        }
        walk.run(program, entry.function);
        if walk.mentions > limits::REACHED_MENTIONS {
            return errors.add(|| reaches_too_much(program, &entry));
        }
        walk.found.sort_unstable_by_key(|global| global.index());
        program.entry_points[id].globals = program.global_lists.add_all(walk.found.iter().copied());
        check_resources(program, &entry, &mut walk.found, errors);
    }
}

/// The stages that may use a variable.
fn variable_stages(store: &Store, global: &Global) -> Stages {
    let ty = match store.ty(global.ty) {
        Type::BindingArray { element, .. } => store.ty(element),
        ty => ty,
    };
    let is_written = match ty {
        Type::Texture(Texture { class: TextureClass::Storage(_, access), .. }) => access != Access::Read,
        _ => global.space == AddressSpace::Storage && global.access != Access::Read,
    };
    match global.space {
        AddressSpace::Workgroup => Stages::WITH_WORKGROUPS,
        AddressSpace::Storage | AddressSpace::Handle if is_written => {
            const { Stages::of(&[Stage::Fragment, Stage::Compute]) }
        }
        AddressSpace::Storage
        | AddressSpace::Handle
        | AddressSpace::Uniform
        | AddressSpace::Immediate
        | AddressSpace::Private
        | AddressSpace::Function => Stages::ALL,
    }
}

/// Finds the variables that a function statically accesses. The marks are reused from one walk to the next.
#[derive(Default)]
struct Walk {
    functions: SideTable<FunctionId, u32>,
    globals: SideTable<GlobalId, u32>,
    mark: u32,
    pending: Vec<FunctionId>,
    found: Vec<GlobalId>,
    /// How many all the walks so far have met.
    mentions: usize,
}

impl Walk {
    fn run(&mut self, program: &Program, root: FunctionId) {
        self.mark += 1;
        self.found.clear();
        self.pending.push(root);
        let mark = self.mark;
        let is_new = |slot: &mut u32| std::mem::replace(slot, mark) != mark;
        while let Some(function) = self.pending.pop() {
            self.mentions += program.functions[function].uses.len();
            for used in &program.uses[program.functions[function].uses] {
                match *used {
                    Use::Function(callee) if is_new(&mut self.functions[callee]) => self.pending.push(callee),
                    Use::Global(global) if is_new(&mut self.globals[global]) => self.found.push(global),
                    _ => {}
                }
            }
        }
    }
}

fn reaches_too_much(program: &Program, entry: &EntryPoint) -> Diagnostic {
    let limit = limits::REACHED_MENTIONS;
    let message = format!("the functions and variables reached, summed over entry points, exceed the limit of {limit}");
    Diagnostic::error(codes::SIZE_LIMIT, program.functions[entry.function].name.span, message)
        .help("split the entry points among several modules")
}

/// No two resources of one entry point may share a binding, and it has one immediate variable at most.
fn check_resources(program: &Program, entry: &EntryPoint, globals: &mut Vec<GlobalId>, errors: &mut Errors) {
    globals.retain(|&id| program.globals[id].binding.is_some() || program.globals[id].space == AddressSpace::Immediate);
    globals.sort_unstable_by_key(|&id| (program.globals[id].binding, id.index()));
    for pair in globals.windows(2) {
        let (first, second) = (&program.globals[pair[0]], &program.globals[pair[1]]);
        if first.binding == second.binding {
            errors.add(|| {
                let shared = match first.binding {
                    Some(at) => format!("are both at `@group({}) @binding({})`", at.group, at.binding),
                    None => "are both immediate data".into(),
                };
                let [a, b, user] =
                    [first.name, second.name, program.functions[entry.function].name].map(|it| name(program, it));
                let message = format!("{a} and {b} {shared}, and entry point {user} uses the two");
                Diagnostic::error(codes::INVALID_INTERFACE, second.name.span, message)
                    .label(first.name.span, "the other is here")
            });
        }
    }
}

/// Follows the calls down to what the stage lacks.
fn wrong_stage(program: &Program, store: &Store, entry: &EntryPoint, allowed: &Allowed) -> Diagnostic {
    let stage = entry.stage;
    let is_culprit = |kind| match kind {
        NodeKind::Call { function, .. } => !allowed[function].contains(stage),
        NodeKind::Op { op, .. } => !builtins::class(op).stages.contains(stage),
        NodeKind::Global(global) => !variable_stages(store, &program.globals[global]).contains(stage),
        NodeKind::Discard => !builtins::DISCARD_STAGES.contains(stage),
        _ => false,
    };
    let mut path = vec![entry.function];
    let mut culprit = find(program, entry.function, is_culprit);
    while let Some((NodeKind::Call { function, .. }, _)) = culprit {
        path.push(function);
        culprit = find(program, function, is_culprit);
    }
    let what = match culprit {
        Some((NodeKind::Op { op, .. }, _)) => format!("`{op}`"),
        Some((NodeKind::Global(id), _)) => {
            let global = &program.globals[id];
            let kind = if global.space == AddressSpace::Workgroup { "workgroup variable" } else { "writable resource" };
            format!("the {kind} {}", name(program, global.name))
        }
        _ => "`discard`".into(),
    };
    let error = Diagnostic::error(
        codes::WRONG_STAGE,
        culprit.map(|found| found.1),
        format!("{what} cannot be used in a {stage} shader"),
    );
    label_calls(
        program,
        error.label(program.functions[entry.function].name.span, format!("reached from this `@{stage}` function")),
        &path,
    )
}
