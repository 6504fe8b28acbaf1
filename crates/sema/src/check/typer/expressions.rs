//! Literals, names and operators.

use shc_base::arena::Id;
use shc_base::{Diagnostic, Span, Symbol};
use shc_frontend::ast::{BinaryOp, Expr, ExprId, ExprKind, FloatSuffix, IntSuffix, UnaryOp};
use shc_types::{AddressSpace, Op, Scalar, Type, TypeId};

use super::Typer;
use crate::check::report::{Checked, Reported};
use crate::check::scope::{Entity, Local};
use crate::check::typed::{Part, Reference, Typed};
use crate::codes;
use crate::predeclared::Predeclared;
use crate::program::{NodeKind, Phase, Use};

/// The operation behind an operator. Only `&&` and `||` have none.
#[inline]
pub fn binary_op(op: BinaryOp) -> Option<Op> {
    Some(match op {
        BinaryOp::Add => Op::Add,
        BinaryOp::Sub => Op::Sub,
        BinaryOp::Mul => Op::Mul,
        BinaryOp::Div => Op::Div,
        BinaryOp::Rem => Op::Rem,
        BinaryOp::And => Op::And,
        BinaryOp::Or => Op::Or,
        BinaryOp::Xor => Op::Xor,
        BinaryOp::Shl => Op::Shl,
        BinaryOp::Shr => Op::Shr,
        BinaryOp::Eq => Op::Eq,
        BinaryOp::Ne => Op::Ne,
        BinaryOp::Lt => Op::Lt,
        BinaryOp::Le => Op::Le,
        BinaryOp::Gt => Op::Gt,
        BinaryOp::Ge => Op::Ge,
        BinaryOp::LogicalAnd | BinaryOp::LogicalOr => return None,
    })
}

#[inline]
fn left_operand(expression: &Expr) -> Option<ExprId> {
    match expression.kind {
        ExprKind::Binary { left: inner, .. }
        | ExprKind::Index { base: inner, .. }
        | ExprKind::Member { base: inner, .. } => Some(inner),
        _ => None,
    }
}

