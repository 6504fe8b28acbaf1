//! The attributes that make a parameter, result or member an input or output, apart from any stage.

use rustc_hash::FxHashMap;
use shc_base::{Diagnostic, Span};
use shc_types::{
    BuiltinValue, Count, DepthMode, Extension, Interpolation, Sampling, Scalar, Stage, Stages, Type, TypeId,
};

use super::ModuleChecker;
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

pub struct BuiltinRule {
    /// Absent for `clip_distances`, which is an array of any length up to [`MAX_CLIP_DISTANCES`].
    ty: Option<TypeId>,
    pub input_of: Stages,
    pub output_of: Stages,
    extension: Option<Extension>,
}

const MAX_CLIP_DISTANCES: u32 = 8;

pub fn builtin_rule(value: BuiltinValue) -> BuiltinRule {
    use BuiltinValue::*;
    use Stage::{Compute, Fragment, Vertex};
    const U32: Option<TypeId> = Some(TypeId::U32);
    const VEC3U: Option<TypeId> = Some(TypeId::vector(3, Scalar::U32));
    let (ty, input_of, output_of, extension): (_, &[_], &[_], _) = match value {
        VertexIndex | InstanceIndex => (U32, &[Vertex], &[], None),
        ClipDistances => (None, &[], &[Vertex], Some(Extension::ClipDistances)),
        Position => (Some(TypeId::vector(4, Scalar::F32)), &[Fragment], &[Vertex], None),
        FrontFacing => (Some(TypeId::BOOL), &[Fragment], &[], None),
        FragDepth => (Some(TypeId::F32), &[], &[Fragment], None),
        PrimitiveIndex => (U32, &[Fragment], &[], Some(Extension::PrimitiveIndex)),
        SampleIndex => (U32, &[Fragment], &[], None),
        SampleMask => (U32, &[Fragment], &[Fragment], None),
        LocalInvocationId | GlobalInvocationId | WorkgroupId | NumWorkgroups => (VEC3U, &[Compute], &[], None),
        LocalInvocationIndex | GlobalInvocationIndex | WorkgroupIndex => (U32, &[Compute], &[], None),
        SubgroupInvocationId | SubgroupSize => (U32, &[Compute, Fragment], &[], Some(Extension::Subgroups)),
        SubgroupId | NumSubgroups => (U32, &[Compute], &[], Some(Extension::Subgroups)),
    };
    BuiltinRule { ty, input_of: Stages::of(input_of), output_of: Stages::of(output_of), extension }
}

impl ModuleChecker<'_, '_> {
    /// `span` is where the declaration is named.
    pub fn declared_io(&mut self, attributes: &Attributes, ty: TypeId, span: Span) -> Checked<Option<Declared>> {
        let location = self.typer.number(attributes, Kind::Location)?;
        if location.is_none()
            && let Some(stray) =
                self.typer.applied(attributes, Kind::Interpolate).or(self.typer.applied(attributes, Kind::BlendSrc))
        {
            bail!(self.typer, INVALID_ATTRIBUTE, stray.span, "`@{}` needs a `@location` beside it", stray.kind);
        }
        let invariant = self.typer.applied(attributes, Kind::Invariant);
        let kind = match (self.typer.applied(attributes, Kind::Builtin), location) {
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
        let value = self.typer.word(args[0], "built-in value", BuiltinValue::ALL, BuiltinValue::name)?;
        let rule = builtin_rule(value);
        if let Some(extension) = rule.extension {
            self.typer.require(extension, value.name(), span);
        }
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
        match (rule.ty, self.typer.store.ty(ty)) {
            (Some(wanted), _) if wanted == ty => {}
            (None, Type::Array { element: TypeId::F32, count: Count::Fixed(..=MAX_CLIP_DISTANCES) }) => {}
            (wanted, _) => {
                let wanted = wanted
                    .map_or_else(|| format!("an array of up to {MAX_CLIP_DISTANCES} `f32`"), |ty| self.typer.spell(ty));
                bail!(self.typer, TYPE_MISMATCH, span, "`{value}` must be {wanted}, not {}", self.typer.spell(ty));
            }
        }
        Ok(IoKind::Builtin { value, invariant, depth_mode })
    }

    fn location_io(&mut self, attributes: &Attributes, (location, span): (u32, Span), ty: TypeId) -> Checked<IoKind> {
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
        if let Some((source, span)) = blend_src {
            self.typer.require(Extension::DualSourceBlending, "@blend_src", span);
            if source > 1 || location != 0 {
                bail!(self.typer, INVALID_ATTRIBUTE, span, "`@blend_src` must be 0 or 1, and beside `@location(0)`");
            }
        }
        let (interpolation, sampling) = match self.typer.applied(attributes, Kind::Interpolate) {
            Some(interpolate) => self.interpolation(interpolate)?,
            None => (Interpolation::Perspective, Sampling::Center),
        };
        Ok(IoKind::Location { location, blend_src: blend_src.map(|source| source.0), interpolation, sampling })
    }

    fn interpolation(&mut self, Applied { args, span, .. }: Applied<'_>) -> Checked<(Interpolation, Sampling)> {
        let interpolation = self.typer.word(args[0], "interpolation type", Interpolation::ALL, Interpolation::name)?;
        let is_flat = interpolation == Interpolation::Flat;
        let sampling = match args.get(1) {
            Some(&sampling) => self.typer.word(sampling, "sampling", Sampling::ALL, Sampling::name)?,
            None if is_flat => Sampling::First,
            None => Sampling::Center,
        };
        if is_flat != matches!(sampling, Sampling::First | Sampling::Either) {
            let allowed = if is_flat { "`first` or `either`" } else { "`center`, `centroid` or `sample`" };
            bail!(self.typer, INVALID_ATTRIBUTE, span, "`{interpolation}` is sampled at {allowed}, not `{sampling}`");
        }
        Ok((interpolation, sampling))
    }
}

/// Checks that no location is taken twice, and that blend sources come as a pair with nothing else.
pub fn check_locations<'d>(all: impl Iterator<Item = &'d Declared>) -> Result<(), Box<Diagnostic>> {
    let (mut taken, mut blended) = (FxHashMap::default(), None);
    for declared in all {
        let IoKind::Location { location, blend_src, .. } = declared.kind else { continue };
        if let Some(first) = taken.insert((location, blend_src), declared) {
            let error = Diagnostic::error(
                codes::INVALID_INTERFACE,
                declared.span,
                format!("location {location} is used twice"),
            );
            return Err(Box::new(error.label(first.span, "first used here")));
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
