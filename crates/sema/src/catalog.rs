//! The language's own names and words, as an editor offers and explains them.
//!
//! Each function gives what `extensions` allows: pass [`crate::Inspection::enabled`], or [`Extensions::ALL`] for
//! everything.

use shc_types::{
    BuiltinValue, DepthMode, EarlyDepthTest, Extension, Extensions, Interpolation, Op, Sampling, TypeTable,
};

pub use crate::builtins::SpelledOverload;
use crate::check::module::builtin_values::builtin_rule;
pub use crate::check::module::directives::extension_names;
use crate::check::typer::attributes::Kind;
use crate::predeclared::{self, Predeclared};
use crate::program::Rule;

/// A name that a module has without declaring it.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub text: &'static str,
    pub kind: NameKind,
    pub extension: Option<Extension>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Type,
    /// A type with a template list, such as the `example`.
    Generator {
        example: &'static str,
    },
    Function(Op),
    /// A u32.
    Constant(u32),
    AddressSpace,
    Access,
    TexelFormat,
}

fn describe((text, meaning): (&'static str, Predeclared)) -> Name {
    let kind = match meaning {
        Predeclared::Numeric(_)
        | Predeclared::Handle(_)
        | Predeclared::Sampler { .. }
        | Predeclared::RayStruct(_)
        | Predeclared::HitObject => NameKind::Type,
        Predeclared::Generic(generator) => NameKind::Generator { example: generator.example() },
        Predeclared::Builtin(op) => NameKind::Function(op),
        Predeclared::RayConstant(value) => NameKind::Constant(value.into()),
        Predeclared::Space(_) => NameKind::AddressSpace,
        Predeclared::Access(_) => NameKind::Access,
        Predeclared::Format(_) => NameKind::TexelFormat,
    };
    Name { text, kind, extension: meaning.extension() }
}

/// Whatever extension it needs.
pub fn find(name: &str) -> Option<Name> {
    predeclared::entry(name).map(describe)
}

/// In no useful order.
pub fn names(extensions: Extensions) -> impl Iterator<Item = Name> {
    predeclared::all(extensions).map(describe)
}

/// A builtin's overloads. `bitcast` and `debugPrintf`, whose arguments no list describes, have none.
pub fn overloads(op: Op, extensions: Extensions) -> Vec<SpelledOverload> {
    crate::builtins::spell_overloads(op, extensions).collect()
}

/// The name of each attribute, and whether it takes arguments.
pub fn attributes(extensions: Extensions) -> impl Iterator<Item = (&'static str, bool)> {
    // No source may write `@const`.
    let usable = Kind::ALL.iter().filter(move |&&kind| kind != Kind::Const && extensions.allow(kind.extension()));
    usable.map(|kind| (kind.name(), kind.arity().1 > 0))
}

/// The words that an attribute takes as its argument at `position`; none where it takes an expression.
pub fn attribute_words(attribute: &str, position: usize, extensions: Extensions) -> Vec<String> {
    fn spell<T: ToString>(words: impl IntoIterator<Item = T>) -> Vec<String> {
        words.into_iter().map(|word| word.to_string()).collect()
    }
    match (Kind::from_name(attribute), position) {
        (Some(Kind::Builtin), 0) => {
            spell(BuiltinValue::ALL.iter().filter(|&&value| extensions.allow(builtin_rule(value).extension)))
        }
        (Some(Kind::Builtin), 1) => spell(DepthMode::ALL),
        (Some(Kind::Interpolate), 0) => spell(Interpolation::ALL.iter().filter(|it| extensions.allow(it.extension()))),
        (Some(Kind::Interpolate), 1) => spell(Sampling::ALL),
        (Some(Kind::EarlyDepthTest), 0) => spell(EarlyDepthTest::ALL),
        (Some(Kind::Diagnostic), 0) => spell(["error", "warning", "info", "off"]),
        (Some(Kind::Diagnostic), 1) => {
            spell(Rule::ALL.iter().filter(|rule| rule.applies(extensions)).map(|rule| match rule.vendor() {
                Some(vendor) => format!("{vendor}.{rule}"),
                None => rule.to_string(),
            }))
        }
        _ => Vec::new(),
    }
}

/// The type of a built-in value, in words, with any type in backquotes.
pub fn builtin_value_type(value: BuiltinValue) -> String {
    builtin_rule(value).shape.describe(&TypeTable::default())
}
