//! The commands and their arguments.

use std::num::NonZero;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};
use shc::build::DepfileFormat;
use shc::{Feature, Target};

use crate::options::{CodeFlags, SourceFlags};

/// A fast, conformant WGSL to SPIR-V compiler.
#[derive(Parser)]
#[command(name = "shc", version, args_override_self = true, after_help = EXIT_CODES)]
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
    /// Compile WGSL or WESL to SPIR-V
    Build(BuildArgs),
    /// Say whether shaders are valid, without building them
    Check(CheckArgs),
    /// Print a shader's bindings, interfaces and requirements as JSON
    Reflect(ReflectArgs),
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
pub struct BuildArgs {
    /// Shaders, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    pub inputs: Vec<PathBuf>,
    /// The output file, or `-` for standard output [default: beside the input; standard output for spvasm, ir and
    /// reflection]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Write each output here, named after its input
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    pub out_dir: Option<PathBuf>,
    /// Repeat under the output folder the folders that the inputs have under this one
    #[arg(long, value_name = "DIR", requires = "out_dir")]
    pub relative_to: Option<PathBuf>,
    /// What to write
    #[arg(long, value_name = "KIND", default_value = "spv")]
    pub emit: Emit,
    /// The name of the array in a C header [default: the output's name, then `_spv`]
    #[arg(long, value_name = "NAME", value_parser = c_identifier)]
    pub symbol: Option<String>,
    /// Also write reflection as JSON
    #[arg(long, value_name = "OUT")]
    pub reflect: Option<PathBuf>,
    /// Also list the files that were read, for Make or Ninja
    #[arg(long, value_name = "OUT")]
    pub depfile: Option<PathBuf>,
    /// Write the depfile for one program, which admits more paths [default: for both]
    #[arg(long, value_name = "FORMAT", requires = "depfile", value_parser = one_of(DEPFILE_FORMATS))]
    pub depfile_format: Option<DepfileFormat>,
    /// List the rewrite rules that fired, on standard error
    #[arg(long)]
    pub explain: bool,
    /// Keep running, and rebuild a shader when it or anything that it imports changes
    #[arg(long)]
    pub watch: bool,
    /// How many inputs to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub source: SourceFlags,
    #[command(flatten)]
    pub code: CodeFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    Spv,
    Spvasm,
    Ir,
    CHeader,
    Reflection,
}

impl Emit {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Spv => "spv",
            Self::Spvasm => "spvasm",
            Self::Ir => "ir",
            Self::CHeader => "h",
            Self::Reflection => "json",
        }
    }

    /// Whether a file's contents are those of an earlier output of this kind.
    pub fn wrote(self, contents: &[u8]) -> bool {
        let text = || String::from_utf8_lossy(contents);
        match self {
            // The third word names the producer, and shc leaves it zero.
            Self::Spv => shc::spirv::from_bytes(contents)
                .is_ok_and(|words| words.starts_with(&[0x0723_0203]) && words.get(2) == Some(&0)),
            Self::Spvasm => text().lines().take(3).any(|line| line == "; Generator: 0x00000000"),
            Self::Ir => ["entry ", "fn "].iter().all(|start| text().lines().any(|line| line.starts_with(start))),
            Self::CHeader => contents.starts_with(b"/* Generated by shc."),
            Self::Reflection => shc::reflection::Reflection::from_json(&text()).is_ok(),
        }
    }
}

#[derive(Args)]
pub struct CheckArgs {
    /// Shaders, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    pub inputs: Vec<PathBuf>,
    /// How many inputs to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub source: SourceFlags,
}

#[derive(Args)]
pub struct ReflectArgs {
    /// A shader, or `-` for standard input
    #[arg(value_name = "FILE")]
    pub input: PathBuf,
    /// Where to write the JSON
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    pub output: PathBuf,
    #[command(flatten)]
    pub source: SourceFlags,
    #[command(flatten)]
    pub code: CodeFlags,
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

const DEPFILE_FORMATS: &[(&str, DepfileFormat)] = &[("make", DepfileFormat::Make), ("ninja", DepfileFormat::Ninja)];

pub const FEATURES: &[(&str, Feature)] = &[
    ("uniform-buffer-standard-layout", Feature::UniformBufferStandardLayout),
    ("scalar-block-layout", Feature::ScalarBlockLayout),
    ("integer-dot-product", Feature::IntegerDotProduct),
    ("integer-functions2", Feature::IntegerFunctions2),
    ("zero-initialize-workgroup-memory", Feature::ZeroInitializeWorkgroupMemory),
    ("robust-buffer-access2", Feature::RobustBufferAccess2),
    ("robust-image-access2", Feature::RobustImageAccess2),
];

fn c_identifier(text: &str) -> Result<String, &'static str> {
    let is_legal =
        text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_legal.then(|| text.to_owned()).ok_or("a C name has only ASCII letters, digits and `_`, and no digit first")
}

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
