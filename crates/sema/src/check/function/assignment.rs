//! Assignments and increments.

use shc_base::{Diagnostic, Remedy, Span};
use shc_frontend::ast::{BinaryOp, ExprId, ExprKind};
use shc_types::{AddressSpace, Op, Scalar, Traits, Type};

use super::FunctionChecker;
use crate::check::report::{Checked, Reported};
use crate::check::scope::Entity;
use crate::check::typed::{Reference, Typed};
use crate::check::typer::Typer;
use crate::check::typer::expressions::binary_op;
use crate::program::{NodeKind, Rule};
use crate::{builtins, codes};

const ATOMIC_HELP: &str = "write an atomic with `atomicStore(&.., value)`";

#[derive(PartialEq)]
enum Assignment {
    Plain,
    /// In wgpu's dialect, `a = 1` stands for `atomicStore(&a, 1)`.
    Atomic,
}

impl FunctionChecker<'_, '_> {
    pub fn assign(&mut self, target: ExprId, op: Option<BinaryOp>, value: ExprId, span: Span) -> Checked<()> {
        let id = target;
        let target = self.typer.expression(id).map_err(|_| self.typer.salvage(&[value]))?;
        if self.check_assignable(id, target, op.is_none()).map_err(|_| self.typer.salvage(&[value]))?
            == Assignment::Atomic
        {
            return self.assign_atomic(target, value, span);
        }
        let value = match op {
            Some(op) => self.typer.binary(op, target, value, span)?,
            None => self.typer.value(value)?,
        };
        self.store_to(target, value, span)
    }

    #[cold]
    fn assign_atomic(&mut self, target: Typed, value: ExprId, span: Span) -> Checked<()> {
        let pointer = Typed { ty: self.typer.program.nodes[target.node()].ty, reference: None, ..target };
        let value = self.typer.value(value)?;
        self.typer.apply(Op::AtomicStore, &mut [pointer, value], span).map(drop)
    }

    pub fn increment(&mut self, id: ExprId, op: BinaryOp, span: Span) -> Checked<()> {
        let target = self.typer.expression(id)?;
        self.check_assignable(id, target, false)?;
        if !(target.ty.is_scalar() && target.ty.component().is_some_and(Scalar::is_int)) {
            self.typer.require_integer(target).inspect_err(|_| {
                self.typer
                    .report
                    .amend(|error| error.help("`++` and `--` are only for integers; write `+= 1` or `-= 1`"));
            })?;
        }
        let one = target.ty.component().map(|scalar| self.typer.store.scalar(scalar, 1)).ok_or(Reported)?;
        let args = [self.typer.load(target)?, Typed::constant(one, target.ty, span)];
        let value = self.typer.operate(binary_op(op).unwrap_or(Op::Add), &args, target.ty, span)?;
        self.store_to(target, value, span)
    }

    #[inline]
    fn store_to(&mut self, target: Typed, value: Typed, span: Span) -> Checked<()> {
        let mut value = self.typer.convert(value, target.ty)?;
        if let Some(components) = target.swizzled() {
            value = self.typer.scatter(target, components, value)?;
        }
        self.typer.emit_effect(NodeKind::Store { pointer: target.node(), value: value.operand }, span);
        Ok(())
    }

