//! Overrides that stay symbolic, and the sizes that depend on them.
//!
//! One without an initializer of that kind is a specialization constant that the host can set. One with an initializer
//! is derived from others, where SPIR-V can: only by integer and boolean operations. Otherwise it is a private
//! variable, computed once when the shader starts, and no size can depend on it.

use shc_base::Diagnostic;
use shc_base::arena::SideTable;
use shc_consteval::ValueId;
use shc_ir::alu::Alu;
use shc_ir::{SpecKind, Value};
use shc_sema::program::{Early, NodeKind, Operand, OverrideId, Program, Source};
use shc_sema::{OverrideState, Pipeline};
use shc_types::{Access, Count, Op, Scalar, SizeId, Text, TypeId};

use super::{ModuleLowering, Shape, Task};
use crate::code::{Code, Values};
use crate::codes;

impl ModuleLowering<'_> {
    pub(super) fn declare_overrides(&mut self, code: &mut Code<'_>) {
        let (program, pipeline) = (self.program, self.pipeline);
        self.ir.sizes.resize(program.sizes.len(), None);
        let is_symbolic = |init: &Early| pipeline.constant(init.value).is_none();
        let (is_extent, mut computes) = (extent_overrides(program, pipeline), false);
        for (id, &state) in pipeline.overrides.iter() {
            let source = &program.overrides[id];
            let value = match (state, source.init.filter(is_symbolic)) {
                (OverrideState::Unused, _) => None,
                (OverrideState::Known(value), _) => Some(value.into()),
                (OverrideState::Symbolic { spec_id, default }, None) => {
                    let name = self.name(code.store_mut(), source.name.symbol);
                    Some(input(code, name, spec_id, default, is_extent[id]))
                }
                (_, Some(init)) => self.as_spec(code, init).or_else(|| {
                    computes = true;
                    let name = program.names.text(source.name.symbol);
                    Some(Value::global(self.private(code.store_mut(), name, source.ty, Access::ReadWrite, None)))
                }),
            };
            self.overrides.push(value);
        }
        let mut initializers = pipeline.globals.iter().filter_map(|&id| program.globals[id].init);
        if computes || initializers.any(|init| is_symbolic(&init)) {
            self.initializer = Some(self.enqueue(code.store_mut(), Task::Initialize, Shape::new(), TypeId::VOID));
        }
    }

    /// What the initializer must compute, in order: each private variable with its expression.
    pub fn computed_at_start(&self) -> Vec<(Value, Early)> {
        let (program, pipeline) = (self.program, self.pipeline);
        let overrides = self.overrides.iter().filter_map(|(id, value)| {
            Some((value.filter(|value| value.as_global().is_some())?, program.overrides[id].init?))
        });
        let privates = pipeline.globals.iter().filter_map(|&id| {
            let init = program.globals[id].init.filter(|init| pipeline.constant(init.value).is_none())?;
            Some((Value::global(self.globals[id]?), init))
        });
        overrides.chain(privates).collect()
    }

    /// A size as a u32 constant or specialization constant.
    pub(super) fn size(&self, code: &mut Code<'_>, size: Early) -> Result<Value, Diagnostic> {
        let value = self.as_spec(code, size).ok_or_else(|| {
            let message = "Vulkan cannot compute this size from specialization constants";
            Diagnostic::error(codes::SPECIALIZATION, size.span, message)
                .note("a size may use operators, conversions, `abs`, `clamp`, `max`, `min` and `select` on integer and boolean scalars")
                .help("give values to the overrides that it uses")
        })?;
        Ok(code.spec_convert(value, Scalar::U32))
    }

    /// The value of a size that some variable's type has.
    pub fn declared_size(&self, size: SizeId) -> Value {
        self.ir.sizes[size.0 as usize].expect("declaring a variable evaluates its size")
    }

    /// How many units of `unit` it takes to cover `count`.
    pub(super) fn count_of(&mut self, code: &mut Code<'_>, count: Count, unit: u32) -> Result<Count, Diagnostic> {
        let id = match count {
            Count::Fixed(count) => return Ok(Count::Fixed(count.div_ceil(unit))),
            Count::Runtime => return Ok(count),
            Count::Override(id) => id.0 as usize,
        };
        let size = self.ir.sizes[id].map_or_else(|| self.size(code, self.program.sizes.values()[id].expression), Ok)?;
        self.ir.sizes[id] = Some(size);
        if let Some(known) = code.known(size) {
            return Ok(Count::Fixed(known.div_ceil(unit)));
        } else if unit == 1 {
            return Ok(count);
        }
        let (spare, unit) = (code.u32(unit - 1), code.u32(unit));
        let padded = code.derive(Alu::IAdd, TypeId::U32, &[size, spare]);
        self.ir.sizes.push(Some(code.derive(Alu::UDiv, TypeId::U32, &[padded, unit])));
        Ok(Count::Override(SizeId(self.ir.sizes.len() as u32 - 1)))
    }

    /// An expression as a constant or a specialization constant, if SPIR-V can say it so.
    fn as_spec(&self, code: &mut Code<'_>, expression: Early) -> Option<Value> {
        let (program, pipeline) = (self.program, self.pipeline);
        if let Some(value) = pipeline.constant(expression.value) {
            return Some(value.into());
        }
        // The results of the expression's nodes so far.
        let mut results = Vec::with_capacity(expression.nodes.len());
        let result = |results: &[Option<Value>], operand: Operand| match operand.source() {
            Source::Const(value) => Some(value.into()),
            Source::Node(node) => results[node.index() - expression.nodes.range().start],
        };
        // For each open `&&` or `||`, whether WGSL evaluates its right side.
        let mut conditions: Vec<Option<Value>> = Vec::new();
        for id in expression.nodes.ids() {
            let (node, is_evaluated) = (&program.nodes[id], conditions.last().copied().flatten());
            match node.kind {
                NodeKind::ShortCircuit { continues_if, left, .. } => {
                    let left = result(&results, left);
                    conditions.push(left.map(|left| evaluates_right(code, is_evaluated, continues_if, left)));
                }
                NodeKind::EndShortCircuit { .. } => _ = conditions.pop(),
                _ => {}
            }
            let mut operation = |op, operands: &[Operand]| {
                let mut args: Values =
                    operands.iter().map(|&operand| result(&results, operand)).collect::<Option<_>>()?;
                code.spec_operation(op, node.ty, &mut args, is_evaluated)
            };
            let value = match (pipeline.constant(Operand::node(id)), node.kind) {
                (Some(value), _) => Some(value.into()),
                (_, NodeKind::Override(id)) => self.overrides[id].filter(|value| value.as_global().is_none()),
                (_, NodeKind::Op { op, args }) => operation(op, &program.operands[args]),
                (_, NodeKind::EndShortCircuit { start, right }) => match program.nodes[start].kind {
                    NodeKind::ShortCircuit { continues_if: true, left, .. } => operation(Op::And, &[left, right]),
                    NodeKind::ShortCircuit { continues_if: false, left, .. } => operation(Op::Or, &[left, right]),
                    _ => None,
                },
                _ => None,
            };
            results.push(value);
        }
        result(&results, expression.value)
    }
}

