//! The dependency graph. An edge from one vertex to another means that the first is uniform only if the second is.

use shc_base::arena::{Key, SideTable};

use crate::program::NodeId;

/// A value, a variable's contents or a point of control flow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Vertex(u32);

impl Vertex {
    /// Depends on nothing, and has no record.
    pub const UNIFORM: Self = Self(0);
    const VARYING: u32 = 1;

    /// Whether it is already known to lead to a source of non-uniformity. Only loops leave that open.
    #[inline]
    pub fn is_varying(self) -> bool {
        self.0 & Self::VARYING != 0
    }
}

impl Key for Vertex {
    #[inline]
    fn index(self) -> usize {
        (self.0 >> 1) as usize - 1
    }
}

/// What a vertex stands for, in terms of the node that a report points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// Only combines its edges.
    Join,
    /// A parameter of a function that can be called.
    Param(u32, NodeId),
    /// An entry point's parameter, a load or a builtin call that may differ between invocations.
    Source(NodeId),
    /// A declaration or an assignment.
    Write(NodeId),
    /// The control flow under a condition.
    Branch(NodeId),
    /// The control flow after some invocations have left by `break`, `continue` or `return`.
    Exit(NodeId),
    /// What a call to a user's function returns.
    Result(NodeId),
    /// What a call to a user's function leaves behind a pointer argument.
    Output(NodeId),
}

#[derive(Clone, Copy)]
struct Record {
    edges: [Vertex; 2],
    step: Step,
    /// The round of searches that last came here, and the vertex that it came from.
    round: u32,
    from: Vertex,
}

#[derive(Default)]
pub(super) struct Graph {
    records: SideTable<Vertex, Record>,
    round: u32,
    /// What the last search visited.
    queue: Vec<Vertex>,
}

impl Graph {
    pub fn reserve(&mut self, vertices: usize) {
        self.records.reserve(vertices);
    }

    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.records.len()
    }

    #[inline]
    pub fn add(&mut self, step: Step, a: Vertex, b: Vertex) -> Vertex {
        self.records.push(Record { edges: [a, b], step, round: 0, from: Vertex::UNIFORM });
        Vertex(((self.records.len() as u32) << 1) | ((a.0 | b.0) & Vertex::VARYING))
    }

    #[inline]
    pub fn source(&mut self, node: NodeId) -> Vertex {
        Vertex(self.add(Step::Source(node), Vertex::UNIFORM, Vertex::UNIFORM).0 | Vertex::VARYING)
    }

    /// A vertex that is uniform when both are. It is a new one only if neither will do.
    #[inline]
    pub fn join(&mut self, a: Vertex, b: Vertex) -> Vertex {
        if b == Vertex::UNIFORM || a.is_varying() || a == b {
            a
        } else if a == Vertex::UNIFORM || b.is_varying() {
            b
        } else {
            self.add(Step::Join, a, b)
        }
    }

    /// As [`Graph::join`], where `a` often depends on `b` already, as at the end of a chain of `else if`s.
    pub fn merge(&mut self, a: Vertex, b: Vertex) -> Vertex {
        if a != Vertex::UNIFORM && self.records[a].edges.contains(&b) { a } else { self.join(a, b) }
    }

    /// As [`Graph::join`], leaving a step for a report to show.
    #[inline]
    pub fn mark(&mut self, step: Step, a: Vertex, b: Vertex) -> Vertex {
        if a.0 | b.0 == 0 { Vertex::UNIFORM } else { self.add(step, a, b) }
    }

    /// Stands for `entry` at the top of a loop, until [`Graph::close_cycle`] adds what comes round again.
    pub fn open_cycle(&mut self, entry: Vertex) -> Vertex {
        if entry.is_varying() { entry } else { self.add(Step::Join, entry, Vertex::UNIFORM) }
    }

    pub fn close_cycle(&mut self, top: Vertex, bottom: Vertex) {
        if !top.is_varying() {
            self.records[top].edges[1] = bottom;
        }
    }

    /// Lets later searches visit every vertex again.
    pub fn forget_visits(&mut self) {
        self.round += 1;
    }

    /// Looks for non-uniformity behind `start`, and gives a varying copy of `start` if there is some. Otherwise
    /// [`Graph::found_params`] tells what it depends on, and later searches skip the vertices that were visited.
    pub fn search(&mut self, start: Vertex) -> Option<Vertex> {
        self.queue.clear();
        if start.is_varying() {
            return Some(start);
        }
        self.visit(start, Vertex::UNIFORM);
        let mut next = 0;
        while let Some(&vertex) = self.queue.get(next) {
            next += 1;
            for edge in self.records[vertex].edges {
                if edge.is_varying() {
                    for visited in self.queue.drain(..) {
                        self.records[visited].round = 0;
                    }
                    let steps: Vec<_> = self.path_to_start(vertex).collect();
                    return Some(
                        steps.into_iter().fold(edge, |varying, step| self.add(step, varying, Vertex::UNIFORM)),
                    );
                }
                self.visit(edge, vertex);
            }
        }
        None
    }

    #[inline]
    fn visit(&mut self, vertex: Vertex, from: Vertex) {
        if vertex != Vertex::UNIFORM && self.records[vertex].round != self.round {
            let record = &mut self.records[vertex];
            (record.round, record.from) = (self.round, from);
            self.queue.push(vertex);
        }
    }

    /// The positions and vertices of the parameters that the last search was the first to reach.
    pub fn found_params(&self) -> impl Iterator<Item = (u32, Vertex)> {
        self.queue.iter().filter_map(|&vertex| match self.records[vertex].step {
            Step::Param(index, _) => Some((index, vertex)),
            _ => None,
        })
    }

    /// The steps from `vertex` back to the start of the search that last visited it.
    pub fn path_to_start(&self, vertex: Vertex) -> impl Iterator<Item = Step> {
        self.follow(vertex, |record| record.from)
    }

    /// The steps from a varying vertex to its source.
    pub fn path_to_source(&self, vertex: Vertex) -> impl Iterator<Item = Step> {
        self.follow(vertex, |record| record.edges.into_iter().find(|edge| edge.is_varying()).unwrap_or_default())
    }

    fn follow(&self, first: Vertex, next: fn(&Record) -> Vertex) -> impl Iterator<Item = Step> {
        let record = |vertex: Vertex| (vertex != Vertex::UNIFORM).then(|| &self.records[vertex]);
        std::iter::successors(record(first), move |&last| record(next(last))).map(|record| record.step)
    }
}
