//! `shc check`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;
use shc::{Diagnostic, Error, Options, SourceCache};

use crate::files::input;
use crate::flags::SourceFlags;
use crate::parallel;
use crate::report::{Reporter, Status};

#[derive(Args)]
pub struct CheckArgs {
    /// Shaders, folders of them, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// How many inputs to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub source: SourceFlags,
}

pub fn run(args: &CheckArgs, reporter: &mut Reporter) -> Status {
    each(args, reporter, |path, options| args.source.check(path, options).map(|shader| shader.warnings().to_vec()))
}

/// Reports what `judge` says of each input, in order.
pub fn each(
    args: &CheckArgs,
    reporter: &mut Reporter,
    judge: impl Fn(&Path, &Options) -> Result<Vec<Diagnostic>, Error> + Sync,
) -> Status {
    let inputs = match input::expand(&args.inputs) {
        Ok(inputs) => inputs,
        Err(error) => return reporter.error(&error.into()),
    };
    let cache = (inputs.len() > 1).then(SourceCache::new);
    let (options, mut status) = (cache.iter().cloned().fold(args.source.options(), Options::cache), Status::Done);
    parallel::for_each(
        inputs.iter().enumerate(),
        parallel::threads(args.jobs, inputs.len()),
        |(_, path)| judge(path, &options),
        |(index, _), verdict| {
            status = status.max(verdict.map_or(Status::Fault, |verdict| reporter.verdict(verdict)));
            reporter.progress(index + 1, inputs.len());
            Vec::new()
        },
    );
    if let Some(cache) = cache {
        status = status.max(reporter.verdict(cache.check_definitions(&options)));
    }
    reporter.end_batch();
    status
}
