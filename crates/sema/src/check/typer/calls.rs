//! Calls of functions, builtins and operators.

use shc_base::arena::List;
use shc_base::{Diagnostic, Span};
use shc_consteval::{ValueId, eval};
use shc_frontend::ast::ExprId;
use shc_types::{AddressSpace, Extension, Op, Scalar, Traits, Type, TypeId};
use smallvec::SmallVec;

use super::Typer;
use super::types::Named;
use crate::builtins::{self, Effect, Form, Pattern, Uniformity};
use crate::check::report::{Checked, Reported};
use crate::check::scope::Entity;
use crate::check::type_rules::{converts, is_viewable, narrows_buffer};
use crate::check::typed::Typed;
use crate::codes;
use crate::known_arguments::{self, NO_SIZES};
use crate::predeclared::Predeclared;
use crate::program::{FunctionId, NodeKind, Phase, Rule, Use};

impl<'a> Typer<'a> {
    #[inline(never)]
    pub fn call_expression(&mut self, callee: ExprId, args: List<ExprId>, span: Span) -> Checked<Typed> {
        let callee = self.named(callee, "a function").map_err(|_| self.salvage(&self.ast.expr_lists[args]))?;
        let result = self.call(callee, args, span)?;
        if result.ty == TypeId::VOID {
            bail!(self, INVALID_CALL, span, "{} returns no value", self.name(callee.symbol));
        }
        Ok(result)
    }

    pub fn call_statement(&mut self, callee: ExprId, args: List<ExprId>, span: Span) -> Checked<()> {
        let callee = self.named(callee, "a function").map_err(|_| self.salvage(&self.ast.expr_lists[args]))?;
        self.call(callee, args, span)?;
        let must_use = match callee.entity {
            Entity::Function(function) => self.signatures[function].must_use,
            Entity::Predeclared(Predeclared::Builtin(op)) => builtins::class(op).must_use,
            _ => true,
        };
        if must_use {
            let error = Diagnostic::error(
                codes::INVALID_CALL,
                span,
                format!("the result of {} must be used", self.name(callee.symbol)),
            );
            return Err(self.report.add(error.help("to drop it on purpose, write `_ = ` before the call")));
        }
        Ok(())
    }

    fn call(&mut self, callee: Named<'a>, args: List<ExprId>, span: Span) -> Checked<Typed> {
        let mut rest = &self.ast.expr_lists[args];
        if let Entity::Predeclared(Predeclared::Builtin(Op::DebugPrintf)) = callee.entity {
            return self.print(callee, rest, span);
        }
        let mut values = SmallVec::<[Typed; 4]>::with_capacity(args.len());
        while let Some(&arg) = rest.split_off_first() {
            values.push(self.value(arg).map_err(|_| self.salvage(rest))?);
        }
        match callee.entity {
            Entity::Function(function) => self.call_function(function, callee, &mut values, span),
            Entity::Predeclared(Predeclared::Builtin(op)) => self.call_builtin(op, callee, &mut values, span),
            _ => self.construct(callee, &mut values, span),
        }
    }

    #[inline(never)]
    fn call_function(
        &mut self,
        function: FunctionId,
        callee: Named<'_>,
        args: &mut [Typed],
        span: Span,
    ) -> Checked<Typed> {
        self.no_template(callee)?;
        let signature = self.signatures[function];
        if signature.is_entry_point || args.len() != signature.params.len() {
            return Err(self.cannot_call(function, args.len(), span));
        }
        for (position, arg) in args.iter_mut().enumerate() {
            let wanted = self.params[signature.params.at(position)];
            if arg.ty != wanted && !narrows_buffer(&self.store, arg.ty, wanted) {
                *arg = self.convert(*arg, wanted).inspect_err(|_| self.label_parameter(function, position))?;
            }
        }
        self.record_use(callee.symbol, Use::Function(function));
        let args = self.program.operands.add_few(args.iter().map(|arg| arg.operand));
        Ok(self.emit(NodeKind::Call { function, args }, self.program.functions[function].result, Phase::Runtime, span))
    }

