//! Says why no overload takes a call's arguments.

use std::cmp::Reverse;

use shc_base::{Diagnostic, Sort, Span, quote};
use shc_consteval::Store;
use shc_types::{Extensions, Op, Scalar, Scalars, Texture};

use super::advice::advice;
use super::pattern::{Component, Pattern, Shape, Size, Textures};
use super::resolve::Mismatch;
use super::{Argument, BUILTINS, Signature, is_function};
use crate::codes;

const OVERLOADS_SHOWN: usize = 3;

/// The error for a call of `op` that [`super::resolve`] refused. `spans` are those of `args`, and the message
/// mentions only what `offered` allows.
#[cold]
pub fn explain(
    store: &Store,
    op: Op,
    args: &[impl Argument],
    spans: &[Span],
    call: Span,
    offered: Extensions,
) -> Diagnostic {
    let all_const = args.iter().all(Argument::is_const);
    let mut attempts: Vec<_> = (BUILTINS[op as usize].overloads.iter())
        .filter(|overload| offered.allow(overload.extension))
        .filter_map(|overload| {
            let mut signature = Signature::new(overload, all_const);
            signature.scalars = signature.scalars.intersection(Scalars::available(offered));
            signature.bind_all(store, args).err().map(|mismatch| (signature, mismatch))
        })
        .collect();
    // The closest overload gets furthest through the arguments. Among those, a wrong type beats a wrong count.
    attempts.order_by(|&(_, mismatch)| {
        Reverse(match mismatch {
            Mismatch::Argument(position, _) => (position, true),
            Mismatch::Surplus(position) => (position, false),
            Mismatch::Missing(_) => (args.len(), false),
        })
    });
    let given = |position: usize| quote(&store.display(args[position].ty()).to_string());
    let symbol = if op == Op::Negate { "-" } else { op.name() };

    let mut error = match attempts.first() {
        Some(&(ref closest, mismatch)) if is_function(op) => match mismatch {
            Mismatch::Argument(position, &(name, pattern)) => {
                let (wanted, found) = (expectation(closest, pattern), given(position));
                let message = format!("argument `{name}` of `{op}` must be {wanted}, but this is {found}");
                Diagnostic::error(codes::NO_OVERLOAD, spans[position], message)
            }
            Mismatch::Missing((name, _)) => Diagnostic::error(
                codes::ARGUMENT_COUNT,
                call,
                format!("this call of `{op}` lacks the argument `{name}`"),
            ),
            Mismatch::Surplus(position) => {
                Diagnostic::error(codes::ARGUMENT_COUNT, spans[position], format!("too many arguments for `{op}`"))
            }
        },
        _ => {
            let types: Vec<_> = (0..args.len()).map(given).collect();
            Diagnostic::error(codes::NO_OVERLOAD, call, format!("cannot apply `{symbol}` to {}", types.join(" and ")))
        }
    };
    for (signature, _) in attempts.iter().take(OVERLOADS_SHOWN) {
        error = error.note(format!("candidate: {}", spell_overload(op, symbol, signature, offered)));
    }
    match attempts.first().and_then(|(closest, mismatch)| advice(store, op, closest, *mismatch, args)) {
        Some(help) => error.help(help),
        None => error,
    }
}

/// What a parameter must be, given the arguments before it.
fn expectation(signature: &Signature, pattern: Pattern) -> String {
    let spelled = spell(signature, pattern);
    let Some((_, component)) = pattern.as_numeric() else {
        return if matches!(pattern, Pattern::Sampler { .. }) { format!("`{spelled}`") } else { spelled };
    };
    match (component, signature.scalars.concrete().iter().collect::<Vec<_>>().as_slice()) {
        (Component::T, [only]) => format!("`{}`", spelled.replace('T', only.name()).replace(" or ", "` or `")),
        (Component::T, several) if spelled == "T" => format!("one of {}", list(several)),
        (Component::T, several) => format!("`{}` with T one of {}", spelled.replace(" or ", "` or `"), list(several)),
        _ => format!("`{}`", spelled.replace(" or ", "` or `")),
    }
}

