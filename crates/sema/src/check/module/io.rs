//! The attributes that make a parameter, result or member an input or output, apart from any stage.

use rustc_hash::FxHashMap;
use shc_base::{Diagnostic, Span};
use shc_types::{BuiltinValue, Count, DepthMode, Interpolation, Sampling, Scalar, Type, TypeId, TypeTable};

use super::ModuleChecker;
use super::builtin_values::builtin_rule;
use crate::check::report::Checked;
use crate::check::typer::attributes::{Applied, Attributes, Kind};
use crate::codes;
use crate::interface::IoKind;

/// What the attributes on one declaration say.
#[derive(Clone, Copy)]
pub struct Declared {
    pub kind: IoKind,
    pub ty: TypeId,
    pub span: Span,
}

impl ModuleChecker<'_, '_> {
    /// `span` is where the declaration is named.
    pub fn declared_io(&mut self, attributes: &Attributes<'_>, ty: TypeId, span: Span) -> Checked<Option<Declared>> {
        let location = self.typer.number(attributes, Kind::Location)?;
        if location.is_none()
            && let Some(stray) = attributes
                .get(Kind::Interpolate)
                .or(attributes.get(Kind::BlendSrc))
                .or(attributes.get(Kind::PerPrimitive))
        {
            bail!(self.typer, INVALID_ATTRIBUTE, stray.span, "`@{}` needs a `@location` beside it", stray.kind);
        }
        let invariant = attributes.get(Kind::Invariant);
        let kind = match (attributes.get(Kind::Builtin), location) {
            (Some(_), Some((_, span))) => {
                bail!(self.typer, INVALID_ATTRIBUTE, span, "`@location` and `@builtin` exclude each other")
            }
            (Some(builtin), None) => Some(self.builtin_io(builtin, invariant.is_some(), ty)?),
            (None, Some(location)) => Some(self.location_io(attributes, location, ty)?),
            (None, None) => None,
        };
        if let Some(invariant) =
            invariant.filter(|_| !matches!(kind, Some(IoKind::Builtin { value: BuiltinValue::Position, .. })))
        {
            bail!(
                self.typer,
                INVALID_ATTRIBUTE,
                invariant.span,
                "`@invariant` can only be applied to `@builtin(position)`"
            );
        }
        Ok(kind.map(|kind| Declared { kind, ty, span }))
    }

    fn builtin_io(&mut self, Applied { args, span, .. }: Applied<'_>, invariant: bool, ty: TypeId) -> Checked<IoKind> {
        let value =
            self.typer.gated_word(args[0], "built-in value", BuiltinValue::ALL, BuiltinValue::name, |value| {
                builtin_rule(value).extension
            })?;
        let rule = builtin_rule(value);
        self.typer.require(rule.extension, value.name(), span);
        let depth_mode = match args.get(1) {
            Some(&mode) if value == BuiltinValue::FragDepth => {
                Some(self.typer.word(mode, "depth mode", DepthMode::ALL, DepthMode::name)?)
            }
            Some(&extra) => {
                bail!(
                    self.typer,
                    INVALID_ATTRIBUTE,
                    self.typer.span(extra),
                    "only `frag_depth` takes a second argument"
                )
            }
            None => None,
        };
        if !rule.shape.accepts(&self.typer.store, ty) {
            let wanted = rule.shape.describe(&self.typer.store);
            bail!(self.typer, TYPE_MISMATCH, span, "`{value}` must be {wanted}, not {}", self.typer.spell(ty));
        }
        Ok(IoKind::Builtin { value, invariant, depth_mode })
    }

