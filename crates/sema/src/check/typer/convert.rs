//! Automatic conversions, loads, and the demands that a place makes of an expression.

use shc_base::{Diagnostic, Span};
use shc_consteval::{EvalError, ValueId};
use shc_frontend::ast::ExprId;
use shc_types::{Op, Scalar, Type, TypeId};

use super::Typer;
use crate::check::hints::mismatch;
use crate::check::report::{Checked, Reported};
use crate::check::type_rules::{concrete_type, converts, is_passable};
use crate::check::typed::Typed;
use crate::codes;
use crate::program::{Early, NodeKind, Phase};

impl Typer<'_> {
    /// Applies the load rule.
    #[inline(always)]
    pub fn load(&mut self, typed: Typed) -> Checked<Typed> {
        if typed.reference.is_none() {
            return Ok(typed);
        }
        if let Some(components) = typed.swizzled() {
            return Ok(self.load_swizzle(typed, components));
        }
        if !is_passable(&self.store, typed.ty) {
            return Err(self.cannot_load(typed));
        }
        Ok(self.emit(NodeKind::Load { pointer: typed.node() }, typed.ty, Phase::Runtime, typed.span))
    }

    #[cold]
    fn cannot_load(&mut self, typed: Typed) -> Reported {
        let error = Diagnostic::error(
            codes::INVALID_ACCESS,
            typed.span,
            format!("{} cannot be read as a whole", self.spell(typed.ty)),
        );
        self.report.add(match self.store.ty(typed.ty) {
            Type::Atomic(_) => {
                error.help("read it with `atomicLoad(&..)`; the other atomic builtins take a pointer too")
            }
            _ => error.help("use one of its parts, or take a pointer to it with `&`"),
        })
    }

    /// Converts a value to `target`, if WGSL does so without being asked.
    #[inline]
    pub fn convert(&mut self, value: Typed, target: TypeId) -> Checked<Typed> {
        if value.ty == target { Ok(value) } else { self.materialize(value, target) }
    }

    fn materialize(&mut self, value: Typed, target: TypeId) -> Checked<Typed> {
        match value.operand.as_constant() {
            Some(constant) if converts(&self.store, value.ty, target) => match self.store.materialize(constant, target)
            {
                Err(error) if !self.unevaluated => self.round_into_range(value, target, &error),
                outcome => self.evaluated(outcome, target, value.span),
            },
            _ => Err(self.report.add(mismatch(&self.store, value, target))),
        }
    }

    /// The constant that an evaluation gave. Where the expression is only type-checked, any value of the type serves.
    #[inline]
    pub fn evaluated(&mut self, outcome: Result<ValueId, EvalError>, ty: TypeId, span: Span) -> Checked<Typed> {
        match outcome {
            Ok(value) => Ok(Typed::constant(value, ty, span)),
            Err(_) if self.unevaluated => Ok(Typed::constant(self.store.zero(ty), ty, span)),
            Err(error) => bail!(self, EVALUATION, span, "{error}"),
        }
    }

    #[inline]
    pub fn concretize(&mut self, value: Typed) -> Checked<Typed> {
        self.concretize_or(value, &[Scalar::U32, Scalar::F32])
    }

    /// `fallbacks` are what wgpu's dialect tries for integers that do not fit an i32.
    #[inline]
    pub fn concretize_or(&mut self, value: Typed, fallbacks: &[Scalar]) -> Checked<Typed> {
        let Some(constant) = value.operand.as_constant() else { return Ok(value) };
        let target = concrete_type(&mut self.store, value.ty);
        if target == value.ty {
            return Ok(value);
        }
        match self.store.materialize(constant, target) {
            Ok(constant) => Ok(Typed::constant(constant, target, value.span)),
            Err(_) => self.concretize_large(value, target, fallbacks),
        }
    }

    pub fn condition(&mut self, id: ExprId) -> Checked<Typed> {
        let value = self.value(id)?;
        self.convert(value, TypeId::BOOL)
    }

    /// Checks an expression that must be an i32 or u32.
    pub fn integer(&mut self, id: ExprId) -> Checked<Typed> {
        let value = self.value(id)?;
        self.require_integer(value)?;
        self.concretize_or(value, &[Scalar::U32])
    }

    /// Checks an index, which may be an integer of any width, and gives it as an i32 or u32.
    pub fn index_value(&mut self, id: ExprId) -> Checked<Typed> {
        let value = self.value(id)?;
        match self.store.ty(value.ty) {
            Type::Scalar(scalar) if scalar.is_int() && scalar.concrete().bits() != 32 => {
                self.resize_index(value, scalar)
            }
            _ => self.require_integer(value).and_then(|()| self.concretize_or(value, &[Scalar::U32])),
        }
    }

    /// Brings an index, or a vector of them, to 32 bits. One that is out of range stays so.
    #[cold]
    pub fn resize_index(&mut self, index: Typed, scalar: Scalar) -> Checked<Typed> {
        let (span, narrow) = (index.span, if scalar.is_signed_int() { Scalar::I32 } else { Scalar::U32 });
        let mut index = index;
        if scalar.bits() > 32 {
            let [low, high] = if scalar.is_signed_int() { [-1, i32::MAX.into()] } else { [0, i64::from(u32::MAX)] }
                .map(|bound| {
                    let bound = self.store.scalar(scalar, bound as u64);
                    let bound = match index.ty.lanes() {
                        Some(lanes @ 2..) => self.store.composite(index.ty, &[bound; 4][..lanes.into()]),
                        _ => bound,
                    };
                    Typed::constant(bound, index.ty, span)
                });
            index = self.operate(Op::Clamp, &[index, low, high], index.ty, span)?;
        }
        self.operate(Op::Convert, &[index], index.ty.with_component(narrow), span)
    }

    #[inline]
    pub fn require_integer(&mut self, value: Typed) -> Checked<()> {
        if !matches!(value.ty, TypeId::U32 | TypeId::I32 | TypeId::ABSTRACT_INT) {
            bail!(self, TYPE_MISMATCH, value.span, "expected `i32` or `u32`, but found {}", self.spell(value.ty));
        }
        Ok(())
    }

    /// `what` names the place, for the message.
    #[inline]
    pub fn require_const(&mut self, value: Typed, what: &str) -> Checked<ValueId> {
        value.operand.as_constant().ok_or_else(|| self.too_late(value, what, "a const-expression"))
    }

    /// Checks an override-expression, and gathers its nodes so that it can be evaluated alone.
    pub fn early(&mut self, what: &str, check: impl FnOnce(&mut Self) -> Checked<Typed>) -> Checked<Early> {
        let first = self.program.nodes.next_id();
        let value = check(self)?;
        if value.phase == Phase::Runtime {
            return Err(self.too_late(value, what, "a const-expression or an override-expression"));
        }
        Ok(Early { nodes: self.program.nodes.since(first), value: value.operand, span: value.span })
    }

    #[cold]
    fn too_late(&mut self, value: Typed, what: &str, needed: &str) -> Reported {
        let note = match value.phase {
            Phase::Override => "it depends on an `override`, which gets its value when the pipeline is created",
            _ => "it depends on a variable, a `let`, a parameter or a call that only has a value at run time",
        };
        self.report
            .add(Diagnostic::error(codes::NOT_CONSTANT, value.span, format!("{what} must be {needed}")).note(note))
    }
}
