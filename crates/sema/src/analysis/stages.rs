//! What each entry point reaches through its calls, and whether its stage allows that.
//!
//! Each builtin and variable lists the stages that may use it, and a function may run in those that all it mentions
//! list. So `fn f() { _ = dpdx(1.0); }` is for the fragment stage alone, as is every function that calls it, and a
//! `@compute` function among those is an error.

use shc_base::arena::SideTable;
use shc_base::{Diagnostic, Dialect, Remedy, Sort, quote};
use shc_consteval::Store;
use shc_types::{Access, AddressSpace, Op, Stage, Stages, Texture, TextureClass, Type};

use super::{Errors, find, label_calls, name};
use crate::builtins::{self, Effect};
use crate::interface::EntryPoint;
use crate::program::{FunctionId, GlobalId, Node, NodeKind, Operand, Program, Use};
use crate::{codes, limits};

type Allowed = SideTable<FunctionId, Stages>;

/// `own` has the stages that each function's own statements allow.
pub(super) fn check(program: &mut Program, store: &Store, own: &Allowed, errors: &mut Errors) {
    let mut allowed = own.clone();
    for &function in &program.callees_first {
        let uses = program.uses[program.functions[function].uses].iter();
        allowed[function] = uses.fold(allowed[function], |stages, used| match *used {
            Use::Function(callee) => stages.intersection(allowed[callee]),
            Use::Global(global) => stages.intersection(variable_stages(program, store, global)),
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
        walk.found.order_by(|global| global.index());
        program.entry_points[id].globals = program.global_lists.add_all(walk.found.iter().copied());
        check_payload(program, &entry, &walk.found, errors);
        check_resources(program, &entry, &mut walk.found, errors);
    }
}

/// The stages that may use a variable.
fn variable_stages(program: &Program, store: &Store, id: GlobalId) -> Stages {
    let global = &program.globals[id];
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
        AddressSpace::TaskPayload => const { Stages::of(&[Stage::Task, Stage::Mesh]) },
        AddressSpace::RayPayload => builtins::TRACING_STAGES,
        AddressSpace::IncomingRayPayload => const { Stages::of(&[Stage::AnyHit, Stage::ClosestHit, Stage::Miss]) },
        AddressSpace::Private | AddressSpace::Function => builtins::type_stages(store.info(global.ty)),
        AddressSpace::Storage | AddressSpace::Handle if is_written && program.dialect == Dialect::Wgsl => {
            builtins::AFTER_VERTEX
        }
        AddressSpace::Storage | AddressSpace::Handle | AddressSpace::Uniform | AddressSpace::Immediate => Stages::ALL,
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

/// An entry point may use only the payload that its attribute names.
fn check_payload(program: &Program, entry: &EntryPoint, globals: &[GlobalId], errors: &mut Errors) {
    let (space, attribute) = match entry.stage {
        Stage::Task | Stage::Mesh => (AddressSpace::TaskPayload, "payload"),
        Stage::AnyHit | Stage::ClosestHit | Stage::Miss => (AddressSpace::IncomingRayPayload, "incoming_payload"),
        Stage::Vertex | Stage::Fragment | Stage::Compute | Stage::RayGeneration => return,
    };
    for &id in globals.iter().filter(|&&id| program.globals[id].space == space && entry.payload != Some(id)) {
        errors.add(|| {
            let (variable, function) = (program.globals[id].name, program.functions[entry.function].name);
            let message = format!(
                "{} uses {}, which is not its `@{attribute}`",
                name(program, function),
                name(program, variable)
            );
            Diagnostic::error(codes::INVALID_INTERFACE, function.span, message).label(variable.span, "declared here")
        });
    }
}

/// No two resources of one entry point may share a binding, and it has one immediate variable at most.
fn check_resources(program: &Program, entry: &EntryPoint, globals: &mut Vec<GlobalId>, errors: &mut Errors) {
    globals.retain(|&id| program.globals[id].binding.is_some() || program.globals[id].space == AddressSpace::Immediate);
    globals.order_by(|&id| (program.globals[id].binding, id.index()));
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
    let lacks = |stages: Stages| !stages.contains(stage);
    let writes_payload = |pointer: Operand| {
        lacks(builtins::TASK_STAGES)
            && matches!(
                store.ty(program.type_of(store, pointer)),
                Type::Pointer { space: AddressSpace::TaskPayload, .. }
            )
    };
    // What the node uses that the stage lacks. For a call that is not known yet.
    let fault = |node: &Node| match node.kind {
        NodeKind::Call { function, .. } if lacks(allowed[function]) => Some(String::new()),
        NodeKind::Op { op, .. } if op != Op::MatrixFill && lacks(builtins::class(op).stages(program.dialect)) => {
            Some(format!("`{op}`"))
        }
        NodeKind::Op { op, args }
            if builtins::class(op).effect.contains(Effect::WRITE)
                && program.operands[args].first().is_some_and(|&first| writes_payload(first)) =>
        {
            Some(format!("`{op}` on the task payload"))
        }
        NodeKind::Store { pointer, .. } if writes_payload(Operand::node(pointer)) => {
            Some("an assignment to the task payload".into())
        }
        NodeKind::Global(id) if lacks(variable_stages(program, store, id)) => {
            let global = &program.globals[id];
            let kind = if global.binding.is_some() {
                "writable resource".into()
            } else {
                format!("{} variable", global.space)
            };
            Some(format!("the {kind} {}", name(program, global.name)))
        }
        NodeKind::Discard if lacks(builtins::DISCARD_STAGES) => Some("`discard`".into()),
        _ => {
            let ty = store.pointee(node.ty).unwrap_or(node.ty);
            lacks(builtins::type_stages(store.info(ty))).then(|| quote(&store.display(ty).to_string()))
        }
    };
    let mut path = vec![entry.function];
    let mut culprit = find(program, entry.function, |node| fault(node).is_some());
    while let Some(&Node { kind: NodeKind::Call { function, .. }, .. }) =
        culprit.filter(|node| fault(node).as_deref() == Some(""))
    {
        path.push(function);
        culprit = find(program, function, |node| fault(node).is_some());
    }
    let what = culprit.and_then(fault).unwrap_or_default();
    let article = stage.article();
    let error = Diagnostic::error(
        codes::WRONG_STAGE,
        culprit.map(|node| node.span),
        format!("{what} cannot be used in {article} {stage} shader"),
    )
    .label(program.functions[entry.function].name.span, format!("reached from this `@{stage}` function"));
    let error = match culprit.map(|node| node.kind) {
        Some(NodeKind::Global(id)) if program.globals[id].binding.is_some() => error.remedy(Remedy::UseWgpuDialect),
        Some(NodeKind::Op { op, .. })
            if !lacks(builtins::class(op).stages(Dialect::Wgpu)) && stage == Stage::Vertex =>
        {
            error.remedy(Remedy::UseWgpuDialect)
        }
        _ => error,
    };
    label_calls(program, error, &path)
}
