//! Errors about names, and the advice for what people bring from other languages and from older WGSL.

use shc_base::{Diagnostic, Span, Symbol};

use super::scope::Entity;
use super::types::Named;
use super::{Checker, Reported};
use crate::codes;
use crate::predeclared::{self, Generator, Predeclared};

/// Bounds the search for a spelling, so that a huge module with many errors stays quick.
const CANDIDATES: usize = 4096;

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
    (&["f64", "i64", "u64", "i16", "u16", "i8", "u8"], "WGSL's scalar types are bool, i32, u32, f32 and f16"),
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

/// Adds what a foreign attribute, or word in an attribute, is in WGSL, or else the nearest of the `known` words.
pub(super) fn suggest_word(error: Diagnostic, text: &str, known: Vec<&str>) -> Diagnostic {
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

impl Checker<'_> {
    #[cold]
    pub(super) fn unknown_name(&self, symbol: Symbol, span: Span) -> Diagnostic {
        let text = self.text(symbol);
        let error =
            Diagnostic::error(codes::UNKNOWN_NAME, span, format!("cannot find {} in this scope", self.name(symbol)));
        if let Some(declared) = self.declared_nearby(symbol, span) {
            let label = if declared.start < span.start {
                "this declaration is not in scope there"
            } else {
                "it is declared only later"
            };
            return error.label(declared, label).help("declare it earlier, in a block that encloses its uses");
        }
        if let Some(wgsl) = translate(text) {
            return error.help(format!("`{text}` is not WGSL; use `{wgsl}`"));
        }
        if let Some((_, help)) = ABSENT.iter().find(|(names, _)| names.contains(&text)) {
            return error.help(*help);
        }
        let locals = self.scopes.locals.iter().rev().map(|local| local.name.symbol);
        let declared = self.ast.names.symbols().filter(|symbol| {
            !matches!(self.scopes.meanings[symbol.index()], Entity::Unknown | Entity::Poisoned | Entity::Predeclared(_))
        });
        let own = locals.chain(declared).take(CANDIDATES).map(|symbol| self.text(symbol));
        error.suggest(text, own.chain(predeclared::all().map(|entry| entry.0)))
    }

    /// The closest declaration of the name in the current function, which must be out of scope at `used`.
    fn declared_nearby(&self, symbol: Symbol, used: Span) -> Option<Span> {
        let function = self.program.functions[self.body.function?].span;
        let names = self.ast.variables.iter().map(|variable| variable.name);
        let places = names.filter(|name| name.symbol == symbol && function.contains(name.span)).map(|name| name.span);
        places.min_by_key(|place| place.start.abs_diff(used.start))
    }

    /// Reports that the name means `entity`, where `wanted` was needed.
    #[cold]
    pub(super) fn wrong_kind(&mut self, symbol: Symbol, span: Span, entity: Entity, wanted: &str) -> Reported {
        let name = self.name(symbol);
        let found = match entity {
            Entity::Function(_) | Entity::Predeclared(Predeclared::Builtin(_)) => "a function",
            Entity::Predeclared(Predeclared::Space(_)) => "an address space",
            Entity::Predeclared(Predeclared::Access(_)) => "an access mode",
            Entity::Predeclared(Predeclared::Format(_)) => "a texel format",
            Entity::Predeclared(_) | Entity::Type(_) => "a type",
            Entity::Global(_) => "a variable",
            _ => "a value",
        };
        let error = Diagnostic::error(codes::WRONG_KIND, span, format!("expected {wanted}, but {name} is {found}"));
        let hides = !matches!(entity, Entity::Predeclared(_)) && predeclared::lookup(self.text(symbol)).is_some();
        self.report(match entity {
            _ if hides && self.is_repeat(&error) => return Reported,
            Entity::Local(index) if hides => {
                error.label(self.scopes.locals[index as usize].name.span, format!("this hides WGSL's own {name}"))
            }
            _ if hides => error.note(format!("a declaration in this module hides WGSL's own {name}")),
            _ => error,
        })
    }

    /// Reports a type generator with the wrong number of template arguments.
    #[cold]
    pub(super) fn wrong_template(&mut self, named: Named<'_>, generator: Generator) -> Reported {
        let form = match generator {
            Generator::Vector(_) | Generator::Matrix(..) | Generator::SampledTexture(_) => "<f32>",
            Generator::Array | Generator::BindingArray => "<element, count>",
            Generator::Atomic => "<u32>",
            Generator::Pointer => "<function, f32>",
            Generator::Buffer => "<bytes>",
            Generator::StorageTexture(_) => "<rgba8unorm, write>",
        };
        let name = self.text(named.symbol);
        let fault = if named.args.is_empty() { "needs" } else { "has the wrong number of" };
        let error = Diagnostic::error(codes::INVALID_TYPE, named.span, format!("`{name}` {fault} template arguments"));
        self.report(error.help(format!("write it as `{name}{form}`")))
    }
}
