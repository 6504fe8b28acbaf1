//! The commands and their arguments.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};
use shc::{Feature, Target};

/// A fast, conformant WGSL to SPIR-V compiler.
#[derive(Parser)]
#[command(name = "shc", version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How to print diagnostics
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human", help_heading = "Messages")]
    pub message_format: MessageFormat,
    /// When to colour diagnostics; `auto` means on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Messages")]
    pub color: ColorChoice,
}

const EXIT_CODES: &str = "Exit codes: 0 done, 1 input rejected, 2 usage or I/O error, 3 a fault in shc itself.";

#[derive(Subcommand)]
pub enum Command {
    /// Check SPIR-V modules from any producer
    Validate(ValidateArgs),
    /// Print a SPIR-V module as assembly
    Dis(DisArgs),
    /// Change a SPIR-V module at random and keep its meaning, to look for driver bugs
    Mutate(crate::mutate::MutateArgs),
    /// Shrink a mutation log while a command still succeeds on the mutant
    Reduce(crate::reduce::ReduceArgs),
    /// Print the script that completes shc's arguments in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum MessageFormat {
    Human,
    Short,
    Json,
}

#[derive(Args)]
pub struct ValidateArgs {
    /// SPIR-V modules, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    pub inputs: Vec<PathBuf>,
    /// Whose rules apply on top of SPIR-V's own
    #[arg(long, default_value = "vulkan1.1", value_parser = environment())]
    pub target: shc::spirv::Environment,
    /// Optional features that the device has
    #[arg(long = "feature", value_name = "FEATURE", value_delimiter = ',', value_parser = one_of(FEATURES))]
    pub features: Vec<Feature>,
}

#[derive(Args)]
pub struct DisArgs {
    /// A SPIR-V module, or `-` for standard input
    #[arg(value_name = "FILE")]
    pub input: PathBuf,
    /// Where to write the assembly
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    pub output: PathBuf,
}

const TARGETS: &[(&str, Target)] = &[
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
];

pub fn target() -> impl TypedValueParser<Value = Target> {
    one_of(TARGETS)
}

fn environment() -> impl TypedValueParser<Value = shc::spirv::Environment> {
    let vulkan = TARGETS.iter().map(|&(name, target)| (name, target.into()));
    one_of(&vulkan.chain([("universal", shc::spirv::Environment::universal())]).collect::<Vec<_>>())
}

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
