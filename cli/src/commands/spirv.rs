//! `shc validate` and `shc dis`.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::TypedValueParser;
use shc::Feature;

use crate::files::{input, output, paths, protect};
use crate::flags::values::{FEATURES, TARGETS, one_of};
use crate::report::{Reporter, Status};

#[derive(Args)]
pub struct ValidateArgs {
    /// SPIR-V modules, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Whose rules apply on top of SPIR-V's own
    #[arg(long, default_value = "vulkan1.1", value_parser = environment())]
    target: shc::spirv::Environment,
    /// Optional features that the device has
    #[arg(long = "feature", value_name = "FEATURE", value_delimiter = ',', value_parser = one_of(FEATURES))]
    features: Vec<Feature>,
}

#[derive(Args)]
pub struct DisArgs {
    /// A SPIR-V module, or `-` for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Where to write the assembly
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

fn environment() -> impl TypedValueParser<Value = shc::spirv::Environment> {
    let vulkan = TARGETS.iter().map(|&(name, target)| (name, target.into()));
    one_of(&vulkan.chain([("universal", shc::spirv::Environment::universal())]).collect::<Vec<_>>())
}

pub fn validate(args: &ValidateArgs, reporter: &mut Reporter) -> Status {
    let environment = args.features.iter().fold(args.target, |environment, &feature| environment.feature(feature));
    let verdicts =
        args.inputs.iter().map(|input| with_module(input, reporter, |words| shc::spirv::validate(words, environment)));
    verdicts.filter_map(Result::err).max().unwrap_or(Status::Done)
}

pub fn disassemble(args: &DisArgs, reporter: &mut Reporter) -> Status {
    match with_module(&args.input, reporter, shc::spirv::disassemble) {
        Ok(text) => reporter
            .io(protect::sources(&args.output, &[&args.input])
                .and_then(|()| output::write(&args.output, text.as_bytes()))),
        Err(status) => status,
    }
}

/// Reads a module and hands it to `work`, reporting any failure of either.
pub fn with_module<T>(
    path: &Path,
    reporter: &mut Reporter,
    work: impl FnOnce(&[u32]) -> Result<T, shc::spirv::Error>,
) -> Result<T, Status> {
    let name = if paths::is_standard(path) { input::STDIN_NAME.into() } else { path.to_string_lossy() };
    let bytes = read(path, &name, reporter)?;
    shc::spirv::from_bytes(&bytes).and_then(|words| work(&words)).map_err(|error| {
        reporter.diagnostics(&[error.to_diagnostic(&name)]);
        Status::Rejected
    })
}

/// Reads a file, or standard input for `-`, reporting a failure under `name`.
pub fn read(path: &Path, name: &str, reporter: &mut Reporter) -> Result<Vec<u8>, Status> {
    let bytes = if paths::is_standard(path) {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        std::fs::read(path)
    };
    bytes
        .map_err(|error| reporter.error(&io::Error::new(error.kind(), format!("cannot read `{name}`: {error}")).into()))
}
