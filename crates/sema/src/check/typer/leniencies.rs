//! What WGSL forbids and wgpu's dialect lets through with a warning.

use shc_base::{Diagnostic, Dialect, Remedy, Span};
use shc_consteval::EvalError;
use shc_types::{Access, AddressSpace, Op, Traits, TypeId};

use super::Typer;
use crate::check::report::Checked;
use crate::check::type_rules::check_store_type;
use crate::check::typed::Typed;
use crate::codes;
use crate::program::{NodeKind, Phase, Rule};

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

    /// wgpu does not reinterpret bits early, so a `bitcast` or an `unpack2x16float` that gives an infinity or a NaN is left for run time.
    #[cold]
    pub fn reinterpret_later(
        &mut self,
        op: Op,
        arg: Typed,
        target: TypeId,
        error: &EvalError,
        span: Span,
    ) -> Checked<Typed> {
        let help = "WGSL assumes that floats are finite; to have these bits anyway, put them in a `let`  first";
        let diagnostic = |code| Diagnostic::error(code, span, error.to_string());
        if !self.tolerate(Rule::ConstInfinity, |_| diagnostic(codes::CONST_INFINITY).help(help)) {
            return Err(self
                .report
                .add(diagnostic(codes::EVALUATION).remedy(Remedy::RewriteOrUseWgpuDialect { help: help.into() })));
        }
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