    /// `id` is the expression that gave `target`.
    #[inline]
    fn check_assignable(&mut self, id: ExprId, target: Typed, is_simple: bool) -> Checked<Assignment> {
        let Some(reference) = target.reference.filter(|reference| reference.is_writable()) else {
            return Err(self.cannot_assign(id, target));
        };
        if reference.space == AddressSpace::TaskPayload {
            self.typer.restrict(builtins::TASK_STAGES);
        }
        if self.typer.store.is(target.ty, Traits::CONSTRUCTIBLE) {
            return Ok(Assignment::Plain);
        }
        if !is_simple || !matches!(self.typer.store.ty(target.ty), Type::Atomic(_)) {
            return Err(self.cannot_assign(id, target));
        }
        let warning = |_: &Typer<'_>| {
            Diagnostic::error(codes::ATOMIC_ASSIGNMENT, target.span, "WGSL cannot assign to an atomic")
                .help(ATOMIC_HELP)
        };
        if self.typer.tolerate(Rule::AtomicAssignment, warning) {
            return Ok(Assignment::Atomic);
        }
        let reported = self.cannot_assign(id, target);
        self.typer.report.amend(|error| error.remedy(Remedy::RewriteOrUseWgpuDialect { help: ATOMIC_HELP.into() }));
        Err(reported)
    }

    #[cold]
    fn cannot_assign(&mut self, id: ExprId, target: Typed) -> Reported {
        let (what, help) = match target.reference.or_else(|| self.typer.swizzled_memory(target)) {
            Some(reference) if reference.is_writable() && self.typer.store.is(target.ty, Traits::HAS_ATOMIC) => {
                (self.typer.spell(target.ty), ATOMIC_HELP)
            }
            Some(_) if matches!(self.typer.store.ty(target.ty), Type::RayQuery { .. } | Type::HitObject) => {
                (self.typer.spell(target.ty), "pass a pointer to it to the builtins that set it")
            }
            Some(reference) if reference.is_writable() => {
                (self.typer.spell(target.ty), "assign to its elements one by one")
            }
            Some(Reference { space: AddressSpace::Storage, .. }) => {
                ("read-only storage".into(), "declare the variable as `var<storage, read_write>`")
            }
            Some(Reference { space, .. }) => {
                (format!("the read-only `{space}` address space"), "copy it to a local `var` first")
            }
            None if self.typer.store.pointee(target.ty).is_some() => ("a pointer".into(), "write through it with `*`"),

            None => return self.typer.report.add(self.immutable(id)),
        };
        self.typer
            .report
            .add(Diagnostic::error(codes::INVALID_ACCESS, target.span, format!("cannot assign to {what}")).help(help))
    }

    /// The error for assigning to a value, which names the declaration that it is, or is a part of.
    #[cold]
    fn immutable(&self, target: ExprId) -> Diagnostic {
        let error = |message: String| Diagnostic::error(codes::INVALID_ACCESS, self.typer.span(target), message);
        let of_value = || error("cannot assign to a value".into()).help("only a `var`, or a part of one, can change");
        let mut root = target;
        let symbol = loop {
            root = match self.typer.ast.exprs[root].kind {
                ExprKind::Name(symbol) => break symbol,
                ExprKind::Member { base, .. } | ExprKind::Index { base, .. } | ExprKind::Parenthesized(base) => base,
                _ => return of_value(),
            };
        };
        let entity = self.typer.scopes.meanings[symbol];
        let local = if let Entity::Local(index) = entity { Some(self.typer.scopes.locals[index]) } else { None };
        let node =
            local.and_then(|local| local.value.ok()?.operand.as_node()).map(|node| self.typer.program.nodes[node]);
        let is_pointer = node.is_some_and(|node| self.typer.store.pointee(node.ty).is_some());
        let (what, help) = match (entity, node.map(|node| node.kind)) {
            (Entity::Const(_), _) => ("a `const`", "declare it with `var<private>`"),
            (Entity::Override(_), _) => ("an `override`", "copy it to a `var` first"),
            (Entity::Local(_), None) => ("a `const`", "declare it with `var`"),
            (_, Some(NodeKind::Param { .. })) if !is_pointer => (
                "a parameter",
                "copy it to a `var` first, or take a `ptr<function, ..>` to change the caller's variable",
            ),
            (_, Some(NodeKind::Let { .. })) if !is_pointer => ("a `let`", "declare it with `var`"),
            _ => return of_value(),
        };
        let error = error(format!("cannot assign to {}, which is {what}", self.typer.name(symbol))).help(help);
        local.into_iter().fold(error, |error, local| error.label(local.name.span, "declared here"))
    }
}
