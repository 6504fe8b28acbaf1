//! Automatic conversions, loads, and the demands that a place makes of an expression.

use shc_base::{Diagnostic, Span};
use shc_consteval::{EvalError, ValueId};
use shc_frontend::ast::ExprId;
use shc_types::{Access, Count, Scalar, Traits, Type, TypeId};

use super::{Checked, Checker, Reported, Typed};
use crate::codes;
use crate::program::{Early, NodeId, NodeKind, Phase};

impl Typed {
    /// The node of a reference, a pointer or anything else that is not a constant.
    #[inline]
    pub(super) fn node(self) -> NodeId {
        self.operand.as_node().expect("only a const-expression has no node")
    }
}

impl Checker<'_> {
    /// Applies the load rule.
    #[inline(always)]
    pub(super) fn load(&mut self, typed: Typed) -> Checked<Typed> {
        if typed.reference.is_none() {
            return Ok(typed);
        }
        if let Some(components) = typed.swizzled() {
            return Ok(self.load_swizzle(typed, components));
        }
        if !self.is_passable(typed.ty) {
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
        self.report(match self.store.ty(typed.ty) {
            Type::Atomic(_) => {
                error.help("read it with `atomicLoad(&..)`; the other atomic builtins take a pointer too")
            }
            _ => error.help("use one of its parts, or take a pointer to it with `&`"),
        })
    }

    /// Converts a value to `target`, if WGSL does so without being asked.
    #[inline]
    pub(super) fn convert(&mut self, value: Typed, target: TypeId) -> Checked<Typed> {
        if value.ty == target { Ok(value) } else { self.materialize(value, target) }
    }

    fn materialize(&mut self, value: Typed, target: TypeId) -> Checked<Typed> {
        match value.operand.as_constant() {
            Some(constant) if self.converts(value.ty, target) => {
                let converted = self.store.materialize(constant, target);
                self.evaluated(converted, target, value.span)
            }
            _ => Err(self.mismatch(value, target)),
        }
    }

    #[cold]
    pub(super) fn mismatch(&mut self, value: Typed, target: TypeId) -> Reported {
        let message = format!("expected {}, but found {}", self.spell(target), self.spell(value.ty));
        let error = Diagnostic::error(codes::TYPE_MISMATCH, value.span, message);
        let same_shape =
            target.component().zip(value.ty.component()).is_some_and(|(to, _)| value.ty.with_component(to) == target);
        let name = self.store.display(target).to_string();
        self.report(match (self.store.ty(value.ty), self.store.ty(target)) {
            _ if same_shape && target == TypeId::BOOL => {
                error.help("WGSL does not treat a number as true or false; compare it")
            }
            _ if same_shape || value.ty.is_scalar() && target.is_vector() => {
                error.help(format!("convert it with `{name}(..)`"))
            }
            (Type::Vector { scalar: Scalar::Bool, .. }, Type::Scalar(Scalar::Bool)) => {
                error.help("reduce it with `all(..)` or `any(..)`")
            }
            (_, Type::Pointer { pointee, .. }) if pointee == value.ty => error.help("take its address with `&`"),
            (Type::Pointer { pointee, .. }, _) if pointee == target => error.help("read through the pointer with `*`"),
            _ if self.override_size(value.ty).zip(self.override_size(target)).is_some_and(|(a, b)| a != b) => {
                error.help("types sized by overrides are the same only if both sizes are the bare name of one override")
            }
            _ => error,
        })
    }

    /// The constant that an evaluation gave. Where the expression is only type-checked, any value of the type serves.
    #[inline]
    pub(super) fn evaluated(&mut self, outcome: Result<ValueId, EvalError>, ty: TypeId, span: Span) -> Checked<Typed> {
        match outcome {
            Ok(value) => Ok(Typed::constant(value, ty, span)),
            Err(_) if self.unevaluated => Ok(Typed::constant(self.store.zero(ty), ty, span)),
            Err(error) => bail!(self, EVALUATION, span, "{error}"),
        }
    }

    #[inline]
    pub(super) fn converts(&self, from: TypeId, to: TypeId) -> bool {
        match (from.component(), to.component()) {
            (Some(source), Some(target)) => from.with_component(target) == to && source.converts_to(target),
            _ => self.aggregate_converts(from, to),
        }
    }

    fn aggregate_converts(&self, from: TypeId, to: TypeId) -> bool {
        match (self.store.ty(from), self.store.ty(to)) {
            _ if from == to => true,
            (Type::Array { element: a, count: m }, Type::Array { element: b, count: n }) => {
                m == n && self.converts(a, b)
            }
            (Type::Struct(a), Type::Struct(b)) => {
                let [kind_a, kind_b] = [a, b].map(|id| self.store.structure(id).result);
                kind_a.is_some()
                    && kind_a == kind_b
                    && self.converts(self.store.members(a)[0].ty, self.store.members(b)[0].ty)
            }
            _ => false,
        }
    }

    /// A pointer to a `buffer` may be passed where a smaller or unsized one is wanted.
    pub(super) fn narrows_buffer(&self, from: TypeId, to: TypeId) -> bool {
        let buffer = |ty| -> Option<(_, Access, Count)> {
            let Type::Pointer { space, access, pointee } = self.store.ty(ty) else { return None };
            if let Type::Buffer(size) = self.store.ty(pointee) { Some((space, access, size)) } else { None }
        };
        buffer(from).zip(buffer(to)).is_some_and(|(from, to)| {
            let shrinks = matches!((from.2, to.2), (Count::Fixed(had), Count::Fixed(wanted)) if wanted < had);
            (from.0, from.1) == (to.0, to.1) && (shrinks || to.2 == Count::Runtime)
        })
    }

    /// The type that all of `values` convert to. If there is none, converting to this one fails at the odd value.
    pub(super) fn common_type(&self, first: TypeId, values: &[Typed]) -> TypeId {
        values.iter().fold(first, |common, value| if self.converts(common, value.ty) { value.ty } else { common })
    }

    pub(super) fn concrete_type(&mut self, ty: TypeId) -> TypeId {
        match (ty.component(), self.store.ty(ty)) {
            (Some(scalar), _) => ty.with_component(scalar.concrete()),
            _ if !self.store.is(ty, Traits::ABSTRACT) => ty,
            (_, Type::Array { element, count }) => {
                let element = self.concrete_type(element);
                self.store.intern(Type::Array { element, count })
            }
            (_, Type::Struct(id)) => {
                let of = self.concrete_type(self.store.members(id)[0].ty);
                self.store.structure(id).result.map_or(ty, |kind| self.store.result_struct(kind, of))
            }
            _ => ty,
        }
    }

    #[inline]
    pub(super) fn concretize(&mut self, value: Typed) -> Checked<Typed> {
        if value.phase != Phase::Const {
            return Ok(value);
        }
        let target = self.concrete_type(value.ty);
        self.convert(value, target).inspect_err(|_| self.suggest_unsigned(value))
    }

    /// Adds advice to the error just reported, if the number that did not fit an i32 fits a u32.
    #[cold]
    fn suggest_unsigned(&mut self, value: Typed) {
        let number = value.operand.as_constant().and_then(|value| self.store.integer(value));
        if number.is_some_and(|number| u32::try_from(number).is_ok()) {
            self.amend(|error| {
                error.help("an integer is an `i32` unless something says otherwise; add the suffix `u`")
            });
        }
    }

    pub(super) fn condition(&mut self, id: ExprId) -> Checked<Typed> {
        let value = self.value(id)?;
        self.convert(value, TypeId::BOOL)
    }

    /// Checks an expression that must be an i32 or u32.
    pub(super) fn integer(&mut self, id: ExprId) -> Checked<Typed> {
        let value = self.value(id)?;
        self.require_integer(value)?;
        self.concretize(value)
    }

    #[inline]
    pub(super) fn require_integer(&mut self, value: Typed) -> Checked<()> {
        if !matches!(value.ty, TypeId::U32 | TypeId::I32 | TypeId::ABSTRACT_INT) {
            bail!(self, TYPE_MISMATCH, value.span, "expected `i32` or `u32`, but found {}", self.spell(value.ty));
        }
        Ok(())
    }

    /// `what` names the place, for the message.
    #[inline]
    pub(super) fn require_const(&mut self, value: Typed, what: &str) -> Checked<ValueId> {
        value.operand.as_constant().ok_or_else(|| self.too_late(value, what, "a const-expression"))
    }

    /// Checks an override-expression, and gathers its nodes so that it can be evaluated alone.
    pub(super) fn early(&mut self, what: &str, check: impl FnOnce(&mut Self) -> Checked<Typed>) -> Checked<Early> {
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
        self.report(Diagnostic::error(codes::NOT_CONSTANT, value.span, format!("{what} must be {needed}")).note(note))
    }
}
