//! Advice for what people bring from other languages and from older WGSL, and for mistakes with types.

use shc_base::{Diagnostic, Remedy, Span, abridge, quote};
use shc_types::{Extension, Extensions, Scalar, Type, TypeId, TypeTable};

use super::type_rules::{override_size, spell};
use super::typed::Typed;
use crate::codes;

/// A foreign name, and what to write in WGSL.
const TRANSLATIONS: &[(&str, &str)] = &[
    ("push_constant", "immediate"),
    ("float", "f32"),
    ("double", "f32"),
    ("half", "f16"),
    ("int", "i32"),
    ("uint", "u32"),
    ("mat2", "mat2x2f"),
    ("mat3", "mat3x3f"),
    ("mat4", "mat4x4f"),
    ("mat2f", "mat2x2f"),
    ("mat3f", "mat3x3f"),
    ("mat4f", "mat4x4f"),
    ("sampler2D", "texture_2d<f32>` and a separate `sampler"),
    ("samplerCube", "texture_cube<f32>` and a separate `sampler"),
    ("texture2D", "texture_2d<f32>"),
    ("Texture2D", "texture_2d<f32>"),
    ("SamplerState", "sampler"),
    ("texture", "textureSample"),
    ("textureLod", "textureSampleLevel"),
    ("textureGrad", "textureSampleGrad"),
    ("tex2D", "textureSample"),
    ("imageSize", "textureDimensions"),
    ("textureSize", "textureDimensions"),
    ("texelFetch", "textureLoad"),
    ("imageLoad", "textureLoad"),
    ("imageStore", "textureStore"),
    ("lerp", "mix"),
    ("frac", "fract"),
    ("fmod", "a % b"),
    ("mul", "a * b"),
    ("rsqrt", "inverseSqrt"),
    ("inversesqrt", "inverseSqrt"),
    ("smoothStep", "smoothstep"),
    ("dFdx", "dpdx"),
    ("dFdy", "dpdy"),
    ("ddx", "dpdx"),
    ("ddy", "dpdy"),
    ("barrier", "workgroupBarrier"),
    ("GroupMemoryBarrierWithGroupSync", "workgroupBarrier"),
    ("InterlockedAdd", "atomicAdd"),
    ("atomicCompSwap", "atomicCompareExchangeWeak"),
    ("lessThan", "a < b"),
    ("lessThanEqual", "a <= b"),
    ("greaterThan", "a > b"),
    ("greaterThanEqual", "a >= b"),
    ("equal", "a == b"),
    ("notEqual", "a != b"),
    ("not", "!a"),
    ("ignore", "_ = a"),
    ("roundEven", "round"),
    ("bitCount", "countOneBits"),
    ("countbits", "countOneBits"),
    ("findMSB", "firstLeadingBit"),
    ("findLSB", "firstTrailingBit"),
    ("bitfieldExtract", "extractBits"),
    ("bitfieldInsert", "insertBits"),
    ("bitfieldReverse", "reverseBits"),
    ("packHalf2x16", "pack2x16float"),
    ("unpackHalf2x16", "unpack2x16float"),
    ("packUnorm4x8", "pack4x8unorm"),
    ("unpackUnorm4x8", "unpack4x8unorm"),
    ("floatBitsToInt", "bitcast<i32>"),
    ("intBitsToFloat", "bitcast<f32>"),
    ("asint", "bitcast<i32>"),
    ("floatBitsToUint", "bitcast<u32>"),
    ("uintBitsToFloat", "bitcast<f32>"),
    ("asuint", "bitcast<u32>"),
    ("asfloat", "bitcast<f32>"),
    ("gl_Position", "@builtin(position)` on the entry point's result, and `return"),
    ("gl_FragColor", "@location(0)` on the entry point's result, and `return"),
    ("gl_FragDepth", "@builtin(frag_depth)"),
    ("gl_FrontFacing", "@builtin(front_facing)"),
    ("gl_VertexID", "@builtin(vertex_index)"),
    ("gl_InstanceID", "@builtin(instance_index)"),
    ("gl_InstanceIndex", "@builtin(instance_index)"),
    ("gl_LocalInvocationID", "@builtin(local_invocation_id)"),
    ("gl_LocalInvocationIndex", "@builtin(local_invocation_index)"),
    ("gl_WorkGroupID", "@builtin(workgroup_id)"),
    ("gl_FragCoord", "@builtin(position)"),
    ("gl_VertexIndex", "@builtin(vertex_index)"),
    ("gl_GlobalInvocationID", "@builtin(global_invocation_id)"),
];

/// Names that WGSL has nothing like, and what to do without them.
const ABSENT: &[(&[&str], &str)] = &[
    (&["i8", "u8"], "WGSL's scalar types are bool, i32, u32, f32 and f16"),
    (&["void"], "a function that returns nothing has no `->`"),
    (&["inverse"], "WGSL cannot invert a matrix; pass the inverse from the host"),
    (
        &["isnan", "isNan", "isinf", "isInf", "isFinite"],
        "WGSL may assume that floats are finite, so it has no such test",
    ),
];