    fn location_io(
        &mut self,
        attributes: &Attributes<'_>,
        (location, span): (u32, Span),
        ty: TypeId,
    ) -> Checked<IoKind> {
        let (mut interpolation, mut sampling) = match attributes.get(Kind::Interpolate) {
            Some(interpolate) => self.interpolation(interpolate)?,
            None => (Interpolation::Perspective, Sampling::Center),
        };
        let ty = match (interpolation, self.typer.store.ty(ty)) {
            (Interpolation::PerVertex, Type::Array { element, count: Count::Fixed(3) }) => element,
            (Interpolation::PerVertex, _) => bail!(
                self.typer,
                INVALID_TYPE,
                span,
                "a `per_vertex` input is an `array<T, 3>`, not {}",
                self.typer.spell(ty)
            ),
            _ => ty,
        };
        if ty.lanes().is_none() || ty.component() == Some(Scalar::Bool) {
            bail!(
                self.typer,
                INVALID_TYPE,
                span,
                "a `@location` holds a numeric scalar or vector, not {}",
                self.typer.spell(ty)
            );
        }
        let blend_src = self.typer.number(attributes, Kind::BlendSrc)?;
        if let Some((source, span)) = blend_src
            && (source > 1 || location != 0)
        {
            bail!(self.typer, INVALID_ATTRIBUTE, span, "`@blend_src` must be 0 or 1, and beside `@location(0)`");
        }
        let per_primitive = attributes.get(Kind::PerPrimitive);
        if let Some(attribute) = per_primitive {
            if interpolation == Interpolation::PerVertex {
                bail!(
                    self.typer,
                    INVALID_ATTRIBUTE,
                    attribute.span,
                    "`@per_primitive` and `per_vertex` exclude each other"
                );
            }
            // Nothing is interpolated here, but Vulkan wants to be told so of such a type.
            if must_be_flat(ty) {
                (interpolation, sampling) = (Interpolation::Flat, Sampling::First);
            }
        }
        let (blend_src, per_primitive) = (blend_src.map(|source| source.0), per_primitive.is_some());
        Ok(IoKind::Location { location, blend_src, interpolation, sampling, per_primitive })
    }

    fn interpolation(&mut self, Applied { args, span, .. }: Applied<'_>) -> Checked<(Interpolation, Sampling)> {
        let interpolation = self.typer.gated_word(
            args[0],
            "interpolation type",
            Interpolation::ALL,
            Interpolation::name,
            Interpolation::extension,
        )?;
        self.typer.require(interpolation.extension(), interpolation.name(), span);
        let is_flat = interpolation == Interpolation::Flat;
        let sampling = match args.get(1) {
            Some(&sampling) => self.typer.word(sampling, "sampling", Sampling::ALL, Sampling::name)?,
            None if is_flat => Sampling::First,
            None => Sampling::Center,
        };
        if interpolation == Interpolation::PerVertex && sampling != Sampling::Center {
            bail!(self.typer, INVALID_ATTRIBUTE, span, "`per_vertex` takes no sampling");
        }
        if is_flat != matches!(sampling, Sampling::First | Sampling::Either) {
            let allowed = if is_flat { "`first` or `either`" } else { "`center`, `centroid` or `sample`" };
            bail!(self.typer, INVALID_ATTRIBUTE, span, "`{interpolation}` is sampled at {allowed}, not `{sampling}`");
        }
        Ok((interpolation, sampling))
    }
}

/// Whether a scalar or vector is one that cannot be interpolated.
pub fn must_be_flat(ty: TypeId) -> bool {
    ty.component().is_some_and(|scalar| scalar.is_int() || scalar.bits() == 64)
}

/// A location holds this many bytes, so a wider vector takes the next one too.
const LOCATION_BYTES: u64 = 16;

/// Checks that no location is taken twice, and that blend sources come as a pair with nothing else.
pub fn check_locations<'d>(types: &TypeTable, all: impl Iterator<Item = &'d Declared>) -> Result<(), Box<Diagnostic>> {
    let (mut taken, mut blended) = (FxHashMap::default(), None);
    for declared in all {
        let IoKind::Location { location, blend_src, .. } = declared.kind else { continue };
        // Only a `per_vertex` input is an array, and its elements share their location.
        let ty = if declared.ty.lanes().is_some() {
            declared.ty
        } else {
            types.part_type(declared.ty, 0).unwrap_or(declared.ty)
        };
        for location in (u64::from(location)..).take(types.info(ty).size.div_ceil(LOCATION_BYTES) as usize) {
            if let Some(first) = taken.insert((location, blend_src), declared) {
                let error = Diagnostic::error(
                    codes::INVALID_INTERFACE,
                    declared.span,
                    format!("location {location} is used twice"),
                );
                return Err(Box::new(error.label(first.span, "first used here")));
            }
        }
        blended = blend_src.and(Some(declared.span)).or(blended);
    }
    match (blended, taken.get(&(0, Some(0))), taken.get(&(0, Some(1)))) {
        (None, ..) => Ok(()),
        (_, Some(first), Some(second)) if taken.len() == 2 && first.ty == second.ty => Ok(()),
        (Some(span), ..) => {
            let message =
                "dual-source blending needs exactly two locations, `@blend_src(0)` and `@blend_src(1)`, of one type";
            Err(Box::new(Diagnostic::error(codes::INVALID_INTERFACE, span, message)))
        }
    }
}
