//! Ray queries. SPIR-V leaves most calls undefined unless the query is in the right state, and wgpu drops them or gives
//! zeros. So each query has variables beside it that track its state:
//!
//! | | `initialized` | `active` | `has_candidate` |
//! |---|---|---|---|
//! | declared | no | no | no |
//! | after `rayQueryInitialize` | yes | yes | no |
//! | `rayQueryProceed` gave true | yes | yes | yes |
//! | it gave false | yes | no | no |
//!
//! They are arranged so that the optimiser can remove them from the usual `while rayQueryProceed(&query) { .. }`.

use rustc_hash::FxHashMap;
use shc_base::arena::List;
use shc_ir::alu::Alu;
use shc_ir::{HitProperty, Kind, Ray, Value};
use shc_sema::program::{Node, NodeId, NodeKind, Operand, Program};
use shc_types::{Op, RayStruct, TypeId};

use super::FunctionLowering;
use super::nodes::Outcome;
use super::place::PlaceId;
use crate::code::ray::{AABB, Hit, RayDesc, TRIANGLE};
use crate::recipe::{QueryBuiltin, Which};

#[derive(Clone, Copy)]
pub(super) struct Query {
    pub variable: Value,
    initialized: PlaceId,
    active: PlaceId,
    has_candidate: PlaceId,
    /// The `RayDesc` that it was initialized with, and whether that was valid.
    pub ray: PlaceId,
    pub is_valid: PlaceId,
}

/// The queries of one function.
#[derive(Default)]
pub(super) struct Queries {
    by_variable: FxHashMap<Value, Query>,
    /// What `active` was before the loop whose condition is lowered next.
    active_before_loop: Option<Value>,
}

impl FunctionLowering<'_, '_, '_> {
    pub(super) fn declare_query(&mut self, variable: Value) {
        let (no, ray_type) = (self.code.bool(false), self.code.store_mut().ray_struct(RayStruct::Desc));
        let [initialized, active, has_candidate, is_valid] = [no; 4].map(|no| self.temporary(TypeId::BOOL, Some(no)));
        let zero = self.code.zero(ray_type);
        let query =
            Query { variable, initialized, active, has_candidate, ray: self.temporary(ray_type, Some(zero)), is_valid };
        self.queries.by_variable.insert(variable, query);
    }

    pub(super) fn query(&mut self, pointer: Operand) -> Query {
        let variable = self.pointer(self.place_of(pointer));
        self.queries.by_variable[&variable]
    }

    /// A loop that ends when its query does goes round again only if the query is still active. So its test can read
    /// that before the loop, where the optimiser knows it.
    #[inline]
    pub(super) fn before_loop(&mut self, start: NodeId) {
        if !self.queries.by_variable.is_empty()
            && let Some(pointer) = proceeding_query(self.program, start)
        {
            let query = self.query(pointer);
            self.queries.active_before_loop = Some(self.load(query.active));
        }
    }

    /// Whether the intersection may be read: a candidate while there is one, and the committed one at the end.
    pub(super) fn is_readable(&mut self, query: Query, which: Which) -> Value {
        match which {
            Which::Candidate => self.load(query.has_candidate),
            Which::Committed => {
                let (initialized, active) = (self.load(query.initialized), self.load(query.active));
                let ended = self.code.alu(Alu::LogicalNot, TypeId::BOOL, &[active]);
                self.code.all(&[initialized, ended])
            }
        }
    }

    fn is_kind(&mut self, query: Query, which: Which, kind: u32) -> Value {
        let is_readable = self.is_readable(query, which);
        let found = Hit::Query(query.variable, which).kind(self.code, is_readable);
        self.code.compare(Alu::IEqual, found, kind)
    }

    pub(super) fn query_builtin(&mut self, builtin: QueryBuiltin, ty: TypeId, operands: &[Operand]) -> Outcome {
        let (query, args) = (self.query(operands[0]), self.values(&operands[1..]));
        let run = |op| move |this: &mut Self| this.code.effect(Kind::Ray(op), &[query.variable]);
        match builtin {
            QueryBuiltin::Initialize => self.initialize_query(query, args[0], args[1]),
            QueryBuiltin::Generate => self.generate_intersection(query, args[0]),
            QueryBuiltin::Confirm => {
                let is_triangle = self.is_kind(query, Which::Candidate, TRIANGLE);
                self.when(is_triangle, run(Ray::QueryConfirm));
            }
            QueryBuiltin::Terminate => {
                let has_candidate = self.load(query.has_candidate);
                self.when(has_candidate, run(Ray::QueryTerminate));
            }
            QueryBuiltin::Proceed => {
                let active = self.queries.active_before_loop.take().unwrap_or_else(|| self.load(query.active));
                let found = self
                    .code
                    .value_or_zero(active, |code| code.push(Kind::Ray(Ray::QueryProceed), ty, &[query.variable]));
                self.store(query.active, found);
                self.store(query.has_candidate, found);
                return Outcome::Value(found);
            }
            QueryBuiltin::Intersection(which) => {
                let is_readable = self.is_readable(query, which);
                return Outcome::Value(Hit::Query(query.variable, which).intersection(self.code, ty, is_readable));
            }
            QueryBuiltin::VertexPositions(which) => {
                let (is_triangle, hit) = (self.is_kind(query, which, TRIANGLE), Hit::Query(query.variable, which));
                return Outcome::Value(
                    self.code.value_or_zero(is_triangle, |code| hit.get(code, HitProperty::VertexPositions, ty)),
                );
            }
        }
        Outcome::Statement
    }

    /// An invalid ray leaves a query as it was. A new query gets a ray that hits nothing instead, which looks the same
    /// from outside and leaves its state known.
    fn initialize_query(&mut self, query: Query, scene: Value, structure: Value) {
        let ray = RayDesc::new(self.code, structure);
        let (is_valid, initialized) = (ray.is_valid(self.code), self.load(query.initialized));
        let is_new = self.code.alu(Alu::LogicalNot, TypeId::BOOL, &[initialized]);
        let restarts = self.code.alu(Alu::LogicalOr, TypeId::BOOL, &[is_valid, is_new]);
        let (yes, no) = (self.code.bool(true), self.code.bool(false));
        self.when(restarts, |this| {
            let ray = ray.or_harmless(this.code, is_valid);
            let operands = [[query.variable, scene, ray.flags, ray.mask], ray.segment()];
            this.code.effect(Kind::Ray(Ray::QueryInitialize), operands.as_flattened());
            for (place, value) in
                [(query.active, yes), (query.has_candidate, no), (query.ray, structure), (query.is_valid, is_valid)]
            {
                this.store(place, value);
            }
        });
        self.store(query.initialized, yes);
    }

    /// The candidate must be a box, and `t` must lie between the ray's start and the nearest hit so far.
    fn generate_intersection(&mut self, query: Query, t: Value) {
        let is_box = self.is_kind(query, Which::Candidate, AABB);
        self.when(is_box, |this| {
            let (structure, nearest) = (this.load(query.ray), Hit::Query(query.variable, Which::Committed));
            let code = &mut *this.code;
            let (ray, kind) = (RayDesc::new(code, structure), nearest.get(code, HitProperty::Kind, TypeId::U32));
            let has_hit = code.compare(Alu::INotEqual, kind, 0);
            let distance = code.value_or_zero(has_hit, |code| nearest.get(code, HitProperty::T, TypeId::F32));
            let end = code.select(has_hit, distance, ray.tmax);
            let bounds = [[ray.tmin, t], [t, end]].map(|pair| code.alu(Alu::FOrdLessThanEqual, TypeId::BOOL, &pair));
            let is_between = code.all(&bounds);
            this.when(is_between, |this| this.code.effect(Kind::Ray(Ray::QueryGenerate), &[query.variable, t]));
        });
    }
}

