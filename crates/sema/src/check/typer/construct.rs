//! Value constructors, conversions and `bitcast`.

use shc_base::{Span, quote};
use shc_types::{Count, Extensions, Op, Scalar, Traits, Type, TypeId};

use super::Typer;
use super::types::{Named, wrong_template};
use crate::check::hints::wrong_parts;
use crate::check::report::Checked;
use crate::check::scope::Entity;
use crate::check::type_rules::common_type;
use crate::check::typed::Typed;
use crate::limits;
use crate::predeclared::{Generator, Predeclared};

impl Typer<'_> {
    pub fn construct(&mut self, callee: Named<'_>, args: &mut [Typed], span: Span) -> Checked<Typed> {
        let ty = match callee.entity {
            Entity::Predeclared(Predeclared::Generic(generator))
                if callee.args.is_empty() && generator.extension().is_none() =>
            {
                self.infer(generator, callee, args)?
            }
            Entity::Predeclared(_) | Entity::Type(_) => self.named_type(callee)?,
            other => return Err(self.wrong_kind(callee.symbol, callee.span, other, "a function or a type")),
        };
        if !self.store.is(ty, Traits::CONSTRUCTIBLE) {
            bail!(self, INVALID_TYPE, callee.span, "{} has no constructor", self.spell(ty));
        }
        if self.store.is(ty, Traits::HAS_COOPERATIVE_MATRIX) {
            return self.construct_matrices(ty, args, span);
        }
        match (self.store.ty(ty), &*args) {
            (_, []) => Ok(Typed::constant(self.store.zero(ty), ty, span)),
            (_, &[arg])
                if ty.component().zip(arg.ty.component()).is_some_and(|(to, _)| arg.ty.with_component(to) == ty) =>
            {
                if arg.ty == ty {
                    Ok(Typed { span, ..arg })
                } else {
                    self.operate(Op::Convert, args, ty, span)
                }
            }
            (Type::Scalar(_), _) => Err(self.report.add(wrong_parts(&self.store, ty, args, "one scalar", span))),
            (Type::Vector { size, scalar }, _) => self.vector(size, scalar, args, span),
            (Type::Matrix { columns, rows, scalar }, _) => self.matrix(columns, rows, scalar, args, span),
            _ => self.aggregate(ty, args, span),
        }
    }

    /// The type that `vec3(..)`, `mat2x2(..)` or `array(..)` takes from its arguments.
    fn infer(&mut self, generator: Generator, callee: Named<'_>, args: &[Typed]) -> Checked<TypeId> {
        let common_scalar = |least: Scalar| {
            let scalars = args.iter().filter_map(|arg| arg.ty.component());
            scalars.reduce(|common, next| if common.converts_to(next) { next } else { common }).map_or(
                least,
                |common| {
                    if common == Scalar::AbstractInt { least } else { common }
                },
            )
        };
        match (generator, args) {
            (Generator::Vector(size), _) => Ok(TypeId::vector(size, common_scalar(Scalar::AbstractInt))),
            (Generator::Matrix(columns, rows), [_, ..]) => match common_scalar(Scalar::AbstractFloat) {
                scalar if scalar.is_float() => Ok(TypeId::matrix(columns, rows, scalar)),
                scalar => bail!(self, NO_OVERLOAD, callee.span, "a matrix holds `f32` or `f16`, not `{scalar}`"),
            },
            (Generator::Array, [first, rest @ ..]) => {
                self.array_type(common_type(&self.store, first.ty, rest), Count::Fixed(args.len() as u32), callee.span)
            }
            _ => Err(self.report.add(wrong_template(self.text(callee.symbol), callee, generator))),
        }
    }

    fn vector(&mut self, size: u8, scalar: Scalar, args: &mut [Typed], span: Span) -> Checked<Typed> {
        let ty = TypeId::vector(size, scalar);
        let components = args.iter().try_fold(0, |sum, arg| Some(sum + usize::from(arg.ty.lanes()?)));
        if components != Some(size.into()) && components != Some(1) {
            return Err(self.report.add(wrong_parts(
                &self.store,
                ty,
                args,
                &format!("{size} components in all, or one scalar"),
                span,
            )));
        }
        for arg in &mut *args {
            *arg = self.convert(*arg, arg.ty.with_component(scalar))?;
        }
        self.operate(Op::Construct, args, ty, span)
    }

    fn matrix(&mut self, columns: u8, rows: u8, scalar: Scalar, args: &mut [Typed], span: Span) -> Checked<Typed> {
        let ty = TypeId::matrix(columns, rows, scalar);
        let part = match args.len() {
            count if count == columns.into() => TypeId::vector(rows, scalar),
            count if count == (columns * rows).into() => TypeId::scalar(scalar),
            _ => {
                return Err(self.report.add(wrong_parts(
                    &self.store,
                    ty,
                    args,
                    &format!("{columns} columns or {} scalars", columns * rows),
                    span,
                )));
            }
        };
        for arg in &mut *args {
            *arg = self.convert(*arg, part)?;
        }
        self.operate(Op::Construct, args, ty, span)
    }

    /// An array or a structure.
    pub fn aggregate(&mut self, ty: TypeId, args: &mut [Typed], span: Span) -> Checked<Typed> {
        let count = self.store.part_count(ty).unwrap_or(0);
        if args.len() != count as usize {
            let parts = if matches!(self.store.ty(ty), Type::Struct(_)) { "member" } else { "element" };
            let (name, plural) = (self.spell(ty), if count == 1 { "" } else { "s" });
            bail!(self, ARGUMENT_COUNT, span, "{name} has {count} {parts}{plural}, but this gives {}", args.len());
        }
        for (index, arg) in (0..).zip(&mut *args) {
            let part = self.convert(*arg, self.store.part_type(ty, index).unwrap_or(ty));
            *arg = part.inspect_err(|_| self.name_member(ty, index))?;
        }
        let result = self.operate(Op::Construct, args, ty, span)?;
        // Every scalar takes two bytes or more, so only a large type can hold too many.
        if self.store.info(ty).size > 2 * limits::CONSTANT_SCALARS
            && result
                .operand
                .as_constant()
                .is_some_and(|value| self.scalar_counts.of(&self.store, value) > limits::CONSTANT_SCALARS)
        {
            bail!(
                self,
                SIZE_LIMIT,
                span,
                "this constant has more scalars than the limit of {}",
                limits::CONSTANT_SCALARS
            );
        }
        Ok(result)
    }

    /// Says which member the error just reported is about, if `ty` is a structure.
    #[cold]
    fn name_member(&mut self, ty: TypeId, index: u32) {
        if let Type::Struct(id) = self.store.ty(ty) {
            let member = quote(self.store.text(self.store.members(id)[index as usize].name));
            let note = format!("this argument is the member {member} of {}", self.spell(ty));
            self.report.amend(|error| error.note(note));
        }
    }

    pub fn bitcast(&mut self, target: TypeId, args: &mut [Typed], span: Span) -> Checked<Typed> {
        let [arg] = args else { bail!(self, ARGUMENT_COUNT, span, "`bitcast` takes one argument") };
        let width =
            |ty: TypeId| Some(u32::from(ty.lanes()?) * ty.component().filter(|&scalar| scalar != Scalar::Bool)?.bits());
        let Some(wanted) = width(target) else {
            bail!(self, NO_OVERLOAD, span, "`bitcast` gives a numeric scalar or vector, not {}", self.spell(target));
        };
        // An abstract argument takes the first concrete type that has the target's width.
        let is_wgpu = target.component().is_some_and(|scalar| !Extensions::FAMILIAR.allow(scalar.info().extension));
        let choices: &[Scalar] = match arg.ty.component() {
            Some(Scalar::AbstractInt) if is_wgpu && target.component().is_some_and(Scalar::is_unsigned_int) => {
                &[Scalar::U32, Scalar::U64, Scalar::U16]
            }
            Some(Scalar::AbstractInt) if is_wgpu => &[Scalar::I32, Scalar::I64, Scalar::I16],
            Some(Scalar::AbstractInt) if target.component() == Some(Scalar::U32) => &[Scalar::U32, Scalar::F16],
            Some(Scalar::AbstractInt) => &[Scalar::I32, Scalar::F16],
            Some(Scalar::AbstractFloat) if is_wgpu => &[Scalar::F32, Scalar::F64, Scalar::F16],
            Some(Scalar::AbstractFloat) => &[Scalar::F32, Scalar::F16],
            Some(scalar) => &[scalar],
            None => &[],
        };
        let Some(source) =
            choices.iter().map(|&scalar| arg.ty.with_component(scalar)).find(|&ty| width(ty) == Some(wanted))
        else {
            let (from, to) = (self.spell(arg.ty), self.spell(target));
            bail!(
                self,
                NO_OVERLOAD,
                arg.span,
                "`bitcast` to {to} needs a numeric scalar or vector of {wanted} bits, not {from}"
            );
        };
        if let Some(scalar) = source.component().filter(|_| source != arg.ty) {
            self.require(scalar.info().extension, scalar.name(), arg.span);
        }
        *arg = self.convert(*arg, source)?;
        if source == target { Ok(Typed { span, ..*arg }) } else { self.operate(Op::Bitcast, args, target, span) }
    }
}
