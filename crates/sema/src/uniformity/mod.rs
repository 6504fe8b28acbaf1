//! Uniformity analysis: derivatives, barriers and the operations of a subgroup need invocations to reach them together.
//!
//! The model is a graph whose vertices are values and points of control flow, with an edge from each to what it
//! depends on. A *requirement* is a vertex that must be uniform, and it fails if a path leads from it to a *source*:
//!
//! ```wgsl
//! let far = id.x > 4;             // `id`, an input, is a source, and `far` has an edge to it
//! if far { workgroupBarrier(); }  // the barrier requires its control flow, which has an edge to `far`
//! ```
//!
//! A path that ends at a parameter or at the function's start becomes a *demand* on its callers. The *scope* is the
//! invocations that must agree: a whole workgroup or draw command, or one subgroup.
//!
//! For each scope, functions are taken callees first. `survey` scans one for calls that need uniformity, which settles
//! most. For the rest, `walk` builds the specification's graph, and this file searches it for failures and sums it up
//! for callers. `report` turns a path through the graphs into a diagnostic.
//!
//! In the specification every value depends on the control flow around it, and all control flow on the function's
//! start. Both are implicit here: control flow joins a value only where the value outlives it, and a caller adds its own
//! to whatever a call does. Most expressions then need no vertex at all.

mod graph;
mod report;
mod rules;
mod survey;
mod variables;
mod walk;

use shc_base::arena::{Arena, Id, List, SideTable};
use shc_base::{Diagnostic, MAX_DIAGNOSTICS, Severity};
use shc_consteval::Store;

use self::graph::{Graph, Vertex};
use self::rules::Scope;
use self::walk::{Scratch, Walk};
use crate::filters::Filters;
use crate::interface::EntryPoint;
use crate::program::{FunctionId, Node, NodeId, Program};
use crate::{codes, limits};

/// Errors, warnings and infos, in source order.
pub(crate) fn analyze(program: &Program, store: &Store) -> Vec<Diagnostic> {
    let mut analysis = Analysis {
        program,
        store,
        filters: Filters::new(&program.filters, program.dialect),
        scope: Scope::Stage,
        uses_subgroups: false,
        summaries: SideTable::default(),
        callees: Arena::default(),
        requirements: Arena::default(),
        demands: Arena::default(),
        effects: Arena::default(),
        inputs: Arena::default(),
        graph: Graph::default(),
        diagnostics: Vec::new(),
        reported: [0; 3],
        has_given_up: false,
    };
    analysis.run(Scope::Stage);
    if analysis.uses_subgroups {
        analysis.run(Scope::Subgroup);
    }
    shc_base::sort_by_position(&mut analysis.diagnostics);
    analysis.diagnostics
}

/// Something in a function that must be uniform.
#[derive(Clone, Copy)]
struct Requirement {
    vertex: Vertex,
    severity: Severity,
    call: NodeId,
    /// Absent for the control flow at the call.
    argument: Option<u32>,
    /// Why the callee needs it, unless the callee is a builtin.
    cause: Option<Id<Demand>>,
}

/// What a function needs of its callers: a call site tag or a parameter tag.
#[derive(Clone, Copy)]
struct Demand {
    /// Absent for the control flow at the call.
    param: Option<u32>,
    /// Where the path from the parameter to the requirement starts.
    vertex: Vertex,
    requirement: Id<Requirement>,
}

/// What a function leaves in its result or behind a pointer parameter: a function tag and parameter return tags, or
/// a pointer parameter tag.
#[derive(Clone, Copy)]
struct Effect {
    /// Absent for the result.
    param: Option<u32>,
    /// Varying if the function makes the value so by itself, and otherwise uniform.
    source: Vertex,
    /// The parameters that the value depends on.
    inputs: List<u32>,
}

#[derive(Clone, Copy, Default)]
struct Summary<'a> {
    entry: Option<&'a EntryPoint>,
    /// As much of the body as can matter.
    body: List<Node>,
    /// The functions called in `body`.
    callees: List<FunctionId>,
    /// That of control flow comes first, and none is more severe.
    demands: List<Demand>,
    /// Worked out only when a caller needs them.
    effects: Option<List<Effect>>,
}

struct Analysis<'a> {
    program: &'a Program,
    store: &'a Store,
    filters: Filters,
    scope: Scope,
    uses_subgroups: bool,
    summaries: SideTable<FunctionId, Summary<'a>>,
    callees: Arena<FunctionId>,
    requirements: Arena<Requirement>,
    demands: Arena<Demand>,
    effects: Arena<Effect>,
    inputs: Arena<u32>,
    /// The graphs of all functions, so that a report can follow a path through calls.
    graph: Graph,
    diagnostics: Vec<Diagnostic>,
    /// Counts, indexed by severity.
    reported: [usize; 3],
    has_given_up: bool,
}

