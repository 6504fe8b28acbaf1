//! Errors about names, and the advice for what people bring from other languages and from older WGSL.

use shc_frontend::{Diagnostic, Span, Symbol};

use super::scope::Entity;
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
    ("sampler2D", "texture_2d<f32>` and a separate `sampler"),
    ("samplerCube", "texture_cube<f32>` and a separate `sampler"),
    ("texture2D", "texture_2d<f32>"),
    ("Texture2D", "texture_2d<f32>"),
    ("SamplerState", "sampler"),
    ("texture", "textureSample"),
    ("textureLod", "textureSampleLevel"),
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
    ("floatBitsToUint", "bitcast<u32>"),
    ("uintBitsToFloat", "bitcast<f32>"),
    ("asuint", "bitcast<u32>"),
    ("asfloat", "bitcast<f32>"),
    ("gl_Position", "@builtin(position)` on the entry point's result, and `return"),
    ("gl_FragCoord", "@builtin(position)"),
    ("gl_VertexIndex", "@builtin(vertex_index)"),
    ("gl_GlobalInvocationID", "@builtin(global_invocation_id)"),
];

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
        if let Some(wgsl) = translate(text) {
            return error.help(format!("`{text}` is not WGSL; use `{wgsl}`"));
        }
        if matches!(text, "f64" | "i64" | "u64" | "i16" | "u16" | "i8" | "u8") {
            return error.note("WGSL's scalar types are bool, i32, u32, f32 and f16");
        }
        let locals = self.scopes.locals.iter().rev().map(|local| local.name.symbol);
        let declared = self.ast.names.symbols().filter(|symbol| {
            !matches!(self.scopes.meanings[symbol.index()], Entity::Unknown | Entity::Poisoned | Entity::Predeclared(_))
        });
        let own = locals.chain(declared).take(CANDIDATES).map(|symbol| self.text(symbol));
        error.suggest(text, own.chain(predeclared::all().map(|entry| entry.0)))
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
            Entity::Local(index) if hides => {
                error.label(self.scopes.locals[index as usize].name.span, format!("this hides WGSL's own {name}"))
            }
            _ if hides => error.note(format!("a declaration in this module hides WGSL's own {name}")),
            _ => error,
        })
    }

    /// Reports a type generator with the wrong number of template arguments.
    #[cold]
    pub(super) fn wrong_template(&mut self, symbol: Symbol, span: Span, generator: Generator) -> Reported {
        let form = match generator {
            Generator::Vector(_) | Generator::Matrix(..) | Generator::SampledTexture(_) => "<f32>",
            Generator::Array | Generator::BindingArray => "<element, count>",
            Generator::Atomic => "<u32>",
            Generator::Pointer => "<function, f32>",
            Generator::Buffer => "<bytes>",
            Generator::StorageTexture(_) => "<rgba8unorm, write>",
        };
        let name = self.text(symbol);
        let error = Diagnostic::error(
            codes::INVALID_TYPE,
            span,
            format!("`{name}` has the wrong number of template arguments"),
        );
        self.report(error.help(format!("write it as `{name}{form}`")))
    }
}
