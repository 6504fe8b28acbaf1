//! `shc check`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;

use crate::files::input;
use crate::flags::SourceFlags;
use crate::parallel;
use crate::report::{Reporter, Status};

#[derive(Args)]
pub struct CheckArgs {
    /// Shaders, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// How many inputs to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    source: SourceFlags,
}

pub fn run(args: &CheckArgs, reporter: &mut Reporter) -> Status {
    let options = args.source.options();
    let warnings = |path: &&PathBuf| input::check(path, &options).map(|shader| shader.warnings().to_vec());
    parallel::for_each(args.inputs.iter(), args.jobs, reporter, warnings, |_, result, reporter| match result {
        Ok(warnings) => {
            reporter.diagnostics(&warnings);
            Status::Done
        }
        Err(error) => reporter.error(&error),
    })
}
