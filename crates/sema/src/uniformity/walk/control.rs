//! The rules for statements and operators that steer control flow.

use super::Walk;
use crate::program::{Behavior, Node, NodeId, NodeKind, Operand};
use crate::uniformity::graph::{Step, Vertex};
use crate::uniformity::variables::{Arrivals, State, Variable};

/// An `if`, `switch`, loop or short-circuiting operator that has not ended yet.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The variables declared outside the statement are below this.
    limit: Variable,
    behavior: Behavior,
    state: State,
    outer_flow: Vertex,
    /// The control flow at the start of each arm or iteration.
    inner_flow: Vertex,
    /// The state at the start of the current arm.
    arm: Option<State>,
    /// The control flow at the end of the arms so far.
    ends: Vertex,
    /// Where the arms of an `if` meet.
    after: Arrivals,
    outer_breaks: Arrivals,
    outer_continues: Arrivals,
    /// Where a loop's entries in `carried` start.
    first_carried: usize,
}

impl Walk<'_, '_> {
    /// Takes a node without a value, and gives the index of the next one to take.
    pub(super) fn control(&mut self, id: NodeId) -> usize {
        match self.analysis.program.nodes[id].kind {
            NodeKind::ShortCircuit { left, .. } => self.start_if(id, left, Behavior::NEXT),
            NodeKind::If { condition, behavior } => self.start_if(id, condition, behavior),
            NodeKind::Switch { selector, behavior } => self.start_switch(id, selector, behavior),
            NodeKind::Else => self.next_arm(false),
            NodeKind::Case { .. } => self.next_arm(true),
            NodeKind::EndIf => self.end_if(),
            NodeKind::EndSwitch => self.end_switch(),
            NodeKind::Loop { behavior, .. } => self.start_loop(id, behavior),
            NodeKind::BreakUnless { condition } => self.break_if(id, condition),
            NodeKind::Continuing => return self.continuing(id),
            NodeKind::EndLoop { break_if } => self.end_loop(id, break_if),
            NodeKind::Break => {
                self.scratch.variables.arrive(&mut self.breaks);
                self.leave(id);
            }
            NodeKind::Continue => {
                self.scratch.variables.arrive(&mut self.continues);
                self.leave(id);
            }
            NodeKind::Return { value } => self.return_from(id, value),
            NodeKind::Unreachable { until } => return until.index(),
            // A discarded invocation runs on as a helper.
            _ => {}
        }
        id.index() + 1
    }

    fn branch(&mut self, id: NodeId, condition: Operand) {
        let condition = self.operand(condition);
        if condition != Vertex::UNIFORM {
            let branch = self.analysis.graph.add(Step::Branch(id), condition, Vertex::UNIFORM);
            self.flow = self.join(branch, self.flow);
        }
    }

    pub(super) fn end_short_circuit(&mut self, start: NodeId, right: Operand) -> Vertex {
        self.end_if();
        let NodeKind::ShortCircuit { left, .. } = self.analysis.program.nodes[start].kind else { return self.flow };
        self.join(self.operand(left), self.operand(right))
    }

    fn leave(&mut self, id: NodeId) {
        self.flow = self.analysis.graph.mark(Step::Exit(id), self.flow, Vertex::UNIFORM);
        self.is_reachable = false;
    }

    fn return_from(&mut self, id: NodeId, value: Option<Operand>) {
        if let Some(value) = value {
            let value = self.join(self.operand(value), self.flow);
            self.result = self.join(self.result, value);
        }
        if !self.scratch.outputs.is_empty() {
            self.scratch.variables.arrive(&mut self.returns);
        }
        self.leave(id);
    }

    /// `outer_flow` is what control flow was before the statement's condition.
    fn open(&mut self, id: NodeId, behavior: Behavior, outer_flow: Vertex) -> Frame {
        Frame {
            limit: self.slot(id),
            behavior,
            state: self.scratch.variables.state(),
            outer_flow,
            inner_flow: self.flow,
            arm: None,
            ends: Vertex::UNIFORM,
            after: Arrivals::default(),
            outer_breaks: self.breaks,
            outer_continues: self.continues,
            first_carried: self.scratch.carried.len(),
        }
    }

    /// Goes on after a statement, which control leaves by `exits`. Invocations are together again unless some of them
    /// may have left for somewhere else.
    fn close(&mut self, frame: &Frame, exits: Arrivals, flow: Vertex) {
        let variables = &mut self.scratch.variables;
        self.flow = if frame.behavior == Behavior::NEXT { frame.outer_flow } else { flow };
        self.is_reachable = variables.merge(&mut self.analysis.graph, exits, frame.limit);
        variables.compact(frame.state, frame.limit, [self.breaks, self.continues, self.returns]);
    }

    fn start_if(&mut self, id: NodeId, condition: Operand, behavior: Behavior) {
        let outer_flow = self.flow;
        self.branch(id, condition);
        let mut frame = self.open(id, behavior, outer_flow);
        frame.arm = Some(frame.state);
        // Stands for the empty `else`, unless a real one follows.
        self.scratch.variables.arrive(&mut frame.after);
        self.scratch.frames.push(frame);
    }