fn list(scalars: &[Scalar]) -> String {
    scalars.iter().map(|scalar| scalar.name()).collect::<Vec<_>>().join(", ")
}

/// An overload in words.
#[derive(Clone, Debug)]
pub struct SpelledOverload {
    /// Each as `name: type`, in brackets if a call may lack it. An operand is only its type.
    pub params: Vec<String>,
    /// Absent if it returns nothing.
    pub result: Option<String>,
    /// What `T` and `V` stand for, as in `V is T or vecN<T> and T is f32, f16`.
    pub condition: Option<String>,
}

/// The overloads of `op` that `offered` allows.
pub fn spell_overloads(op: Op, offered: Extensions) -> impl Iterator<Item = SpelledOverload> {
    let overloads = BUILTINS[op as usize].overloads.iter().filter(move |overload| offered.allow(overload.extension));
    overloads.map(move |overload| spell_parts(op, &Signature::new(overload, false), offered))
}

/// An overload in general, except that what follows from the call's texture is filled in.
fn spell_parts(op: Op, attempt: &Signature, offered: Extensions) -> SpelledOverload {
    let mut general = Signature { texture: attempt.texture, ..Signature::new(attempt.overload, false) };
    general.scalars = general.scalars.intersection(Scalars::available(offered));
    let spell = |pattern| match pattern {
        Pattern::Numeric(Shape::Either, Component::T) => "V".to_owned(),
        Pattern::Numeric(Shape::Either, _) if !is_function(op) => format!("({})", spell(&general, pattern)),
        _ => spell(&general, pattern),
    };
    let params = general.params().map(|(name, pattern)| match pattern {
        _ if !is_function(op) => spell(pattern),
        Pattern::Offset | Pattern::LineOffset => format!("[{name}: {}]", spell(pattern)),
        Pattern::Layer if general.texture.is_none() => format!("[{name}: {}]", spell(pattern)),
        _ => format!("{name}: {}", spell(pattern)),
    });
    let scalars: Vec<_> = general.scalars.iter().collect();
    let uses_v = general.params().any(|param| matches!(param.1, Pattern::Numeric(Shape::Either, Component::T)));
    SpelledOverload {
        params: params.collect(),
        result: Some(general.overload.result).filter(|result| !matches!(result, Pattern::Void)).map(spell),
        condition: (!scalars.is_empty())
            .then(|| format!("{}T is {}", if uses_v { "V is T or vecN<T> and " } else { "" }, list(&scalars))),
    }
}

fn spell_overload(op: Op, symbol: &str, attempt: &Signature, offered: Extensions) -> String {
    let SpelledOverload { params, condition, .. } = spell_parts(op, attempt, offered);
    let text = match params.as_slice() {
        params if is_function(op) => format!("{op}({})", params.join(", ")),
        [operand] => format!("{symbol}{operand}"),
        operands => operands.join(&format!(" {symbol} ")),
    };
    condition.into_iter().fold(text, |text, condition| format!("{text}, where {condition}"))
}