/// A specialization constant that the host can set. SPIRV-Cross reads a workgroup extent only from a plain constant,
/// which must be a u32, so an i32 that `is_extent` is declared as one.
fn input(code: &mut Code<'_>, name: Text, id: u32, default: ValueId, is_extent: bool) -> Value {
    let ty = code.store().type_of(default);
    let Some(bits) = code.known(default.into()).filter(|_| is_extent && ty == TypeId::I32) else {
        return code.add_spec(ty, SpecKind::Input { name, id, default });
    };
    let default = code.store_mut().u32(bits);
    let unsigned = code.add_spec(TypeId::U32, SpecKind::Input { name, id, default });
    code.spec_convert(unsigned, Scalar::I32)
}

/// The overrides that are a workgroup extent as they stand, or through conversions and other overrides' names.
fn extent_overrides(program: &Program, pipeline: &Pipeline) -> SideTable<OverrideId, bool> {
    let named = |mut operand: Operand| loop {
        match program.nodes[operand.as_node()?].kind {
            NodeKind::Op { op: Op::Convert | Op::Bitcast | Op::Construct, args } => operand = program.operands[args][0],
            NodeKind::Override(id) => return Some(id),
            _ => return None,
        }
    };
    let mut is_extent = SideTable::filled(program.overrides.len(), false);
    let extents = pipeline.entry_points.iter().flat_map(|&id| program.entry_points[id].workgroup_size);
    extents.filter_map(|extent| named(extent?.value)).for_each(|id| is_extent[id] = true);
    for id in program.overrides.ids().rev() {
        if let Some(other) = program.overrides[id].init.filter(|_| is_extent[id]).and_then(|init| named(init.value)) {
            is_extent[other] = true;
        }
    }
    is_extent
}

/// Whether WGSL evaluates the right of `&&` or `||`, which itself is evaluated only if `outer` holds.
fn evaluates_right(code: &mut Code<'_>, outer: Option<Value>, continues_if: bool, left: Value) -> Value {
    let inner = if continues_if { left } else { code.derive(Alu::LogicalNot, TypeId::BOOL, &[left]) };
    outer.map_or(inner, |outer| code.derive(Alu::LogicalAnd, TypeId::BOOL, &[outer, inner]))
}
