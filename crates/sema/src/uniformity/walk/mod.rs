//! One pass over a function's nodes that builds its graph. This file has the rules for values, memory and calls.

mod control;

use rustc_hash::FxHashMap;
use shc_base::arena::List;
use shc_types::Op;
use smallvec::SmallVec;

use self::control::Frame;
use super::graph::{Step, Vertex};
use super::rules::{self, Memory, Scope};
use super::variables::{Arrivals, Variable, Variables};
use super::{Analysis, Requirement};
use crate::builtins::{self, Outcome, UniformArguments};
use crate::limits;
use crate::program::{FunctionId, NodeId, NodeKind, Operand};

/// Space that is reused from one function to the next.
#[derive(Default)]
pub(super) struct Scratch {
    /// What the function leaves in its result and behind each pointer parameter.
    pub outputs: Vec<(Option<u32>, Vertex)>,
    /// The vertex of each node's value. That of a pointer is its address, not its contents.
    values: Vec<Vertex>,
    variables: Variables,
    /// Where the `let`s that name pointers to variables lead.
    aliases: FxHashMap<NodeId, Place>,
    frames: Vec<Frame>,
    /// For each open loop, the variables that it assigns and their contents at its top.
    carried: Vec<(Variable, Vertex)>,
}

/// What a pointer in the function address space points to.
#[derive(Clone, Copy)]
struct Place {
    variable: Variable,
    is_whole: bool,
}

pub(super) struct Walk<'w, 'a> {
    analysis: &'w mut Analysis<'a>,
    scratch: &'w mut Scratch,
    function: FunctionId,
    /// The index of the body's first node.
    base: usize,
    wants_requirements: bool,
    flow: Vertex,
    is_reachable: bool,
    result: Vertex,
    breaks: Arrivals,
    continues: Arrivals,
    /// Left empty unless there are pointer parameters to read at the end.
    returns: Arrivals,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn run(
        analysis: &'w mut Analysis<'a>,
        scratch: &'w mut Scratch,
        function: FunctionId,
        wants_requirements: bool,
    ) {
        let body = analysis.summaries[function].body;
        analysis.graph.reserve(body.len() / 2);
        scratch.outputs.clear();
        scratch.values.resize(scratch.values.len().max(body.len()), Vertex::UNIFORM);
        scratch.variables.start_function(body.len());
        let mut walk = Self {
            analysis,
            scratch,
            function,
            base: body.range().start,
            wants_requirements,
            flow: Vertex::UNIFORM,
            is_reachable: true,
            result: Vertex::UNIFORM,
            breaks: Arrivals::default(),
            continues: Arrivals::default(),
            returns: Arrivals::default(),
        };
        walk.nodes(body.range().end);
        walk.finish();
    }

    fn nodes(&mut self, end: usize) {
        let nodes = &self.analysis.program.nodes.as_slice()[..end];
        let mut next = self.base;
        while let Some(node) = nodes.get(next) {
            let id = NodeId::new(next);
            next += 1;
            let value = match node.kind {
                NodeKind::Param { index, .. } => self.param(id, index),
                NodeKind::Global(_) | NodeKind::Override(_) => Vertex::UNIFORM,
                NodeKind::Var { init, .. } => {
                    let value = init.map_or(Vertex::UNIFORM, |init| self.operand(init));
                    let contents = self.analysis.graph.mark(Step::Write(id), value, self.flow);
                    self.scratch.variables.declare(self.slot(id), contents);
                    Vertex::UNIFORM
                }
                NodeKind::Let { value, .. } => {
                    let value = self.operand(value);
                    self.analysis.graph.mark(Step::Write(id), value, Vertex::UNIFORM)
                }
                NodeKind::Load { pointer } => self.load(id, pointer),
                NodeKind::Store { pointer, value } => {
                    self.write(Step::Write(id), pointer, self.operand(value));
                    continue;
                }
                NodeKind::Member { base, .. } | NodeKind::Swizzle { base, .. } => self.value(base),
                NodeKind::Index { base, index } => self.join(self.operand(base), self.operand(index)),
                NodeKind::Op { op, args } => self.builtin(id, op, args),
                // Only the nodes from here on can take more than a few steps.
                _ if self.is_over_limit() => return self.analysis.give_up(self.function),
                NodeKind::Call { function, args } => self.call(id, function, args),
                NodeKind::EndShortCircuit { start, right } => self.end_short_circuit(start, right),
                _ => {
                    next = self.control(id);
                    continue;
                }
            };
            self.scratch.values[id.index() - self.base] = value;
        }
    }

