//! `shc reduce`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use clap::{Args, value_parser};
use shc_mutate::{Progress, ReduceError};

use super::mutate::{checked_bytes, read_log, read_module, reject};
use crate::files::interrupt::{self, Deferral};
use crate::files::{output, protect, refusal};
use crate::report::{Reporter, Status};

/// What stands for the candidate module in the command.
const PLACEHOLDER: &str = "{}";

#[derive(Args)]
pub struct ReduceArgs {
    /// The module that was mutated, or `-` for standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// The log of the mutation, or `-` for standard input
    #[arg(long, value_name = "LOG")]
    log: PathBuf,
    /// Where to write the shorter log
    #[arg(short, long, value_name = "SMALL_LOG")]
    output: PathBuf,
    /// Stop the command after this long, and count that as a failure
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = value_parser!(u64).range(1..))]
    timeout: u64,
    /// A command that exits with 0 if the module `{}` shows the bug. It is run without a shell
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub fn run(args: &ReduceArgs, reporter: &mut Reporter) -> Status {
    reduce(args, reporter).unwrap_or_else(|status| status)
}

fn reduce(args: &ReduceArgs, reporter: &mut Reporter) -> Result<Status, Status> {
    check_arguments(args).map_err(|error| reporter.error(&error.into()))?;
    let (module, log) = (read_module(&args.input, reporter)?, read_log(&args.log, reporter)?);
    let deferral = interrupt::defer();
    let scratch = tempfile::tempdir().map_err(|error| reporter.error(&error.into()))?;
    let candidate = scratch.path().join("candidate.spv");

    let (mut last_exit, mut shortest) = (None, log.steps.len());
    let outcome = shc_mutate::reduce(&module, &log, |words, Progress { steps, tests }| {
        if std::mem::replace(&mut shortest, steps) > steps {
            reporter.remark(&format!("{steps} steps left after {tests} tests\n"));
        }
        reporter.activity(&format!("test {}", tests + 1));
        let bytes = checked_bytes(words, reporter)?;
        let exit = fs::write(&candidate, bytes).and_then(|()| run_command(args, &candidate, &deferral));
        if deferral.is_interrupted() {
            return Err(Status::Unusable);
        }
        last_exit = exit.map_err(|error| reporter.error(&error.into()))?;
        Ok(last_exit.is_some_and(|exit| exit.success()))
    });

    drop((scratch, deferral));

    let small = outcome.map_err(|error| {
        let message = match (error, last_exit) {
            (ReduceError::Test(status), _) => return status,
            (ReduceError::NotInteresting, Some(exit)) => {
                let (applied, all) = (module.clone().replay(&log).steps.len(), log.steps.len());
                if applied < all {
                    reporter.remark(&format!("note: only {applied} of {all} steps applied\n"));
                }
                format!("the command must exit with 0 on the whole log's mutant, but it ended with {exit}")
            }
            (ReduceError::NotInteresting, None) => {
                format!("the command took over {} s on the whole log's mutant; raise --timeout", args.timeout)
            }
            (ReduceError::AlwaysInteresting, _) => {
                "the command exits with 0 on the module itself, so no step of the log is the cause".into()
            }
        };
        reject(message, reporter)
    })?;
    reporter.remark(&format!("reduced {} steps to {}\n", log.steps.len(), small.steps.len()));
    Ok(reporter.io(output::write(&args.output, small.to_string().as_bytes())))
}

/// Finds what mistakes it can before the work, which may take hours.
fn check_arguments(args: &ReduceArgs) -> io::Result<()> {
    if !args.command.iter().any(|word| word.to_str().is_some_and(|word| word.contains(PLACEHOLDER))) {
        return Err(refusal(format!("the command needs a `{PLACEHOLDER}` to stand for the module under test")));
    }
    protect::sources(&args.output, &[&args.input, &args.log])?;
    output::check_writable(&args.output)
}

/// Runs the command on `candidate`. There is no exit status if it runs out of time or shc is interrupted.
fn run_command(args: &ReduceArgs, candidate: &Path, deferral: &Deferral) -> io::Result<Option<ExitStatus>> {
    let mut words = args.command.iter().map(|word| match word.to_str() {
        Some(text) => Vec::from_iter(text.split(PLACEHOLDER).map(OsString::from)).join(candidate.as_os_str()),
        None => word.clone(),
    });
    let program = words.next().unwrap_or_default();
    let started =
        Command::new(&program).args(words).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let mut child =
        started.map_err(|error| io::Error::other(format!("cannot run `{}`: {error}", program.display())))?;
    let start = Instant::now();
    while start.elapsed().as_secs() < args.timeout && !deferral.is_interrupted() {
        if let Some(exit) = child.try_wait()? {
            return Ok(Some(exit));
        }
        // Waiting adds at most a tenth to the command's own time.
        thread::sleep((start.elapsed() / 10).clamp(Duration::from_millis(1), Duration::from_millis(100)));
    }
    child.kill()?;
    child.wait().map(|_| None)
}
