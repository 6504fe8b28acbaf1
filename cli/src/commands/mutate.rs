//! `shc mutate`.

use std::io;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args, value_parser};
use shc::Feature;
use shc::spirv::Environment;
use shc_mutate::{Log, MAX_STEPS, Module};

use super::spirv::{read, with_module};
use crate::files::{output, paths, protect, refusal};
use crate::report::{Reporter, Status};

#[derive(Args)]
#[command(group(ArgGroup::new("source").required(true).args(["seed", "replay"])))]
pub struct MutateArgs {
    /// A SPIR-V shader module, or `-` for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Where to write the mutant
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Choose the steps at random, from this number
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many steps to choose
    #[arg(long, value_name = "N", default_value_t = 100, conflicts_with = "replay")]
    #[arg(value_parser = value_parser!(u64).range(..=MAX_STEPS as u64))]
    steps: u64,
    /// Apply the steps of this log, or of standard input for `-`, skipping those that do not apply
    #[arg(long, value_name = "LOG")]
    replay: Option<PathBuf>,
    /// Where to write the steps that were applied
    #[arg(long, value_name = "LOG")]
    log: Option<PathBuf>,
}

pub fn run(args: &MutateArgs, reporter: &mut Reporter) -> Status {
    mutate(args, reporter).unwrap_or_else(|status| status)
}

fn mutate(args: &MutateArgs, reporter: &mut Reporter) -> Result<Status, Status> {
    check_outputs(args).map_err(|error| reporter.error(&error.into()))?;
    let mut module = read_module(&args.input, reporter)?;
    let (wanted, applied) = match &args.replay {
        Some(path) => {
            let log = read_log(path, reporter)?;
            (log.steps.len(), module.replay(&log))
        }
        None => (args.steps as usize, module.mutate(args.seed.unwrap_or_default(), args.steps as usize)),
    };
    if applied.steps.len() < wanted {
        reporter.remark(&format!("note: only {} of {wanted} steps applied\n", applied.steps.len()));
    }
    let mutant = checked_bytes(&module.words(), reporter)?;
    let log = applied.to_string();
    let log = args.log.as_deref().map(|path| (path, log.as_bytes()));
    Ok(reporter.io(output::write_all(&Vec::from_iter([(&*args.output, &*mutant)].into_iter().chain(log)))))
}

/// A log is of no use without the module that it was made from, so neither may be lost.
fn check_outputs(args: &MutateArgs) -> io::Result<()> {
    let inputs = Vec::from_iter([&args.input].into_iter().chain(&args.replay));
    protect::sources(&args.output, &inputs)?;
    let Some(log) = &args.log else { return Ok(()) };
    let same_file = paths::identity(log).is_some_and(|log| Some(log) == paths::identity(&args.output));
    if same_file || paths::is_standard(log) && paths::is_standard(&args.output) {
        return Err(refusal(format!("the mutant and its log cannot both go to `{}`", log.display())));
    }
    protect::sources(log, &inputs)
}

/// The rules that the transformations rely on and keep. Which device the module is for makes no difference to them.
fn environment() -> Environment {
    Environment::universal().feature(Feature::ScalarBlockLayout)
}

pub fn read_module(path: &Path, reporter: &mut Reporter) -> Result<Module, Status> {
    let words =
        with_module(path, reporter, |words| shc::spirv::validate(words, environment()).map(|()| words.to_vec()))?;
    Module::load(&words).map_err(|error| reject(format!("`{}`: {error}", path.display()), reporter))
}

pub fn read_log(path: &Path, reporter: &mut Reporter) -> Result<Log, Status> {
    let name = path.to_string_lossy();
    let bytes = read(path, &name, reporter)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    text.parse().map_err(|error| reject(format!("`{name}`, {error}"), reporter))
}

/// A mutant's bytes. An invalid one would be taken for a driver's bug, so none is let out.
pub fn checked_bytes(words: &[u32], reporter: &mut Reporter) -> Result<Vec<u8>, Status> {
    shc::spirv::validate(words, environment()).map_err(|error| match error.kind() {
        shc::spirv::ErrorKind::Limit => reject(format!("the mutant is too large: {error}"), reporter),
        _ => {
            reporter.diagnostics(&[error.to_diagnostic("the mutant, which a fault in shc itself made invalid")]);
            Status::Fault
        }
    })?;
    Ok(words.iter().flat_map(|word| word.to_le_bytes()).collect())
}

/// Reports a module, log or command that was read but cannot be used.
pub fn reject(message: String, reporter: &mut Reporter) -> Status {
    reporter.error(&refusal(message).into());
    Status::Rejected
}