    #[inline]
    fn is_over_limit(&self) -> bool {
        // A vertex takes memory as well as time.
        const STEPS_PER_VERTEX: u64 = 16;
        let steps = STEPS_PER_VERTEX * self.analysis.graph.vertex_count() as u64 + self.scratch.variables.revisited;
        steps > limits::uniformity_steps(self.analysis.program.nodes.len())
    }

    fn finish(&mut self) {
        let Scratch { outputs, variables, .. } = self.scratch;
        if self.analysis.summaries[self.function].entry.is_some() {
            return;
        }
        if self.is_reachable {
            variables.arrive(&mut self.returns);
        }
        let params = self.analysis.program.functions[self.function].params.len();
        variables.merge(&mut self.analysis.graph, self.returns, params as Variable);
        for (param, contents) in outputs.iter_mut() {
            *contents = param.map_or(*contents, |param| variables.get(param));
        }
        outputs.push((None, self.result));
    }

    #[inline]
    fn slot(&self, node: NodeId) -> Variable {
        (node.index() - self.base) as Variable
    }

    #[inline]
    fn value(&self, node: NodeId) -> Vertex {
        self.scratch.values[node.index() - self.base]
    }

    #[inline]
    fn operand(&self, operand: Operand) -> Vertex {
        operand.as_node().map_or(Vertex::UNIFORM, |node| self.value(node))
    }

    #[inline]
    fn join(&mut self, a: Vertex, b: Vertex) -> Vertex {
        self.analysis.graph.join(a, b)
    }

    #[inline]
    fn memory(&self, pointer: NodeId) -> Option<Memory> {
        rules::memory(self.analysis.store, self.analysis.program.nodes[pointer].ty)
    }

    fn param(&mut self, id: NodeId, index: u32) -> Vertex {
        if let Some(entry) = self.analysis.summaries[self.function].entry {
            let varies = self.analysis.varying_input(entry, index).is_some();
            return if varies { self.analysis.graph.source(id) } else { Vertex::UNIFORM };
        }
        let input = self.analysis.graph.add(Step::Param(index, id), Vertex::UNIFORM, Vertex::UNIFORM);
        if self.memory(id) != Some(Memory::Local) {
            return input;
        }
        // This acts as a variable. Nothing can tell its address from its contents, so callers supply both as one.
        self.scratch.variables.declare(index, input);
        self.scratch.outputs.push((Some(index), input));
        Vertex::UNIFORM
    }

    /// Absent unless `pointer` is a pointer in the function address space.
    #[inline]
    fn place(&mut self, pointer: NodeId) -> Option<Place> {
        match self.analysis.program.nodes[pointer].kind {
            NodeKind::Var { .. } => Some(Place { variable: self.slot(pointer), is_whole: true }),
            _ if self.memory(pointer) == Some(Memory::Local) => self.trace(pointer),
            _ => None,
        }
    }

    fn trace(&mut self, mut pointer: NodeId) -> Option<Place> {
        // The `let`s on the way, each with the number of accesses that were passed before it.
        let (mut lets, mut accesses) = (SmallVec::<[_; 4]>::new(), 0);
        let root = loop {
            match self.analysis.program.nodes[pointer].kind {
                NodeKind::Member { base, .. } => (pointer, accesses) = (base, accesses + 1),
                NodeKind::Index { base, .. } => (pointer, accesses) = (base.as_node()?, accesses + 1),
                NodeKind::Let { value, .. } => match self.scratch.aliases.get(&pointer) {
                    Some(&known) => break known,
                    None => {
                        lets.push((pointer, accesses));
                        pointer = value.as_node()?;
                    }
                },
                _ => break Place { variable: self.slot(pointer), is_whole: true },
            }
        };
        let after = |passed: u32| Place { is_whole: root.is_whole && passed == accesses, ..root };
        for (alias, passed) in lets {
            self.scratch.aliases.insert(alias, after(passed));
        }
        Some(after(0))
    }