    /// Shows which parameter the error just reported is about.
    #[cold]
    fn label_parameter(&mut self, function: FunctionId, position: usize) {
        let syntax = self.signatures[function].syntax;
        let param = self.ast.fields[syntax.params.at(position)];
        let label = format!("it is passed to {} as {}", self.name(syntax.name.symbol), self.name(param.name.symbol));
        let span = param.name.span.to(self.span(param.ty));
        self.report.amend(|error| error.label(span, label));
    }

    #[cold]
    fn cannot_call(&mut self, function: FunctionId, given: usize, span: Span) -> Reported {
        let (declared, signature) = (self.program.functions[function].name, self.signatures[function]);
        let (name, wanted) = (self.name(declared.symbol), signature.params.len());
        let error = if signature.is_entry_point {
            Diagnostic::error(codes::INVALID_CALL, span, format!("{name} is an entry point, so it cannot be called"))
        } else {
            let plural = if wanted == 1 { "" } else { "s" };
            Diagnostic::error(
                codes::ARGUMENT_COUNT,
                span,
                format!("{name} takes {wanted} argument{plural}, but this call has {given}"),
            )
        };
        self.report.add(error.label(declared.span, "declared here"))
    }

    #[inline(never)]
    fn call_builtin(&mut self, op: Op, callee: Named<'_>, args: &mut [Typed], span: Span) -> Checked<Typed> {
        let class = builtins::class(op);
        if let Some(extension) = class.extension {
            self.require(extension, op.name(), callee.span);
        }
        self.restrict(class.stages(self.program.dialect));
        self.facts.needs_uniformity |= class.uniformity != Uniformity::None;
        if class.effect.contains(Effect::WRITE)
            && let Some(Type::Pointer { space: AddressSpace::TaskPayload, .. }) =
                args.first().map(|arg| self.store.ty(arg.ty))
        {
            self.restrict(builtins::TASK_STAGES);
        }
        match class.form {
            Form::Plain => self.no_template(callee).and_then(|()| self.apply(op, args, span)),
            Form::Templated => self.call_templated(op, callee, args, span),
            Form::Ray => self.no_template(callee).and_then(|()| self.ray_call(op, args, span)),
            Form::Matrix => self.matrix_call(op, callee, args, span),
        }
    }

    fn call_templated(&mut self, op: Op, callee: Named<'_>, args: &mut [Typed], span: Span) -> Checked<Typed> {
        let &[template] = callee.args else {
            bail!(
                self,
                INVALID_CALL,
                callee.span,
                "`{op}` takes one type as a template argument, as in `{op}<u32>(..)`"
            );
        };
        let ty = self.type_expression(template)?;
        match op {
            Op::Bitcast => self.bitcast(ty, args, span),
            _ if !is_viewable(&self.store, ty) => {
                bail!(
                    self,
                    INVALID_TYPE,
                    self.span(template),
                    "a view must be of a host-shareable type without atomics, not {}",
                    self.spell(ty)
                )
            }
            Op::BufferArrayView if self.store.is(ty, Traits::FIXED_FOOTPRINT) => {
                bail!(
                    self,
                    INVALID_TYPE,
                    self.span(template),
                    "`{op}` needs a runtime-sized type; for {}, use `bufferView`",
                    self.spell(ty)
                )
            }
            _ => self.apply_overload(op, args, ty, span),
        }
    }

    /// Applies an operator or builtin from the table to values.
    #[inline(always)]
    pub fn apply(&mut self, op: Op, args: &mut [Typed], span: Span) -> Checked<Typed> {
        let Some((scalar, ty)) = builtins::resolve_elementwise(op, args) else {
            return self.apply_overload(op, args, TypeId::VOID, span);
        };
        for arg in &mut *args {
            *arg = self.convert(*arg, arg.ty.with_component(scalar))?;
        }
        self.operate(op, args, ty, span)
    }

