//! Explains a failure: the path from a value that may differ between invocations to the call that needs it not to.

use shc_base::{Diagnostic, Dialect, Label, Remedy, Severity, Span, Symbol, quote};
use shc_types::{AddressSpace, Op, Type};

use super::graph::{Step, Vertex};
use super::rules::Scope;
use super::{Analysis, Requirement};
use crate::builtins::{UniformArguments, Uniformity, class, uniformity};
use crate::codes::{BARRIER_UNIFORMITY, DERIVATIVE_UNIFORMITY, MATRIX_UNIFORMITY, SUBGROUP_UNIFORMITY};
use crate::interface::IoKind;
use crate::program::{NodeId, NodeKind};

/// How many steps are shown from each end of a long path.
const SHOWN_STEPS: usize = 5;

/// One step of the path.
enum Link {
    Within(Step),
    Into(Requirement),
}

impl Analysis<'_> {
    /// `varying` is the requirement's vertex.
    #[cold]
    pub(super) fn report(&self, mut requirement: Requirement, varying: Vertex) -> Diagnostic {
        let mut path: Vec<_> = self.graph.path_to_source(varying).map(Link::Within).collect();
        path.reverse();
        while let Some(cause) = requirement.cause {
            let demand = self.demands[cause];
            path.push(Link::Into(requirement));
            path.extend(self.graph.path_to_start(demand.vertex).map(Link::Within));
            // Control flow that is not uniform on entry is not uniform anywhere in the callee.
            let argument = demand.param.and(self.requirements[demand.requirement].argument);
            requirement = Requirement { argument, ..self.requirements[demand.requirement] };
        }
        path.retain(|link| !matches!(link, Link::Within(Step::Join | Step::Param(..))));
        let hidden = SHOWN_STEPS..path.len().saturating_sub(SHOWN_STEPS);
        let mut diagnostic = self.headline(requirement);
        // Labels on one line are drawn from left to right, so only numbers can give their order.
        for (index, link) in path.iter().enumerate().filter(|(index, _)| !hidden.contains(index)) {
            if let Some(Label { span, message }) = self.label(link) {
                diagnostic = diagnostic.label(span, format!("({}) {message}", index + 1));
            }
        }
        if !hidden.is_empty() {
            diagnostic = diagnostic.note(format!("{} of the {} steps are left out", hidden.len(), path.len()));
        }
        diagnostic
    }

    fn headline(&self, requirement: Requirement) -> Diagnostic {
        let node = &self.program.nodes[requirement.call];
        let op = if let NodeKind::Op { op, .. } = node.kind { op } else { Op::WorkgroupBarrier };
        let name = if op == Op::MatrixFill { "a cooperative matrix's constructor".into() } else { quote(op.name()) };
        let message = match (requirement.argument, class(op).uniform_arguments) {
            (Some(_), UniformArguments::One(_, argument)) => format!("the {argument} passed to {name} must be uniform"),
            (Some(_), UniformArguments::All) => format!("every argument of {name} must be uniform"),
            (None, _) | (_, UniformArguments::None) => format!("{name} must only be called from uniform control flow"),
        };
        let (code, help) = match (uniformity(op), op) {
            (_, Op::TextureSample | Op::TextureSampleBias) => (
                DERIVATIVE_UNIFORMITY,
                "sample before the branch, use `textureSampleLevel` or `textureSampleGrad`, or accept the risk with \
                 `diagnostic(off, derivative_uniformity);`",
            ),
            (_, Op::TextureSampleCompare) => (
                DERIVATIVE_UNIFORMITY,
                "sample before the branch, use `textureSampleCompareLevel`, or accept the risk with \
                 `diagnostic(off, derivative_uniformity);`",
            ),
            (Uniformity::Derivative, _) => (
                DERIVATIVE_UNIFORMITY,
                "take the derivative before the branch, or accept the risk with `diagnostic(off, derivative_uniformity);`",
            ),
            (Uniformity::Subgroup, _) => (
                SUBGROUP_UNIFORMITY,
                "make the whole subgroup agree, or accept the risk with `diagnostic(off, subgroup_uniformity);`",
            ),
            (Uniformity::Matrix, _) => (
                MATRIX_UNIFORMITY,
                "make the whole subgroup agree, or accept the risk with `diagnostic(off, chromium.subgroup_matrix_uniformity);`",
            ),
            (Uniformity::Barrier | Uniformity::None, _) => (
                BARRIER_UNIFORMITY,
                "make the whole workgroup agree; `workgroupUniformLoad` reads a workgroup variable as a uniform value",
            ),
        };
        let diagnostic = Diagnostic::error(code, node.span, message).severity(requirement.severity);
        if self.program.dialect == Dialect::Wgsl && requirement.severity == Severity::Error && code != MATRIX_UNIFORMITY
        {
            diagnostic.remedy(Remedy::RewriteOrUseWgpuDialect { help: help.into() })
        } else {
            diagnostic.help(help)
        }
    }

    fn label(&self, link: &Link) -> Option<Label> {
        let nodes = &self.program.nodes;
        let (node, message) = match *link {
            Link::Within(Step::Source(node)) => return Some(self.source(node)),
            Link::Within(Step::Write(node)) => (node, format!("that makes {} non-uniform", self.name(node))),
            Link::Within(Step::Branch(node)) => (node, branch(nodes[node].kind).into()),
            Link::Within(Step::Exit(node)) => (node, "only some invocations may leave here".into()),
            Link::Within(Step::Result(node)) => {
                (node, format!("that makes the result of {} non-uniform", self.name(node)))
            }
            Link::Within(Step::Output(node)) => {
                (node, format!("that makes what {} leaves behind a pointer argument non-uniform", self.name(node)))
            }
            Link::Within(Step::Join | Step::Param(..)) => return None,
            Link::Into(Requirement { call, argument, .. }) => {
                let NodeKind::Call { function, .. } = nodes[call].kind else { return None };
                let param = |index: u32| self.name(self.program.functions[function].params.at(index as usize));
                let message = match argument {
                    Some(index) => format!("it is passed to {} as {}", self.name(call), param(index)),
                    None => format!("{} is called in that control flow", self.name(call)),
                };
                (call, message)
            }
        };
        Some(Label { span: nodes[node].span, message })
    }

    fn source(&self, id: NodeId) -> Label {
        let node = &self.program.nodes[id];
        let (span, subject) = match node.kind {
            NodeKind::Param { index, .. } => self.input(id, index),
            NodeKind::Load { pointer } => {
                let memory = match self.store.ty(self.program.nodes[pointer].ty) {
                    Type::Pointer { space, .. } if space != AddressSpace::Storage => space.name(),
                    _ => "`read_write` storage",
                };
                (node.span, format!("{} is in {memory} memory, so what is read from it", self.name(pointer)))
            }
            NodeKind::Op { op: Op::TextureLoad, .. } => (node.span, "a texel of a `read_write` storage texture".into()),
            _ => (node.span, format!("the result of {}", self.name(id))),
        };
        let among = if self.scope == Scope::Subgroup { "within a subgroup" } else { "between invocations" };
        Label { span, message: format!("{subject} may differ {among}") }
    }

    /// Describes an entry point's parameter. One varying member makes a whole structure non-uniform.
    fn input(&self, param: NodeId, index: u32) -> (Span, String) {
        let (program, name) = (self.program, self.name(param));
        let entry = program
            .entry_points
            .iter()
            .find(|entry| program.functions[entry.function].params.at(index as usize) == param);
        let input = entry.and_then(|entry| self.varying_input(entry, index));
        let kind = match input.map(|input| input.kind) {
            Some(IoKind::Builtin { value, .. }) => format!("the built-in value `{value}`"),
            _ => "a user-defined input".into(),
        };
        let relation = if input.is_some_and(|input| input.member.is_some()) { "holds" } else { "is" };
        (program.nodes[param].span, format!("{name} {relation} {kind}, so it"))
    }

    /// The quoted name of what a node declares, calls, assigns or points into.
    fn name(&self, mut id: NodeId) -> String {
        let program = self.program;
        let symbol: Symbol = loop {
            id = match program.nodes[id].kind {
                NodeKind::Param { name, .. } | NodeKind::Var { name, .. } | NodeKind::Let { name, .. } => break name,
                NodeKind::Global(global) => break program.globals[global].name.symbol,
                NodeKind::Call { function, .. } => break program.functions[function].name.symbol,
                NodeKind::Store { pointer: base, .. } | NodeKind::Member { base, .. } => base,
                NodeKind::Index { base, .. } => match base.as_node() {
                    Some(base) => base,
                    None => return "this".into(),
                },
                NodeKind::Op { op, args } => match program.operands[args].first().and_then(|arg| arg.as_node()) {
                    Some(buffer) if matches!(op, Op::BufferView | Op::BufferArrayView) => buffer,
                    _ => return quote(op.name()),
                },
                _ => return "this".into(),
            };
        };
        quote(program.names.text(symbol))
    }
}

fn branch(kind: NodeKind) -> &'static str {
    match kind {
        NodeKind::ShortCircuit { .. } => "that decides whether the right side of this operator runs",
        NodeKind::Switch { .. } => "that decides which clause of this `switch` runs",
        NodeKind::If { .. } => "that decides which way this `if` goes",
        _ => "that decides how many times this loop runs",
    }
}
