//! Questions that few modules raise, each remembering its answers so that asking often stays linear.

use rustc_hash::FxHashMap;
use shc_base::{Sort, Span};
use shc_consteval::{Store, Value, ValueId};
use shc_frontend::ast::{Ast, ExprKind};

use crate::program::{NodeId, NodeKind, Program};

/// How many scalars each constant has, where a composite of equal parts counts one of them.
#[derive(Default)]
pub struct ScalarCounts(FxHashMap<ValueId, u64>);

impl ScalarCounts {
    pub fn of(&mut self, store: &Store, value: ValueId) -> u64 {
        match (store.value(value), self.0.get(&value)) {
            (Value::Scalar(_), _) => 1,
            (Value::Splat(part), _) => self.of(store, part),
            (Value::Composite(_), Some(&known)) => known,
            (Value::Composite(parts), None) => {
                let count = parts.iter().map(|&part| self.of(store, part)).sum();
                self.0.insert(value, count);
                count
            }
        }
    }
}

/// What made each value, past any `let`s that only name it.
#[derive(Default)]
pub struct Origins(FxHashMap<NodeId, NodeId>);

impl Origins {
    pub fn of(&mut self, program: &Program, mut node: NodeId) -> NodeKind {
        let mut passed = Vec::new();
        while let NodeKind::Let { value, .. } = program.nodes[node].kind
            && let Some(named) = value.as_node()
        {
            passed.push(node);
            node = self.0.get(&node).copied().unwrap_or(named);
        }
        self.0.extend(passed.into_iter().map(|name| (name, node)));
        program.nodes[node].kind
    }
}

/// Where the parser dropped text that it could not read. What seems to be missing there may only be unreadable.
#[derive(Default)]
pub struct Holes(Option<Vec<u32>>);

impl Holes {
    #[cold]
    pub fn any_in(&mut self, ast: &Ast, span: Span) -> bool {
        let starts = self.0.get_or_insert_with(|| {
            let holes = ast.exprs.iter().filter(|expression| matches!(expression.kind, ExprKind::Error));
            let mut starts = Vec::from_iter(holes.map(|hole| hole.span.start));
            starts.order();
            starts
        });
        starts.get(starts.partition_point(|&start| start < span.start)).is_some_and(|&start| start <= span.end)
    }
}