    /// `template` is the type in the call's template list.
    fn apply_overload(&mut self, op: Op, args: &mut [Typed], template: TypeId, span: Span) -> Checked<Typed> {
        // With a count that is not constant, an abstract number is shifted in its concrete type.
        if let (Op::Shl | Op::Shr, [value, count]) = (op, &mut *args)
            && count.phase != Phase::Const
            && value.ty.component() == Some(Scalar::AbstractInt)
        {
            *value = self.concretize_or(*value, &[Scalar::U32])?;
        }
        let signature = self.bind(op, args, span)?;
        let first = args.first().map_or(TypeId::VOID, |arg| arg.ty);
        let ty = signature.result_type(&mut self.store, first, template);
        match signature.extension() {
            None => self.operate(op, args, ty, span),
            Some(extension) => self.operate_beyond_wgsl(extension, op, args, ty, span),
        }
    }

    /// Where an extension's overload only spells one of WGSL's otherwise, later stages get WGSL's.
    #[cold]
    fn operate_beyond_wgsl(
        &mut self,
        extension: Extension,
        op: Op,
        args: &[Typed],
        ty: TypeId,
        span: Span,
    ) -> Checked<Typed> {
        let types = Vec::from_iter(args.iter().map(|arg| self.store.display(arg.ty).to_string()));
        self.require(extension, &format!("{op}({})", types.join(", ")), span);
        match (op, args) {
            (Op::SubgroupBallot, []) => {
                let all = Typed::constant(self.store.bool(true), TypeId::BOOL, span);
                self.operate(op, &[all], ty, span)
            }
            (Op::TextureGather, [_component, rest @ ..]) => self.operate(op, rest, ty, span),
            (Op::Shl | Op::Shr, &[value, count]) => {
                let count = self.operate(Op::Convert, &[count], count.ty.with_component(Scalar::U32), count.span)?;
                self.operate(op, &[value, count], ty, span)
            }
            _ => self.operate(op, args, ty, span),
        }
    }

    /// Finds the overload that takes `args`, and converts them to its parameters' types.
    #[inline(always)]
    pub fn bind(&mut self, op: Op, args: &mut [Typed], span: Span) -> Checked<builtins::Signature> {
        let Some(signature) = builtins::resolve(&self.store, op, args) else {
            return self.bind_unresolved(op, args, span);
        };
        for (arg, (name, pattern)) in args.iter_mut().zip(signature.params()) {
            if arg.phase == Phase::Const {
                *arg = self.convert(*arg, signature.param_type(pattern, arg.ty))?;
            }
            match pattern {
                Pattern::Offset | Pattern::LineOffset => self.texel_offset(*arg)?,
                Pattern::ConstBelow(bound) => self.const_below(op, arg, name, bound)?,
                _ => {}
            }
        }
        Ok(signature)
    }

    #[cold]
    fn bind_unresolved(&mut self, op: Op, args: &mut [Typed], span: Span) -> Checked<builtins::Signature> {
        if self.resize_coordinates(op, args)? {
            return self.bind(op, args, span);
        }
        let spans: Vec<_> = args.iter().map(|arg| arg.span).collect();
        Err(self.report.add(builtins::explain(&self.store, op, args, &spans, span, self.offered())))
    }

    #[inline(never)]
    fn texel_offset(&mut self, arg: Typed) -> Checked<()> {
        let Some(error) = self.range_error(arg, "offset", -8, 7)? else { return Ok(()) };
        let error = error.note(
            "Vulkan guarantees no more; a device states its own range in `minTexelOffset` and `maxTexelOffset`, \
             or for a gather in `minTexelGatherOffset` and `maxTexelGatherOffset`",
        );
        self.excuse(Rule::OffsetRange, codes::OFFSET_RANGE, error, "add the offset to the coordinates instead")
    }