/// As [`TRANSLATIONS`], for the names of attributes and the words that they take.
const ATTRIBUTE_WORDS: &[(&str, &str)] = &[
    ("stage", "@vertex`, `@fragment` or `@compute"),
    ("numthreads", "@workgroup_size"),
    ("flat", "@interpolate(flat)"),
    ("frag_coord", "position"),
    ("vertex_id", "vertex_index"),
    ("instance_id", "instance_index"),
    ("local_invocation_idx", "local_invocation_index"),
];

/// The error for an attribute, or a word in one, that is not among `known`. It offers WGSL's form of a foreign word, or
/// else the nearest known one.
#[cold]
pub fn unknown_word(what: &str, text: &str, span: Span, known: Vec<&str>) -> Diagnostic {
    let mut error = Diagnostic::error(codes::INVALID_ATTRIBUTE, span, format!("unknown {what} {}", quote(text)));
    if !known.is_empty() {
        error = error.note(format!("possible here: {}", known.join(", ")));
    }
    match ATTRIBUTE_WORDS.iter().find(|(foreign, _)| *foreign == text) {
        Some((_, wgsl)) => error.help(format!("use `{wgsl}`")),
        None => error.suggest(text, known),
    }
}

/// The stems of GLSL's and HLSL's vector types, with WGSL's component type.
const VECTOR_STEMS: &[(&str, &str)] = &[
    ("float", "f32"),
    ("half", "f16"),
    ("int", "i32"),
    ("uint", "u32"),
    ("bool", "bool"),
    ("ivec", "i32"),
    ("uvec", "u32"),
    ("bvec", "bool"),
];

/// What to write in place of a name that WGSL does not have.
pub fn foreign_name(name: &str) -> Option<String> {
    let absent = || ABSENT.iter().find(|(names, _)| names.contains(&name)).map(|(_, help)| (*help).to_owned());
    translate(name).map(|wgsl| format!("`{name}` is not WGSL; use `{wgsl}`")).or_else(absent)
}

fn translate(name: &str) -> Option<String> {
    if let Some((_, wgsl)) = TRANSLATIONS.iter().find(|(foreign, _)| *foreign == name) {
        return Some((*wgsl).to_owned());
    }
    let (stem, shape) = name.split_at(name.find(['2', '3', '4'])?);
    let (_, scalar) = VECTOR_STEMS.iter().find(|(foreign, _)| *foreign == stem)?;
    match shape.as_bytes() {
        [_] => Some(format!("vec{shape}<{scalar}>")),
        [_, b'x', b'2'..=b'4'] => Some(format!("mat{shape}<{scalar}>")),
        _ => None,
    }
}

#[cold]
pub fn mismatch(store: &TypeTable, value: Typed, target: TypeId) -> Diagnostic {
    let message = format!("expected {}, but found {}", spell(store, target), spell(store, value.ty));
    let error = Diagnostic::error(codes::TYPE_MISMATCH, value.span, message);
    let same_shape =
        target.component().zip(value.ty.component()).is_some_and(|(to, _)| value.ty.with_component(to) == target);
    let name = store.display(target).to_string();
    match (store.ty(value.ty), store.ty(target)) {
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
        _ if override_size(store, value.ty).zip(override_size(store, target)).is_some_and(|(a, b)| a != b) => {
            error.help("types sized by overrides are the same only if both sizes are the bare name of one override")
        }
        _ => error,
    }
}

#[cold]
pub fn wrong_parts(store: &TypeTable, ty: TypeId, args: &[Typed], wanted: &str, span: Span) -> Diagnostic {
    const SHOWN: usize = 6;
    let (name, given) = (spell(store, ty), abridge(args.iter().map(|arg| spell(store, arg.ty)), SHOWN));
    let error = Diagnostic::error(codes::NO_OVERLOAD, span, format!("{name} is made from {wanted}, not from {given}"));
    match (store.ty(ty), args) {
        (Type::Matrix { .. }, [one]) if one.ty.is_scalar() => {
            error.help("WGSL has no diagonal constructor; give each column")
        }
        (Type::Matrix { .. }, [one]) if one.ty.is_matrix() => error
            .help("a matrix is not resized by itself; give each column, as in `mat3x3(m[0].xyz, m[1].xyz, m[2].xyz)`"),
        _ if ty.lanes().is_some() && args.len() == 1 && args[0].ty.lanes() > ty.lanes() => {
            error.help(format!("to drop components, write `.{}`", &"xyz"[..ty.lanes().unwrap_or(1).into()]))
        }
        _ => error,
    }
}

#[cold]
pub fn missing_extension(extension: Extension, what: &str, span: Span) -> Diagnostic {
    let Some(directive) = extension.directive() else {
        return Diagnostic::error(codes::MISSING_ENABLE, span, format!("`{what}` is not WGSL"))
            .remedy(Remedy::UseWgpuDialect);
    };
    let error = Diagnostic::error(codes::MISSING_ENABLE, span, format!("`{what}` needs the `{extension}` extension"));
    let help = format!("add `{directive} {extension};` at the top of the file");
    if Extensions::WGPU.contains(extension) {
        error.remedy(Remedy::RewriteOrUseWgpuDialect { help })
    } else {
        error.help(help)
    }
}