    #[inline]
    fn load(&mut self, id: NodeId, pointer: NodeId) -> Vertex {
        if let NodeKind::Var { .. } = self.analysis.program.nodes[pointer].kind {
            return self.scratch.variables.get(self.slot(pointer));
        }
        match self.memory(pointer) {
            Some(Memory::Local) => self.with_contents(pointer),
            Some(Memory::Mutable) => self.analysis.graph.source(id),
            _ => self.value(pointer),
        }
    }

    /// A value, along with what it points to if that is a variable of this function.
    fn with_contents(&mut self, node: NodeId) -> Vertex {
        let contents = self.place(node).map_or(Vertex::UNIFORM, |place| self.scratch.variables.get(place.variable));
        self.join(contents, self.value(node))
    }

    #[inline]
    fn write(&mut self, step: Step, pointer: NodeId, value: Vertex) {
        let Some(Place { variable, is_whole }) = self.place(pointer) else { return };
        let value = if is_whole { value } else { self.join(value, self.value(pointer)) };
        let written = self.analysis.graph.mark(step, value, self.flow);
        let contents = if is_whole { written } else { self.join(self.scratch.variables.get(variable), written) };
        self.scratch.variables.set(variable, contents);
    }

    #[inline]
    fn builtin(&mut self, call: NodeId, op: Op, args: List<Operand>) -> Vertex {
        let program = self.analysis.program;
        let args = &program.operands[args];
        let class = builtins::class(op);
        if self.wants_requirements
            && let Some(severity) = self.analysis.severity(op, program.nodes[call].span)
        {
            let flow = Requirement { vertex: self.flow, severity, call, argument: None, cause: None };
            self.analysis.requirements.add(flow);
            let positions = match class.uniform_arguments {
                UniformArguments::None => 0..0,
                UniformArguments::One(position, _) => u32::from(position)..u32::from(position) + 1,
                UniformArguments::All => 0..args.len() as u32,
            };
            for position in positions {
                let vertex = self.operand(args[position as usize]);
                self.analysis.requirements.add(Requirement { vertex, argument: Some(position), ..flow });
            }
        }
        let is_read_write =
            |texture: NodeId| rules::is_read_write_texture(self.analysis.store, program.nodes[texture].ty);
        match class.outcome {
            Outcome::Uniform => Vertex::UNIFORM,
            Outcome::Varying => self.analysis.graph.source(call),
            Outcome::ArgumentsInSubgroup if self.analysis.scope != Scope::Subgroup => self.analysis.graph.source(call),
            Outcome::Texel if args[0].as_node().is_some_and(is_read_write) => self.analysis.graph.source(call),
            Outcome::Arguments | Outcome::ArgumentsInSubgroup | Outcome::Texel => {
                args.iter().fold(Vertex::UNIFORM, |joined, &arg| self.join(joined, self.operand(arg)))
            }
        }
    }

    fn call(&mut self, call: NodeId, callee: FunctionId, args: List<Operand>) -> Vertex {
        let args = &self.analysis.program.operands[args];
        let summary = self.analysis.summaries[callee];
        let inputs: SmallVec<[Vertex; 8]> =
            args.iter().map(|arg| arg.as_node().map_or(Vertex::UNIFORM, |node| self.with_contents(node))).collect();
        for cause in summary.demands.ids().filter(|_| self.wants_requirements) {
            let demand = self.analysis.demands[cause];
            let vertex = demand.param.map_or(self.flow, |param| inputs[param as usize]);
            let severity = self.analysis.requirements[demand.requirement].severity;
            self.analysis.requirements.add(Requirement {
                vertex,
                severity,
                call,
                argument: demand.param,
                cause: Some(cause),
            });
        }
        let mut result = Vertex::UNIFORM;
        for effect in summary.effects.unwrap_or_default().ids() {
            let Analysis { effects, inputs: lists, graph, .. } = self.analysis;
            let effect = effects[effect];
            let value =
                lists[effect.inputs].iter().fold(effect.source, |value, &i| graph.join(value, inputs[i as usize]));
            match effect.param.and_then(|param| args[param as usize].as_node()) {
                Some(pointer) => self.write(Step::Output(call), pointer, value),
                None => result = graph.mark(Step::Result(call), value, Vertex::UNIFORM),
            }
        }
        result
    }
}