/// The query whose `rayQueryProceed` is the condition of the loop at `start`, and is called nowhere else in it.
fn proceeding_query(program: &Program, start: NodeId) -> Option<Operand> {
    let nodes = &program.nodes[List::new(start.index() + 1..program.nodes.len())];
    let proceeds = |node: &Node| match node.kind {
        NodeKind::Op { op: Op::RayQueryProceed, args } => Some(program.operands[args][0]),
        _ => None,
    };
    let pointer = proceeds(nodes.first()?)?;
    let nth = |position| Operand::node(NodeId::new(start.index() + 1 + position));
    let ends_loop = match [1, 2, 3].map(|position| nodes.get(position).map(|node| node.kind)) {
        [Some(NodeKind::BreakUnless { condition }), ..] => condition == nth(0),
        [Some(NodeKind::Op { op: Op::Not, args }), Some(NodeKind::If { condition, .. }), Some(NodeKind::Break)] => {
            program.operands[args] == [nth(0)] && condition == nth(1)
        }
        _ => false,
    };
    let mut depth = 1u32;
    let inside = nodes[1..].iter().take_while(|node| {
        depth += u32::from(matches!(node.kind, NodeKind::Loop { .. }));
        depth -= u32::from(matches!(node.kind, NodeKind::EndLoop { .. }));
        depth > 0
    });
    // A `let` may name the same query, so only another variable is surely another query.
    let is_variable = |operand: Operand| {
        operand.as_node().is_some_and(|node| matches!(program.nodes[node].kind, NodeKind::Var { .. }))
    };
    let is_other = |other| other != pointer && is_variable(other) && is_variable(pointer);
    (ends_loop && inside.filter_map(proceeds).all(is_other)).then_some(pointer)
}