impl Analysis<'_> {
    fn run(&mut self, scope: Scope) {
        let program = self.program;
        self.scope = scope;
        self.summaries = SideTable::filled(program.functions.len(), Summary::default());
        for entry in program.entry_points.iter() {
            self.summaries[entry.function].entry = Some(entry);
        }
        let mut scratch = Scratch::default();
        for &function in &program.callees_first {
            let first = self.requirements.next_id();
            if self.survey(function) {
                self.find_callee_effects(function, &mut scratch);
                self.walk(function, &mut scratch, true);
            }
            if self.has_given_up {
                return;
            }
            if first != self.requirements.next_id() {
                self.summaries[function].demands = self.solve(self.requirements.since(first));
            }
        }
    }

    /// Refuses the module, since the walk through `function` went over the limit and was cut short.
    #[cold]
    fn give_up(&mut self, function: FunctionId) {
        if !std::mem::replace(&mut self.has_given_up, true) {
            let limit = limits::uniformity_steps(self.program.nodes.len());
            let message = format!("uniformity analysis exceeds its limit of {limit} steps in this function");
            let error = Diagnostic::error(codes::SIZE_LIMIT, self.program.functions[function].name.span, message);
            self.diagnostics.push(error.help("assign fewer variables under deep nesting or through pointers"));
        }
    }

    /// Finds the effects of everything that `function` calls, directly or not, callees first.
    fn find_callee_effects(&mut self, function: FunctionId, scratch: &mut Scratch) {
        let mut callers = Vec::new();
        let (mut current, mut calls) = (function, self.summaries[function].callees.range());
        loop {
            if let Some(callee) = calls.next().map(|call| self.callees[Id::new(call)]) {
                let summary = &self.summaries[callee];
                if summary.effects.is_none() {
                    callers.push((current, calls));
                    (current, calls) = (callee, summary.callees.range());
                }
            } else if let Some(caller) = callers.pop() {
                self.walk(current, scratch, false);
                (current, calls) = caller;
            } else {
                return;
            }
        }
    }

    /// Builds a function's graph and records its effects, and its requirements too if they are wanted.
    fn walk(&mut self, function: FunctionId, scratch: &mut Scratch, wants_requirements: bool) {
        Walk::run(self, scratch, function, wants_requirements);
        let first = self.effects.next_id();
        for &(param, vertex) in &scratch.outputs {
            self.graph.forget_visits();
            let source = self.graph.search(vertex).unwrap_or(Vertex::UNIFORM);
            let inputs = self.inputs.add_all(self.graph.found_params().map(|(index, _)| index));
            self.effects.add(Effect { param, source, inputs });
        }
        self.summaries[function].effects = Some(self.effects.since(first));
    }

    /// Reports a function's requirements that fail, and passes on to its callers those that depend on them.
    fn solve(&mut self, requirements: List<Requirement>) -> List<Demand> {
        let first = self.demands.next_id();
        let (mut failed_call, mut failures) = (None, Vec::new());
        self.graph.forget_visits();
        for severity in [Severity::Error, Severity::Warning, Severity::Info] {
            for id in requirements.ids() {
                let requirement = self.requirements[id];
                if requirement.severity != severity || failed_call == Some(requirement.call) {
                    continue;
                }
                if self.reported[severity as usize] == MAX_DIAGNOSTICS {
                    break;
                }
                // A second call of one function, failing for the same reason, would repeat the first one's report.
                let reason = requirement.cause.map(|cause| (cause, requirement.vertex));
                if reason.is_some_and(|reason| failures.contains(&reason)) {
                    failed_call = Some(requirement.call);
                    continue;
                }
                if let Some(varying) = self.graph.search(requirement.vertex) {
                    failed_call = Some(requirement.call);
                    failures.extend(reason);
                    self.reported[severity as usize] += 1;
                    self.diagnostics.push(self.report(requirement, varying));
                    continue;
                }
                if self.demands.next_id() == first {
                    self.demands.add(Demand { param: None, vertex: Vertex::UNIFORM, requirement: id });
                }
                for (index, vertex) in self.graph.found_params() {
                    self.demands.add(Demand { param: Some(index), vertex, requirement: id });
                }
            }
        }
        self.demands.since(first)
    }
}