    #[inline(never)]
    fn const_below(&mut self, op: Op, arg: &mut Typed, name: &str, bound: u8) -> Checked<()> {
        if arg.phase == Phase::Runtime && matches!(op, Op::SubgroupBroadcast | Op::QuadBroadcast) {
            *arg = self.see_through_lets(*arg, &format!("the argument `{name}`"))?;
        }
        self.range_error(*arg, name, 0, i128::from(bound) - 1)?.map_or(Ok(()), |error| Err(self.report.add(error)))
    }

    /// Requires a constant, and gives the error to report if a component is out of range.
    fn range_error(&mut self, arg: Typed, name: &str, low: i128, high: i128) -> Checked<Option<Diagnostic>> {
        let value = self.require_const(arg, &format!("the argument `{name}`"))?;
        let lanes = (0..arg.ty.lanes().unwrap_or(1)).map(|lane| self.store.part(value, lane.into()));
        let found = lanes.filter_map(|lane| self.store.integer(lane)).find(|found| !(low..=high).contains(found));
        Ok(found.map(|found| {
            let message = format!("`{name}` must be from {low} to {high}, but this has {found}");
            Diagnostic::error(codes::OUT_OF_RANGE, arg.span, message)
        }))
    }

    /// Evaluates or emits an operation whose arguments have their final types.
    #[inline(always)]
    pub fn operate(&mut self, op: Op, args: &[Typed], ty: TypeId, span: Span) -> Checked<Typed> {
        let earliest = if builtins::class(op).is_const { Phase::Const } else { Phase::Runtime };
        let phase = args.iter().fold(earliest, |phase, arg| phase.max(arg.phase));
        if phase == Phase::Const {
            return self.evaluate(op, args, ty, span);
        }
        if known_arguments::has_check(op) && !self.unevaluated {
            self.check_known_arguments(op, args, ty, span)?;
        }
        let args = self.program.operands.add_few(args.iter().map(|arg| arg.operand));
        Ok(self.emit(NodeKind::Op { op, args }, ty, phase, span))
    }

    #[inline(never)]
    fn evaluate(&mut self, op: Op, args: &[Typed], ty: TypeId, span: Span) -> Checked<Typed> {
        let values: SmallVec<[ValueId; 16]> = args.iter().filter_map(|arg| arg.operand.as_constant()).collect();
        match (eval(&mut self.store, op, ty, &values), op, args) {
            (Err(error), Op::Bitcast | Op::Unpack2x16float | Op::Pack2x16float | Op::QuantizeToF16, &[arg])
                if !self.unevaluated =>
            {
                self.reinterpret_later(op, arg, ty, &error, span)
            }
            (Err(error), Op::Convert, &[arg]) if !self.unevaluated && converts(&self.store, arg.ty, ty) => {
                self.round_into_range(Typed { span, ..arg }, ty, &error)
            }
            (outcome, ..) => self.evaluated(outcome, ty, span),
        }
    }

    #[inline(never)]
    fn check_known_arguments(&mut self, op: Op, args: &[Typed], result: TypeId, span: Span) -> Checked<()> {
        // No operation with such a check has more arguments.
        let known: [_; 5] = std::array::from_fn(|position| args.get(position)?.operand.as_constant());
        let call = known_arguments::Call {
            op,
            first: args[0].ty,
            third: args.get(2).map(|arg| arg.ty),
            args: &known[..args.len()],
            result,
            span,
        };
        known_arguments::check_call(&self.store, &call, NO_SIZES).or_else(|error| {
            if !known_arguments::wgpu_skips_check(op) {
                return Err(self.report.add(*error));
            }
            let help = "to make the call anyway, put the argument in a `let` first";
            self.excuse(Rule::ArgumentRange, codes::ARGUMENT_RANGE, *error, help)
        })
    }
}