fn spell(signature: &Signature, pattern: Pattern) -> String {
    if let Some((shape, component)) = pattern.as_numeric() {
        return spell_numeric(signature, shape, component);
    }
    let numbers =
        |writes| format!("{} array of numbers in `storage` or `workgroup`", if writes { "a writable" } else { "an" });
    match pattern {
        Pattern::Texture(set) => signature.texture.map_or_else(|| spell_textures(set), |texture| texture.to_string()),
        Pattern::Sampler { comparison: true } => "sampler_comparison".into(),
        Pattern::Sampler { comparison: false } => "sampler".into(),
        Pattern::AtomicPointer { writes } => {
            // Only wgpu's dialect has atomics that some operations do not take.
            let takes_floats = signature.overload.scalars.contains(Scalar::F32);
            let is_wide = signature.scalars.contains(Scalar::U64);
            let kind = if is_wide && !takes_floats {
                "a writable integer"
            } else if is_wide && writes {
                "a writable"
            } else {
                "an"
            };
            format!("a pointer to {kind} atomic")
        }
        Pattern::AtomicPairPointer => "a pointer to an `atomic<vec2u>`".into(),
        Pattern::AccelerationStructure => "an acceleration structure".into(),
        Pattern::Ray(which) => format!("a `{which}`"),
        Pattern::RayQueryPointer { vertex_return: false } => "a pointer to a `ray_query`".into(),
        Pattern::RayQueryPointer { vertex_return: true } => "a pointer to a `ray_query<vertex_return>`".into(),
        Pattern::HitObjectPointer => "a pointer to a `hit_object`".into(),
        Pattern::PayloadPointer => "a pointer to a `ray_payload` or `incoming_ray_payload` variable".into(),
        Pattern::Matrix(None) | Pattern::Unnamed => "a cooperative matrix".into(),
        Pattern::Matrix(Some(role)) => format!("a {role} ({}) cooperative matrix", role.letter()),
        Pattern::ArrayPointer { writes } => format!("a pointer to {}", numbers(writes)),
        Pattern::ElementPointer { writes } => format!("a pointer to an element of {}", numbers(writes)),
        Pattern::Triangle => "array<vec3<f32>, 3>".into(),
        Pattern::Loaded => "what the pointer points to".into(),
        Pattern::View => "a pointer to the template's type".into(),
        Pattern::Struct(_) => "a structure of two members".into(),
        Pattern::Void => "nothing".into(),
        Pattern::Numeric(..) | Pattern::Layer | Pattern::Offset | Pattern::LineOffset | Pattern::ConstBelow(_) => {
            unreachable!("these are numeric")
        }
        Pattern::RuntimeArrayPointer => "a pointer to a runtime-sized array".into(),
        Pattern::WorkgroupPointer => "a workgroup pointer to an atomic or a constructible type".into(),
        Pattern::BufferPointer => "a pointer to a buffer".into(),
    }
}

fn spell_numeric(signature: &Signature, shape: Shape, component: Component) -> String {
    let scalar = match component {
        Component::T => "T",
        Component::Is(scalar) => scalar.name(),
        Component::Index => "i32|u32",
        Component::Exponent => "i32",
        Component::Channel => signature.texture.map(Texture::channel).map_or("channel", Scalar::name),
    };
    let size = |size: Size| match signature.sizes[size as usize] {
        0 => format!("{size:?}"),
        known => known.to_string(),
    };
    let lanes = match shape {
        Shape::Matrix(columns, rows) => return format!("mat{}x{}<{scalar}>", size(columns), size(rows)),
        Shape::Lanes(lanes) => Some(lanes.to_string()),
        Shape::Vector(lanes) => Some(size(lanes)),
        Shape::Either => Some(size(Size::N)).filter(|lanes| lanes != "N"),
        _ => signature.texture.and_then(|texture| shape.lanes_for(texture)).map(|lanes| lanes.to_string()),
    };
    match lanes.as_deref() {
        Some("1") => scalar.to_owned(),
        Some(lanes) => format!("vec{lanes}<{scalar}>"),
        None => format!("{scalar} or vecN<{scalar}>"),
    }
}

fn spell_textures(set: Textures) -> String {
    let words = |part: Textures| {
        let names = (set & part).iter_names().map(|(name, _)| name.to_lowercase().replace('_', " "));
        let digit_first = |name: String| match name.strip_prefix('d').filter(|rest| rest.starts_with(['1', '2', '3'])) {
            Some(rest) => format!("{}d{}", &rest[..1], &rest[1..]),
            None => name,
        };
        names.map(digit_first).collect::<Vec<_>>().join("/")
    };
    match (set.contains(Textures::CLASSES), set.contains(Textures::LAYOUTS)) {
        (true, _) if set.contains(Textures::BUFFER) => "a texel buffer".into(),
        (false, _) if set.contains(Textures::BUFFER) => "a `read_write` texel buffer".into(),
        (false, _) if set.contains(Textures::ATOMIC_STORAGE) => {
            "a storage texture with the access mode `atomic`".into()
        }
        (true, true) => "a texture".into(),
        (true, false) => format!("a {} texture", words(Textures::LAYOUTS)),
        _ => format!("a {} texture ({})", words(Textures::CLASSES), words(Textures::LAYOUTS)),
    }
}
