//! What WGSL forbids and wgpu's dialect lets through with a warning.

use shc_base::{Code, Diagnostic, Dialect, Remedy, Span};
use shc_consteval::{EvalError, ValueId, eval};
use shc_types::{Access, AddressSpace, Op, Scalar, Traits, TypeId};

use super::Typer;
use crate::check::report::Checked;
use crate::check::type_rules::{check_store_type, with_integers};
use crate::check::typed::Typed;
use crate::program::{NodeKind, Operand, Phase, Rule};
use crate::{builtins, codes};

/// How many nodes are followed in search of a `let`'s constant. It bounds both the time and the stack.
const TRACED_NODES: u32 = 64;

impl Typer<'_> {
    /// In wgpu's dialect, warns. In WGSL the caller's own error stands, and this says so by giving false.
    #[cold]
    pub fn tolerate(&mut self, rule: Rule, warning: impl FnOnce(&Self) -> Diagnostic) -> bool {
        let is_wgpu = self.program.dialect == Dialect::Wgpu;
        if is_wgpu {
            let warning = warning(self);
            self.report.leniencies.push((rule, warning));
        }
        is_wgpu
    }

    /// Reports `error` in WGSL. In wgpu's dialect the same message is a warning with this `code`.
    #[cold]
    pub fn excuse(&mut self, rule: Rule, code: Code, error: Diagnostic, help: &str) -> Checked<()> {
        if self.tolerate(rule, |_| Diagnostic { code, ..error.clone() }.help(help)) {
            return Ok(());
        }
        Err(self.report.add(error.remedy(Remedy::RewriteOrUseWgpuDialect { help: help.into() })))
    }

    /// Gives a concrete type to a constant that does not fit `target`, its usual one. wgpu takes the first of
    /// `fallbacks` that holds all its integers.
    #[cold]
    pub fn concretize_large(&mut self, value: Typed, target: TypeId, fallbacks: &[Scalar]) -> Checked<Typed> {
        let is_wgpu = self.program.dialect == Dialect::Wgpu;
        let Some(constant) = value.operand.as_constant().filter(|_| is_wgpu || !self.unevaluated) else {
            return self.convert(value, target);
        };
        let fallback = fallbacks.iter().find_map(|&scalar| {
            let ty = with_integers(&mut self.store, value.ty, scalar)?;
            Some((scalar, Typed::constant(self.store.materialize(constant, ty).ok()?, ty, value.span)))
        });
        let (Some((scalar, converted)), Err(error)) = (fallback, self.store.materialize(constant, target)) else {
            return self.convert(value, target);
        };
        let help = match scalar {
            Scalar::U32 => "an integer is an `i32` unless something says otherwise; add the suffix `u`",
            _ => "an integer is an `i32` unless something says otherwise; for the `f32` that wgpu takes, add `.0`",
        };
        let error = Diagnostic::error(codes::EVALUATION, value.span, error.to_string());
        self.excuse(Rule::LargeInteger, codes::LARGE_INTEGER, error, help).map(|()| converted)
    }

    /// Replaces a run-time value with the constant that `let`s gave it, as wgpu does. Any other is left as it is.
    /// `what` names the place, for the message.
    #[cold]
    pub fn see_through_lets(&mut self, value: Typed, what: &str) -> Checked<Typed> {
        let Some(constant) = self.traced_constant(value.operand, &mut { TRACED_NODES }) else { return Ok(value) };
        let error = Diagnostic::error(codes::NOT_CONSTANT, value.span, format!("{what} must be a const-expression"))
            .note("it depends on a `let`, which in WGSL has a value only at run time");
        self.excuse(Rule::ConstantLet, codes::CONSTANT_LET, error, "write `const` in place of `let`")?;
        Ok(Typed::constant(constant, value.ty, value.span))
    }

    fn traced_constant(&mut self, operand: Operand, budget: &mut u32) -> Option<ValueId> {
        let Some(id) = operand.as_node() else { return operand.as_constant() };
        *budget = budget.checked_sub(1)?;
        let node = self.program.nodes[id];
        match node.kind {
            NodeKind::Let { value, .. } => self.traced_constant(value, budget),
            NodeKind::Member { base, index } => {
                self.traced_constant(Operand::node(base), budget).map(|whole| self.store.part(whole, index))
            }
            NodeKind::Index { base, index } => {
                let (whole, index) = (self.traced_constant(base, budget)?, self.traced_constant(index, budget)?);
                let index = u32::try_from(self.store.integer(index)?).ok()?;
                (index < self.store.part_count(self.store.type_of(whole))?).then(|| self.store.part(whole, index))
            }
            NodeKind::Op { op, args } if builtins::class(op).is_const && args.len() <= TRACED_NODES as usize => {
                let args = args.ids().map(|arg| self.traced_constant(self.program.operands[arg], budget));
                let args = args.collect::<Option<Vec<_>>>()?;
                eval(&mut self.store, op, node.ty, &args).ok()
            }
            _ => None,
        }
    }

    /// Brings the 16-bit and 64-bit integers that address a texel to 32 bits, if the call is then right, and says
    /// whether it did.
    #[cold]
    pub fn resize_coordinates(&mut self, op: Op, args: &mut [Typed]) -> Checked<bool> {
        let address = match op {
            Op::TextureLoad => 1..args.len(),
            Op::TextureStore
            | Op::TextureAtomicAdd
            | Op::TextureAtomicMax
            | Op::TextureAtomicMin
            | Op::TextureAtomicAnd
            | Op::TextureAtomicOr
            | Op::TextureAtomicXor => 1..args.len().saturating_sub(1),
            _ => return Ok(false),
        };
        let is_odd = |scalar: &Scalar| scalar.is_int() && scalar.concrete().bits() != 32;
        let odd = Vec::from_iter(address.filter_map(|at| Some((at, args[at].ty.component().filter(is_odd)?))));
        let mut resized = Vec::from_iter(args.iter().map(|arg| (arg.ty, false)));
        odd.iter().for_each(|&(at, _)| resized[at].0 = args[at].ty.with_component(Scalar::I32));
        if odd.is_empty() || builtins::resolve(&self.store, op, &resized).is_none() {
            return Ok(false);
        }
        for (at, scalar) in odd {
            let message = format!("a texel is addressed with `i32` or `u32`, not `{scalar}`");
            let error = Diagnostic::error(codes::NO_OVERLOAD, args[at].span, message);
            self.excuse(Rule::CoordinateWidth, codes::COORDINATE_WIDTH, error, "convert it to 32 bits")?;
            args[at] = self.resize_index(args[at], scalar)?;
        }
        Ok(true)
    }

    /// Converts a constant that does not fit `target`, if rounding it is all that it takes.
    #[cold]
    pub fn round_into_range(&mut self, value: Typed, target: TypeId, error: &EvalError) -> Checked<Typed> {
        const HELP: &str = "the largest `f32` is written `0x1.fffffep127` or `3.40282347e38f`";
        let rounded =
            value.operand.as_constant().and_then(|constant| self.store.materialize_rounding(constant, target));
        let diagnostic = |code| Diagnostic::error(code, value.span, error.to_string());
        let help = if self.store.is(target, Traits::HAS_16_BITS) { "the largest `f16` is 65504" } else { HELP };
        match rounded {
            Some(rounded)
                if self.tolerate(Rule::FloatRounding, |_| {
                    diagnostic(codes::FLOAT_ROUNDING).note("it is rounded down, as wgpu does").help(help)
                }) =>
            {
                Ok(Typed::constant(rounded, target, value.span))
            }
            Some(_) => Err(self
                .report
                .add(diagnostic(codes::EVALUATION).remedy(Remedy::RewriteOrUseWgpuDialect { help: help.into() }))),
            None => Err(self.report.add(diagnostic(codes::EVALUATION))),
        }
    }

    /// wgpu does not evaluate `bitcast` or the builtins on half floats early, so one that gives an infinity or a NaN is
    /// left for run time.
    #[cold]
    pub fn reinterpret_later(
        &mut self,
        op: Op,
        arg: Typed,
        target: TypeId,
        error: &EvalError,
        span: Span,
    ) -> Checked<Typed> {
        let help = "WGSL assumes that floats are finite; to have these bits anyway, put them in a `let` first";
        let error = Diagnostic::error(codes::EVALUATION, span, error.to_string());
        self.excuse(Rule::ConstInfinity, codes::CONST_INFINITY, error, help)?;
        let args = self.program.operands.add_all([arg.operand]);
        Ok(self.emit(NodeKind::Op { op, args }, target, Phase::Runtime, span))
    }

    /// Checks that a variable in `space`, or what a pointer points to there, may have type `ty`.
    pub fn store_type(&mut self, space: AddressSpace, access: Access, ty: TypeId, span: Span) -> Checked<()> {
        let Err(error) = check_store_type(&self.store, space, access, ty, span) else { return Ok(()) };
        // Only an atomic makes the access mode matter.
        if check_store_type(&self.store, space, Access::ReadWrite, ty, span).is_err() {
            return Err(self.report.add(*error));
        }
        let help = "write `storage, read_write`";
        let warning = |typer: &Self| {
            let message = format!("{} is in read-only storage, where WGSL allows no atomics", typer.spell(ty));
            Diagnostic::error(codes::READ_ONLY_ATOMIC, span, message).help(help)
        };
        if self.tolerate(Rule::ReadOnlyAtomic, warning) {
            return Ok(());
        }
        Err(self.report.add(error.remedy(Remedy::RewriteOrUseWgpuDialect { help: help.into() })))
    }
}
