//! Overrides that stay symbolic, as specialization constants.
//!
//! A size must be a constant in SPIR-V, where only integer and boolean operations can make one. An override whose
//! initializer needs more is computed once, when the shader starts.

use rustc_hash::FxHashMap;
use shc_base::Diagnostic;
use shc_base::arena::SideTable;
use shc_ir::alu::Alu;
use shc_ir::{FunctionId, Kind, Source, Spec, SpecKind, Value};
use shc_sema::OverrideState;
use shc_sema::program::{Early, NodeKind, Operand, OverrideId};
use shc_types::{Access, Count, Op, Scalar, SizeId, TypeId};

use crate::calls::Task;
use crate::values::Values;
use crate::{Lowering, Slot, codes, math};

#[derive(Debug, Default)]
pub(super) struct Overrides {
    /// A constant, a specialization constant or a private variable for each of the program's overrides.
    pub(super) values: Vec<Option<Value>>,
    derived: FxHashMap<(Alu, TypeId, [Value; 3]), Value>,
    /// The function that computes what specialization constants cannot.
    initializer: Option<FunctionId>,
}

impl Lowering<'_> {
    pub(super) fn declare_overrides(&mut self) {
        self.module.sizes.resize(self.program.sizes.len(), None);
        let is_symbolic = |init: &Early| self.pipeline.constant(init.value).is_none();
        let mut computes = false;
        let is_extent = self.extent_overrides();
        for (override_id, &state) in self.program.overrides.ids().zip(&self.pipeline.overrides) {
            let source = &self.program.overrides[override_id];
            let value = match (state, source.init.filter(is_symbolic)) {
                (OverrideState::Unused, _) => None,
                (OverrideState::Known(value), _) => Some(value.into()),
                (OverrideState::Symbolic { spec_id: id, default }, None) => {
                    // SPIRV-Cross reads an extent only from a plain constant, which must be a u32.
                    let is_retyped = is_extent[override_id] && source.ty == TypeId::I32;
                    let (ty, default) = match self.known(default.into()).filter(|_| is_retyped) {
                        Some(bits) => (TypeId::U32, self.b.store.u32(bits)),
                        None => (source.ty, default),
                    };
                    let kind = SpecKind::Input { name: self.name(source.name.symbol), id, default };
                    let input = Value::spec(self.b.specs.add(Spec { ty, kind }));
                    Some(if is_retyped { self.spec_convert(input, Scalar::I32) } else { input })
                }
                (_, Some(init)) => self.as_spec(init).or_else(|| {
                    computes = true;
                    let name = self.program.names.text(source.name.symbol);
                    Some(Value::global(self.private(name, source.ty, Access::ReadWrite, None)))
                }),
            };
            self.overrides.values.push(value);
        }
        let mut initializers = self.pipeline.globals.iter().filter_map(|&id| self.program.globals[id].init);
        if computes || initializers.any(|init| is_symbolic(&init)) {
            self.overrides.initializer = Some(self.enqueue(Task::Initialize, TypeId::VOID));
        }
    }

    /// The overrides that are a workgroup extent as they stand, or through conversions and other overrides' names.
    fn extent_overrides(&self) -> SideTable<OverrideId, bool> {
        let program = self.program;
        let named = |mut operand: Operand| loop {
            match program.nodes[operand.as_node()?].kind {
                NodeKind::Op { op: Op::Convert | Op::Bitcast | Op::Construct, args } => {
                    operand = program.operands[args][0]
                }
                NodeKind::Override(id) => return Some(id),
                _ => return None,
            }
        };
        let mut is_extent = SideTable::filled(program.overrides.len(), false);
        let extents = self.pipeline.entry_points.iter().flat_map(|&id| program.entry_points[id].workgroup_size);
        extents.filter_map(|extent| named(extent?.value)).for_each(|id| is_extent[id] = true);
        for id in program.overrides.ids().rev() {
            if let Some(other) = program.overrides[id].init.filter(|_| is_extent[id]).and_then(|init| named(init.value))
            {
                is_extent[other] = true;
            }
        }
        is_extent
    }

    pub(super) fn override_value(&mut self, id: OverrideId) -> Value {
        let value = self.overrides.values[id.index()].expect("the pipeline has the overrides that it uses");
        match value.as_global() {
            Some(_) => self.b.push(Kind::Load, self.program.overrides[id].ty, &[value]),
            None => value,
        }
    }

    pub(super) fn call_initializer(&mut self) {
        if let Some(initializer) = self.overrides.initializer {
            self.b.effect(Kind::Call(initializer), &[]);
        }
    }

    /// The body of the initializer.
    pub(super) fn initialize(&mut self) {
        let (program, pipeline) = (self.program, self.pipeline);
        let overrides = program.overrides.iter().zip(&self.overrides.values);
        let overrides = overrides.filter_map(|(source, value)| Some((value.as_ref()?.as_global()?, source.init?)));
        let privates = pipeline.globals.iter().filter_map(|&id| {
            let init = program.globals[id].init.filter(|init| pipeline.constant(init.value).is_none())?;
            Some((self.globals[id.index()]?, init))
        });
        for (global, init) in overrides.chain(privates).collect::<Vec<_>>() {
            self.nodes(init.nodes);
            if self.is_over_budget() {
                return;
            }
            let value = self.value(init.value);
            self.b.effect(Kind::Store, &[Value::global(global), value]);
        }
    }

    /// A size as a u32 constant or specialization constant.
    pub(super) fn size(&mut self, size: Early) -> Result<Value, Diagnostic> {
        let value = self.as_spec(size).ok_or_else(|| {
            let message = "Vulkan cannot compute this size from specialization constants";
            Diagnostic::error(codes::SPECIALIZATION, size.span, message)
                .note("a size may use operators, conversions, `abs`, `clamp`, `max`, `min` and `select` on integer and boolean scalars")
                .help("give values to the overrides that it uses")
        })?;
        Ok(self.spec_convert(value, Scalar::U32))
    }

    /// How many units of `unit` it takes to cover `count`.
    pub(super) fn count_of(&mut self, count: Count, unit: u32) -> Result<Count, Diagnostic> {
        let id = match count {
            Count::Fixed(count) => return Ok(Count::Fixed(count.div_ceil(unit))),
            Count::Runtime => return Ok(count),
            Count::Override(id) => id.0 as usize,
        };
        let size = self.module.sizes[id].map_or_else(|| self.size(self.program.sizes[id].expression), Ok)?;
        self.module.sizes[id] = Some(size);
        if let Some(known) = self.known(size) {
            return Ok(Count::Fixed(known.div_ceil(unit)));
        } else if unit == 1 {
            return Ok(count);
        }
        let (spare, unit) = (self.u32(unit - 1), self.u32(unit));
        let padded = self.derive(Alu::IAdd, TypeId::U32, &[size, spare]);
        let units = self.derive(Alu::UDiv, TypeId::U32, &[padded, unit]);
        self.module.sizes.push(Some(units));
        Ok(Count::Override(SizeId(self.module.sizes.len() as u32 - 1)))
    }

    fn derive(&mut self, op: Alu, ty: TypeId, operands: &[Value]) -> Value {
        let args = [0, 1, 2].map(|position| operands[position.min(operands.len() - 1)]);
        let add = || Value::spec(self.b.specs.add(Spec { ty, kind: SpecKind::Derived { op, args } }));
        *self.overrides.derived.entry((op, ty, args)).or_insert_with(add)
    }

    /// An expression as a constant or a specialization constant, if SPIR-V can say it so.
    fn as_spec(&mut self, expression: Early) -> Option<Value> {
        if let Some(value) = self.pipeline.constant(expression.value) {
            return Some(value.into());
        }
        // For each open `&&` or `||`, whether its right side counts.
        let mut counts = Vec::new();
        for id in expression.nodes.ids() {
            let node = &self.program.nodes[id];
            match node.kind {
                NodeKind::ShortCircuit { continues_if, left, .. } => {
                    counts.push(self.right_counts(counts.last().copied().flatten(), continues_if, left));
                }
                NodeKind::EndShortCircuit { .. } => _ = counts.pop(),
                _ => {}
            }
            let value = match (self.pipeline.constant(Operand::node(id)), node.kind) {
                (Some(value), _) => Some(value.into()),
                (_, NodeKind::Override(id)) => self.overrides.values[id.index()].filter(|v| v.as_global().is_none()),
                (_, NodeKind::Op { op, args }) => {
                    self.spec_operation(op, node.ty, &self.program.operands[args], counts.last().copied().flatten())
                }
                (_, NodeKind::EndShortCircuit { start, right }) => match self.program.nodes[start].kind {
                    NodeKind::ShortCircuit { continues_if, left, .. } => {
                        let op = if continues_if { Op::And } else { Op::Or };
                        self.spec_operation(op, node.ty, &[left, right], None)
                    }
                    _ => None,
                },
                _ => None,
            };
            self.slots[id.index()] = value.map_or(Slot::Unset, Slot::Value);
        }
        self.spec_operand(expression.value)
    }

    /// Whether WGSL evaluates the right of an operator, which itself is evaluated only if `outer` holds.
    fn right_counts(&mut self, outer: Option<Value>, continues_if: bool, left: Operand) -> Option<Value> {
        let left = self.spec_operand(left)?;
        let inner = if continues_if { left } else { self.derive(Alu::LogicalNot, TypeId::BOOL, &[left]) };
        Some(outer.map_or(inner, |outer| self.derive(Alu::LogicalAnd, TypeId::BOOL, &[outer, inner])))
    }

    fn spec_operand(&self, operand: Operand) -> Option<Value> {
        if let Slot::Value(value) = self.slot(operand) { Some(value) } else { None }
    }

    /// Division by zero and overlong shifts are pipeline-creation errors here, so nothing guards against them. But
    /// SPIR-V computes even what WGSL skips, so a divisor is 1 unless the operation `counts`.
    fn spec_operation(&mut self, op: Op, ty: TypeId, operands: &[Operand], counts: Option<Value>) -> Option<Value> {
        let mut args: Values = operands.iter().map(|&operand| self.spec_operand(operand)).collect::<Option<_>>()?;
        let integral = |ty: TypeId| ty.component().filter(|scalar| ty.is_scalar() && !scalar.is_float());
        let (result, scalar) = (integral(ty)?, integral(self.type_of(*args.first()?))?);
        args.iter().try_for_each(|&arg| integral(self.type_of(arg)).map(drop))?;
        if let (Op::Div | Op::Rem, Some(counts)) = (op, counts) {
            let one = self.b.store.scalar(scalar, 1).into();
            args[1] = self.derive(Alu::Select, ty, &[counts, args[1], one]);
        }
        let is_signed = scalar.is_signed_int();
        let choose = |this: &mut Self, [left, right, if_less, otherwise]: [Value; 4]| {
            let less = if is_signed { Alu::SLessThan } else { Alu::ULessThan };
            let less = this.derive(less, TypeId::BOOL, &[left, right]);
            this.derive(Alu::Select, ty, &[less, if_less, otherwise])
        };
        Some(match (op, args.as_slice()) {
            (Op::Convert | Op::Bitcast | Op::Construct | Op::All | Op::Any, &[x]) => self.spec_convert(x, result),
            (Op::Select, &[if_false, if_true, condition]) => {
                self.derive(Alu::Select, ty, &[condition, if_true, if_false])
            }
            (Op::Min, &[x, y]) => choose(self, [x, y, x, y]),
            (Op::Max, &[x, y]) => choose(self, [x, y, y, x]),
            (Op::Clamp, &[x, low, high]) => {
                let raised = choose(self, [x, low, low, x]);
                choose(self, [raised, high, raised, high])
            }
            (Op::Abs, &[x]) => {
                let (zero, negated) = (self.zero(ty), self.derive(Alu::SNegate, ty, &[x]));
                choose(self, [x, zero, negated, x])
            }
            (Op::Rem, &[x, y]) if is_signed => {
                let quotient = self.derive(Alu::SDiv, ty, &[x, y]);
                let product = self.derive(Alu::IMul, ty, &[quotient, y]);
                self.derive(Alu::ISub, ty, &[x, product])
            }
            (Op::Rem, _) => self.derive(Alu::UMod, ty, &args),
            (Op::Div, _) => self.derive(if is_signed { Alu::SDiv } else { Alu::UDiv }, ty, &args),
            (Op::Shl, _) => self.derive(Alu::ShiftLeftLogical, ty, &args),
            (Op::Shr, _) if is_signed => self.derive(Alu::ShiftRightArithmetic, ty, &args),
            (Op::Shr, _) => self.derive(Alu::ShiftRightLogical, ty, &args),
            _ if math::is_operator(op) => self.derive(math::alu_for(op, scalar)?, ty, &args),
            _ => return None,
        })
    }

    fn spec_convert(&mut self, value: Value, to: Scalar) -> Value {
        let (from, ty) = (self.type_of(value), TypeId::scalar(to));
        if from == ty {
            return value;
        } else if let Some(bits) = self.known(value).filter(|_| to != Scalar::Bool) {
            return self.b.store.scalar(to, bits.into()).into();
        }
        if let Source::Spec(id) = value.source()
            && let SpecKind::Derived { op: Alu::IAdd, args: [original, added, _] } = self.b.specs[id].kind
            && (self.type_of(original), self.known(added)) == (ty, Some(0))
        {
            return original;
        }
        let zero = self.zero(if from == TypeId::BOOL { ty } else { from });
        match (from, to) {
            (TypeId::BOOL, _) => {
                let one = self.b.store.scalar(to, 1).into();
                self.derive(Alu::Select, ty, &[value, one, zero])
            }
            (_, Scalar::Bool) => self.derive(Alu::INotEqual, ty, &[value, zero]),
            // Shaders have no constant Bitcast, but an addition may change the signedness.
            _ => self.derive(Alu::IAdd, ty, &[value, zero]),
        }
    }
}
