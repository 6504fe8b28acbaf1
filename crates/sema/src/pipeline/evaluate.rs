//! Evaluates override-expressions, and repeats the checks on known arguments now that more of them are known.

use shc_base::arena::{List, SideTable};
use shc_base::{Diagnostic, Dialect, MAX_DIAGNOSTICS};
use shc_consteval::{Store, ValueId, eval};
use shc_types::{Op, SizeId};
use smallvec::SmallVec;

use super::{OverrideState, Pipeline};
use crate::codes;
use crate::known_arguments::{
    self, Call, check_call, check_index, check_size, check_subgroup_size, check_workgroup_size,
};
use crate::program::{Early, Node, NodeKind, Operand, Phase, Program};

type Outcome<T> = Result<T, Box<Diagnostic>>;

pub(super) struct Evaluator<'a> {
    pub program: &'a Program,
    pub store: &'a mut Store,
    pub pipeline: &'a mut Pipeline,
    pub errors: Vec<Diagnostic>,
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Program, store: &'a mut Store, pipeline: &'a mut Pipeline) -> Self {
        if !program.overrides.is_empty() {
            pipeline.values = SideTable::filled(program.nodes.len(), None);
        }
        Self { program, store, pipeline, errors: Vec::new() }
    }

    pub fn report(&mut self, error: Diagnostic) {
        // A size in a function's body is evaluated both alone and with the body.
        if self.errors.len() < MAX_DIAGNOSTICS && !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }

    fn check<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|error| self.report(*error)).ok()
    }

    /// Evaluates the `needed` sizes, then the pipeline's variables and functions.
    pub fn shader(&mut self, needed: &SideTable<SizeId, bool>) {
        let program = self.program;
        for (size, _) in program.sizes.values().iter().zip(needed.values()).filter(|(_, is_needed)| **is_needed) {
            if let Some(value) = self.early(&size.expression) {
                self.check(check_size(self.store, value, size.granule, size.expression.span));
            }
        }
        for index in 0..self.pipeline.globals.len() {
            if let Some(init) = &program.globals[self.pipeline.globals[index]].init {
                self.early(init);
            }
        }
        for index in 0..self.pipeline.functions.len() {
            self.nodes(program.functions[self.pipeline.functions[index]].body);
        }
    }

    pub fn entry_points(&mut self) {
        for index in 0..self.pipeline.entry_points.len() {
            let entry = &self.program.entry_points[self.pipeline.entry_points[index]];
            let mut size = |early: Option<Early>, check: fn(&Store, ValueId, _) -> Outcome<()>| {
                let (span, value) = (early?.span, self.early(&early?)?);
                self.check(check(self.store, value, span))?;
                Some((self.store.integer(value)?, span))
            };
            let extents = entry.workgroup_size.map(|dimension| size(dimension, check_workgroup_size));
            let subgroup_size = size(entry.subgroup_size, check_subgroup_size);
            if let (Some((width, span)), Some((subgroup, _))) = (extents[0], subgroup_size)
                && width % subgroup != 0
            {
                let message =
                    format!("the workgroup's width, {width}, must be a multiple of the subgroup size, {subgroup}");
                self.report(Diagnostic::error(codes::OUT_OF_RANGE, span, message));
            }
            // Past this, `local_invocation_index` would wrap, and so does the count in tools that read SPIR-V.
            let invocations = extents.iter().flatten().try_fold(1, |count, &(extent, span)| {
                u32::try_from(extent).ok().and_then(|extent| extent.checked_mul(count)).ok_or(span)
            });
            if let Err(span) = invocations {
                let message = format!("a workgroup may have at most {} invocations", u32::MAX);
                self.report(Diagnostic::error(codes::SIZE_LIMIT, span, message));
            }
        }
    }

    pub fn early(&mut self, expression: &Early) -> Option<ValueId> {
        self.nodes(expression.nodes);
        self.pipeline.constant(expression.value)
    }

    fn nodes(&mut self, nodes: List<Node>) {
        // The end of the right side of a `&&` or `||` that its left side has settled.
        let mut skipped_until = 0;
        for id in nodes.ids() {
            let node = &self.program.nodes[id];
            if let NodeKind::ShortCircuit { continues_if, left, end } = node.kind
                && self.truth(left) == Some(!continues_if)
            {
                skipped_until = skipped_until.max(end.index());
            }
            self.pipeline.values[id] = match self.node(node) {
                Ok(value) => value,
                Err(_) if id.index() < skipped_until => {
                    (node.phase == Phase::Override).then(|| self.store.zero(node.ty))
                }
                Err(error) => self.check(Err(error)),
            };
        }
    }

    fn truth(&self, operand: Operand) -> Option<bool> {
        self.pipeline.constant(operand).map(|value| self.store.integer(value) != Some(0))
    }

    fn size(&self, size: SizeId) -> Option<u32> {
        let value = self.pipeline.constant(self.program.sizes[size].expression.value)?;
        self.store.integer(value)?.try_into().ok().filter(|&size| size > 0)
    }

    /// Checks a node, and gives its value if it is an override-expression whose operands are known.
    fn node(&mut self, node: &Node) -> Outcome<Option<ValueId>> {
        let known = |node| self.pipeline.constant(Operand::node(node));
        Ok(match node.kind {
            NodeKind::Op { op, args } => self.operation(node, op, &self.program.operands[args])?,
            NodeKind::Index { base, index } => self.element(node, base, index)?,
            _ if node.phase == Phase::Runtime => None,
            NodeKind::Override(id) => match self.pipeline.overrides[id] {
                OverrideState::Known(value) => Some(value),
                _ => None,
            },
            NodeKind::Member { base, index } => known(base).map(|composite| self.store.part(composite, index)),
            NodeKind::Swizzle { base, components } => known(base).zip(node.ty.lanes()).map(|(vector, lanes)| {
                let parts = components.map(|component| self.store.part(vector, component.into()));
                self.store.composite(node.ty, &parts[..lanes.into()])
            }),
            NodeKind::EndShortCircuit { start, right } => match self.program.nodes[start].kind {
                NodeKind::ShortCircuit { continues_if, left, .. } => self
                    .truth(left)
                    .and_then(|truth| self.pipeline.constant(if truth == continues_if { right } else { left })),
                _ => None,
            },
            _ => None,
        })
    }

    fn element(&mut self, node: &Node, base: Operand, index: Operand) -> Outcome<Option<ValueId>> {
        let Some(index) = self.pipeline.constant(index) else { return Ok(None) };
        let indexed = self.program.type_of(self.store, base);
        check_index(self.store, self.store.pointee(indexed).unwrap_or(indexed), index, node.span, &|size| {
            self.size(size)
        })?;
        let position = self.store.integer(index).unwrap_or(0) as u32;
        Ok(self.pipeline.constant(base).map(|composite| self.store.part(composite, position)))
    }

    fn operation(&mut self, node: &Node, op: Op, args: &[Operand]) -> Outcome<Option<ValueId>> {
        let known = || args.iter().map(|&arg| self.pipeline.constant(arg));
        if node.phase == Phase::Override
            && let Some(values) = known().collect::<Option<SmallVec<[_; 16]>>>()
        {
            let value = eval(self.store, op, node.ty, &values);
            return value
                .map(Some)
                .map_err(|error| Box::new(Diagnostic::error(codes::EVALUATION, node.span, error.to_string())));
        }
        if known_arguments::has_check(op)
            && !(self.program.dialect == Dialect::Wgpu && known_arguments::wgpu_skips_recheck(op))
        {
            let call = Call {
                op,
                first: self.program.type_of(self.store, args[0]),
                third: args.get(2).map(|&arg| self.program.type_of(self.store, arg)),
                args: &known().collect::<SmallVec<[_; 4]>>(),
                result: node.ty,
                span: node.span,
            };
            check_call(self.store, &call, &|size| self.size(size))?;
        }
        Ok(None)
    }
}
