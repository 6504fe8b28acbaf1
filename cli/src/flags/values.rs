//! Parsers for the values of flags.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use shc::{Define, Feature, Options, Target};

pub const TARGETS: &[(&str, Target)] = &[
    ("vulkan1.1", Target::Vulkan1_1),
    ("vulkan1.2", Target::Vulkan1_2),
    ("vulkan1.3", Target::Vulkan1_3),
    ("vulkan1.4", Target::Vulkan1_4),
];

pub const FEATURES: &[(&str, Feature)] = &[
    ("uniform-buffer-standard-layout", Feature::UniformBufferStandardLayout),
    ("scalar-block-layout", Feature::ScalarBlockLayout),
    ("integer-dot-product", Feature::IntegerDotProduct),
    ("integer-functions2", Feature::IntegerFunctions2),
    ("zero-initialize-workgroup-memory", Feature::ZeroInitializeWorkgroupMemory),
    ("robust-buffer-access2", Feature::RobustBufferAccess2),
    ("robust-image-access2", Feature::RobustImageAccess2),
];

/// Parses one of a table's names. `vulkan1.2` may be shortened to `1.2`.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    table: &[(&'static str, T)],
) -> impl TypedValueParser<Value = T> + use<T> {
    let table: Vec<_> = table
        .iter()
        .map(|&(name, value)| (PossibleValue::new(name).aliases(name.strip_prefix("vulkan")), value))
        .collect();
    PossibleValuesParser::new(table.iter().map(|(name, _)| name.clone())).try_map(move |given| {
        table.iter().find(|(name, _)| name.matches(&given, false)).map(|&(_, value)| value).ok_or("unknown value")
    })
}

pub type Parsed<T> = Result<T, &'static str>;

pub fn assignment(text: &str) -> Option<(String, &str)> {
    let (name, value) = text.split_once('=')?;
    (!name.is_empty() && !value.is_empty()).then(|| (name.to_owned(), value))
}

pub fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Asks the library whether it takes the options. An empty shader fails for nothing else.
pub fn accepted(options: &Options) -> Result<(), String> {
    shc::check("", options)
        .map(drop)
        .map_err(|error| error.diagnostics().iter().filter_map(shc::Diagnostic::help).collect())
}

/// `NAME` or `NAME=VALUE`.
pub fn define(text: &str) -> Result<(String, Define), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, "true"));
    Ok((define_name(name)?, define_value(value)?))
}

pub fn define_name(name: &str) -> Result<String, String> {
    accepted(&Options::default().define(name, true)).map(|()| name.to_owned())
}

pub fn define_value(value: &str) -> Parsed<Define> {
    let parsed = match (value.parse(), value.strip_prefix("0x")) {
        (Ok(flag), _) => Some(Define::Flag(flag)),
        (_, Some(digits)) => i64::from_str_radix(digits, 16).ok().map(Define::Int),
        _ if value.contains(['.', 'e', 'E']) => finite(value).map(Define::Float),
        _ => value.parse().ok().map(Define::Int),
    };
    parsed.ok_or("the value must be `true`, `false`, or a 64-bit number with no suffix")
}

pub fn c_identifier(text: &str) -> Result<String, &'static str> {
    let is_legal =
        text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_legal.then(|| text.to_owned()).ok_or("a C name has only ASCII letters, digits and `_`, and no digit first")
}