impl Typer<'_> {
    /// Checks an expression, and loads it if it is a reference.
    #[inline(always)]
    pub fn value(&mut self, id: ExprId) -> Checked<Typed> {
        let typed = self.expression(id)?;
        self.load(typed)
    }

    pub fn expression(&mut self, id: ExprId) -> Checked<Typed> {
        if self.record.is_some() { self.recorded_expression(id) } else { self.dispatch(id) }
    }

    /// Only dispatches, so that it is cheap for the many leaves and needs little stack.
    #[inline(always)]
    pub fn dispatch(&mut self, id: ExprId) -> Checked<Typed> {
        let Expr { kind, span } = self.ast.exprs[id];
        match kind {
            ExprKind::Name(symbol) => self.identifier(symbol, span),
            ExprKind::Binary { .. } | ExprKind::Index { .. } | ExprKind::Member { .. } => self.chain(id),
            ExprKind::Bool(value) => Ok(self.scalar_literal(Scalar::Bool, value.into(), span)),
            ExprKind::Int(IntSuffix::None, value) => Ok(self.scalar_literal(Scalar::AbstractInt, value, span)),
            ExprKind::Int(IntSuffix::I, value) => Ok(self.scalar_literal(Scalar::I32, value, span)),
            ExprKind::Int(IntSuffix::U, value) => Ok(self.scalar_literal(Scalar::U32, value, span)),
            ExprKind::Int(IntSuffix::Li, value) => Ok(self.wide_literal(Scalar::I64, value, span)),
            ExprKind::Int(IntSuffix::Lu, value) => Ok(self.wide_literal(Scalar::U64, value, span)),
            ExprKind::String(_) => Err(self.stray_string(span)),
            ExprKind::Error => Err(self.hole()),
            ExprKind::Float(suffix, value) => self.float_literal(suffix, value, span),
            ExprKind::Call { callee, args } => self.call_expression(callee, args, span),
            ExprKind::Unary { op, operand } => self.unary(op, operand, span),
            ExprKind::Parenthesized(inner) => self.expression(inner),
            ExprKind::Templated { name, .. } => Err(self.templated_value(name, span)),
            ExprKind::Default => unreachable!("`switch` takes its `default` selectors itself"),
        }
    }

    /// Chains such as `a + b + c` and `a.b[c]` lean left and may be long, so their left edge is walked with a loop.
    #[inline(never)]
    pub fn chain(&mut self, root: ExprId) -> Checked<Typed> {
        let exprs = &self.ast.exprs;
        let (waiting, mut link) = (self.spine.len(), root);
        let mut typed = loop {
            match left_operand(&exprs[link]) {
                Some(inner) if left_operand(&exprs[inner]).is_some() => {
                    self.spine.push(std::mem::replace(&mut link, inner))
                }
                inner => break self.expression(inner.unwrap_or(link)),
            }
        };
        loop {
            let Expr { kind, span } = exprs[link];
            typed = match (kind, typed) {
                (ExprKind::Binary { op, right, .. }, Ok(left)) => self.binary(op, left, right, span),
                (ExprKind::Index { index, .. }, Ok(left)) => self.index(left, index, span),
                (ExprKind::Member { name, .. }, Ok(left)) => self.member_access(left, name, span),
                (ExprKind::Binary { right, .. } | ExprKind::Index { index: right, .. }, _) => {
                    Err(self.salvage(&[right]))
                }
                (_, failed) => failed,
            };
            if self.record.is_some() {
                self.record_value(link, typed);
            }
            match self.spine[waiting..].last() {
                Some(&outer) => link = outer,
                None => return typed,
            }
            self.spine.pop();
        }
    }

    /// After an error, checks the expressions beside it for errors of their own. What would have been done with them
    /// is not known, so they are neither loaded nor evaluated.
    #[cold]
    pub fn salvage(&mut self, expressions: &[ExprId]) -> Reported {
        let unevaluated = std::mem::replace(&mut self.unevaluated, true);
        for &id in expressions {
            if !self.report.has_given_up() {
                let _ = self.expression(id);
            }
        }
        self.unevaluated = unevaluated;
        Reported
    }

    #[inline(never)]
    fn scalar_literal(&mut self, scalar: Scalar, value: i64, span: Span) -> Typed {
        Typed::constant(self.store.scalar(scalar, value as u64), TypeId::scalar(scalar), span)
    }

    #[cold]
    fn wide_literal(&mut self, scalar: Scalar, value: i64, span: Span) -> Typed {
        self.require(scalar.info().extension, scalar.name(), span);
        self.scalar_literal(scalar, value, span)
    }

    #[cold]
    fn stray_string(&mut self, span: Span) -> Reported {
        let error = Diagnostic::error(codes::WRONG_KIND, span, "WGSL has no strings");
        self.report.add(error.note("only wgpu's `debugPrintf` takes one, as its first argument"))
    }

    #[inline(never)]
    fn float_literal(&mut self, suffix: FloatSuffix, value: f64, span: Span) -> Checked<Typed> {
        let scalar = match suffix {
            FloatSuffix::None => Scalar::AbstractFloat,
            FloatSuffix::F => Scalar::F32,
            FloatSuffix::H => Scalar::F16,
            FloatSuffix::Lf => Scalar::F64,
        };
        self.require(scalar.info().extension, scalar.name(), span);
        match self.store.float(scalar, value) {
            Ok(value) => Ok(Typed::constant(value, TypeId::scalar(scalar), span)),
            Err(error) => bail!(self, EVALUATION, span, "{error}"),
        }
    }

    #[inline]
    fn identifier(&mut self, symbol: Symbol, span: Span) -> Checked<Typed> {
        let Entity::Local(index) = self.scopes.meanings[symbol] else {
            return self.module_identifier(symbol, span);
        };
        match &self.scopes.locals[index] {
            Local { bypassed_by: None, value, .. } => value.map(|value| Typed { span, ..value }),
            _ => Err(self.bypassed(index, span)),
        }
    }

    #[inline(never)]
    fn module_identifier(&mut self, symbol: Symbol, span: Span) -> Checked<Typed> {
        match self.lookup(symbol, span)? {
            Entity::Const(value) => Ok(Typed::constant(value, self.store.type_of(value), span)),
            Entity::Override(id) => {
                self.record_use(symbol, Use::Override(id));
                Ok(self.emit(NodeKind::Override(id), self.program.overrides[id].ty, Phase::Override, span))
            }
            Entity::Global(id) => {
                self.record_use(symbol, Use::Global(id));
                let global = &self.program.globals[id];
                let reference = Reference { space: global.space, access: global.access, part: Part::Whole };
                Ok(self.emit_reference(NodeKind::Global(id), global.ty, reference, span))
            }
            Entity::Predeclared(found @ Predeclared::RayConstant(value)) => {
                self.require(found.extension(), self.text(symbol), span);
                Ok(Typed::constant(self.store.u32(value.into()), TypeId::U32, span))
            }
            other => Err(self.wrong_kind(symbol, span, other, "a value")),
        }
    }

    #[cold]
    fn bypassed(&mut self, index: Id<Local>, span: Span) -> Reported {
        let local = self.scopes.locals[index];
        let message =
            format!("a `continue` skips the declaration of {}, which `continuing` uses", self.name(local.name.symbol));
        let error = Diagnostic::error(codes::CONTROL_FLOW, local.bypassed_by, message);
        self.report.add(error.label(local.name.span, "declared here").label(span, "used here"))
    }

    #[cold]
    fn templated_value(&mut self, symbol: Symbol, span: Span) -> Reported {
        match self.lookup(symbol, span) {
            Ok(Entity::Local(_) | Entity::Const(_) | Entity::Override(_) | Entity::Global(_)) => {
                let error = Diagnostic::error(
                    codes::WRONG_KIND,
                    span,
                    format!("{} takes no template arguments", self.name(symbol)),
                );
                self.report.add(error.help("if these are comparisons, put each in parentheses"))
            }
            Ok(other) => self.wrong_kind(symbol, span, other, "a value"),
            Err(reported) => reported,
        }
    }

    #[inline(never)]
    fn unary(&mut self, op: UnaryOp, operand: ExprId, span: Span) -> Checked<Typed> {
        let operand = self.expression(operand)?;
        let op = match op {
            UnaryOp::AddressOf => return self.address_of(operand, span),
            UnaryOp::Deref => return self.indirection(operand, span),
            UnaryOp::Negate => Op::Negate,
            UnaryOp::Not => Op::Not,
            UnaryOp::Complement => Op::Complement,
        };
        let operand = self.load(operand)?;
        self.apply(op, &mut [operand], span)
    }

    fn address_of(&mut self, operand: Typed, span: Span) -> Checked<Typed> {
        match operand.reference {
            None => bail!(self, INVALID_ACCESS, span, "only a `var`, or a part of one, has an address"),
            Some(_) if matches!(self.store.ty(operand.ty), Type::AccelerationStructure { .. }) => {
                bail!(self, INVALID_ACCESS, span, "an acceleration structure has no address; pass it by value")
            }
            Some(Reference { space: AddressSpace::Handle, .. }) => {
                bail!(self, INVALID_ACCESS, span, "a texture or sampler has no address; pass it by value")
            }
            Some(Reference { part: Part::Swizzle(_), .. }) => {
                bail!(self, INVALID_ACCESS, span, "a swizzle has no address")
            }
            Some(Reference { part: Part::Component, .. }) => {
                bail!(self, INVALID_ACCESS, span, "a vector's component has no address")
            }
            Some(_) if matches!(self.store.ty(operand.ty), Type::BindingArray { .. }) => {
                bail!(self, INVALID_ACCESS, span, "a binding array has no address; index it first")
            }
            Some(_) => Ok(Typed { ty: self.program.nodes[operand.node()].ty, reference: None, span, ..operand }),
        }
    }

    fn indirection(&mut self, operand: Typed, span: Span) -> Checked<Typed> {
        match self.dereference(operand) {
            Some(reference) => Ok(Typed { span, ..reference }),
            None => bail!(self, INVALID_ACCESS, span, "`*` needs a pointer, but this is {}", self.spell(operand.ty)),
        }
    }

    /// The reference that a pointer stands for.
    #[inline]
    pub fn dereference(&self, pointer: Typed) -> Option<Typed> {
        let Type::Pointer { space, access, pointee } = self.store.ty(pointer.ty) else { return None };
        Some(Typed { ty: pointee, reference: Some(Reference { space, access, part: Part::Whole }), ..pointer })
    }

    /// Adds a node that points to a `ty`, and gives the reference to it.
    #[inline]
    pub fn emit_reference(&mut self, kind: NodeKind, ty: TypeId, reference: Reference, span: Span) -> Typed {
        let pointer =
            self.store.intern(Type::Pointer { space: reference.space, access: reference.access, pointee: ty });
        Typed { ty, reference: Some(reference), ..self.emit(kind, pointer, Phase::Runtime, span) }
    }

    #[inline(never)]
    pub fn binary(&mut self, op: BinaryOp, left: Typed, right: ExprId, span: Span) -> Checked<Typed> {
        let left = self.load(left)?;
        match binary_op(op) {
            Some(op) => {
                let right = self.value(right)?;
                self.apply(op, &mut [left, right], span)
            }
            None => self.short_circuit(op == BinaryOp::LogicalAnd, left, right, span),
        }
    }

    #[inline(never)]
    fn short_circuit(&mut self, continues_if: bool, left: Typed, right: ExprId, span: Span) -> Checked<Typed> {
        let left = self.convert(left, TypeId::BOOL)?;
        let is_settled =
            left.operand.as_constant().is_some_and(|value| self.store.integer(value) != Some(continues_if.into()));
        let begin = |end| NodeKind::ShortCircuit { continues_if, left: left.operand, end };
        let start = self.emit_effect(begin(self.program.nodes.next_id()), span);

        let unevaluated = self.unevaluated;
        self.unevaluated |= is_settled;
        let right = self.condition(right);
        self.unevaluated = unevaluated;
        let right = right?;

        let phase = left.phase.max(right.phase);
        if phase == Phase::Const {
            self.program.nodes.truncate(start.index());
            return Ok(Typed { span, ..if is_settled { left } else { right } });
        }
        let result = self.emit(NodeKind::EndShortCircuit { start, right: right.operand }, TypeId::BOOL, phase, span);
        let start = &mut self.program.nodes[start];
        (start.kind, start.phase) = (begin(result.node()), phase);
        Ok(result)
    }
}