    fn start_switch(&mut self, id: NodeId, selector: Operand, behavior: Behavior) {
        let outer_flow = self.flow;
        self.branch(id, selector);
        let frame = self.open(id, behavior, outer_flow);
        self.scratch.frames.push(frame);
        self.breaks = Arrivals::default();
    }

    /// Ends the current arm, if there is one, and starts the next from the same state.
    fn next_arm(&mut self, is_case: bool) {
        let (variables, Some(frame)) = (&mut self.scratch.variables, self.scratch.frames.last_mut()) else { return };
        if let Some(start) = frame.arm {
            frame.after = Arrivals::default();
            if self.is_reachable {
                variables.arrive(if is_case { &mut self.breaks } else { &mut frame.after });
            }
            frame.ends = self.analysis.graph.join(frame.ends, self.flow);
            variables.restore(start, frame.limit);
        }
        frame.arm = Some(variables.state());
        (self.flow, self.is_reachable) = (frame.inner_flow, true);
    }

    fn end_if(&mut self) {
        let Some(mut frame) = self.scratch.frames.pop() else { return };
        if self.is_reachable {
            self.scratch.variables.arrive(&mut frame.after);
        }
        let flow = self.join(frame.ends, self.flow);
        self.close(&frame, frame.after, flow);
    }

    fn end_switch(&mut self) {
        let Some(frame) = self.scratch.frames.pop() else { return };
        let mut exits = std::mem::replace(&mut self.breaks, frame.outer_breaks);
        if self.is_reachable {
            self.scratch.variables.arrive(&mut exits);
        }
        let flow = self.join(frame.ends, self.flow);
        self.close(&frame, exits, flow);
    }

    fn start_loop(&mut self, id: NodeId, behavior: Behavior) {
        let outer_flow = self.flow;
        self.flow = self.analysis.graph.open_cycle(outer_flow);
        let frame = self.open(id, behavior, outer_flow);
        self.scratch.frames.push(frame);
        (self.breaks, self.continues) = (Arrivals::default(), Arrivals::default());
        self.scratch.variables.start_sweep();
        let program = self.analysis.program;
        for node in &program.nodes.as_slice()[id.index() + 1..self.end_of_loop(id)] {
            match node.kind {
                NodeKind::Store { pointer, .. } => self.carry(pointer, frame.limit),
                NodeKind::Call { args, .. } => {
                    program.operands[args]
                        .iter()
                        .filter_map(|arg| arg.as_node())
                        .for_each(|arg| self.carry(arg, frame.limit));
                }
                _ => {}
            }
        }
    }

    /// The index of the `EndLoop` of the innermost loop that is open after `id`.
    fn end_of_loop(&self, id: NodeId) -> usize {
        let mut depth = 1;
        let is_end = |node: &Node| {
            match node.kind {
                NodeKind::Loop { .. } => depth += 1,
                NodeKind::EndLoop { .. } => depth -= 1,
                _ => {}
            }
            depth == 0
        };
        id.index() + 1 + self.analysis.program.nodes.as_slice()[id.index() + 1..].iter().position(is_end).unwrap_or(0)
    }

    /// Lets a variable that a loop may assign depend on its contents at the end of an iteration.
    fn carry(&mut self, pointer: NodeId, limit: Variable) {
        let Some(variable) = self.place(pointer).map(|place| place.variable) else { return };
        let variables = &mut self.scratch.variables;
        if variable < limit && variables.is_new(variable) {
            let top = self.analysis.graph.open_cycle(variables.get(variable));
            variables.set(variable, top);
            self.scratch.carried.push((variable, top));
        }
    }

    fn break_if(&mut self, id: NodeId, condition: Operand) {
        self.branch(id, condition);
        self.scratch.variables.arrive(&mut self.breaks);
    }

    fn continuing(&mut self, id: NodeId) -> usize {
        let mut arrivals = std::mem::take(&mut self.continues);
        if self.is_reachable {
            self.scratch.variables.arrive(&mut arrivals);
        }
        // The body's own variables are still in scope.
        let limit = self.slot(id);
        self.is_reachable = self.scratch.variables.merge(&mut self.analysis.graph, arrivals, limit);
        if self.is_reachable { id.index() + 1 } else { self.end_of_loop(id) }
    }

    fn end_loop(&mut self, id: NodeId, break_if: Option<Operand>) {
        let Some(frame) = self.scratch.frames.pop() else { return };
        if self.is_reachable {
            if let Some(condition) = break_if {
                self.break_if(id, condition);
            }
            self.analysis.graph.close_cycle(frame.inner_flow, self.flow);
            for &(variable, top) in &self.scratch.carried[frame.first_carried..] {
                self.analysis.graph.close_cycle(top, self.scratch.variables.get(variable));
            }
        }
        self.scratch.carried.truncate(frame.first_carried);
        let exits = std::mem::replace(&mut self.breaks, frame.outer_breaks);
        self.continues = frame.outer_continues;
        self.close(&frame, exits, self.flow);
    }
}
