//! `shc check`.

use crate::args::CheckArgs;
use crate::report::{Reporter, Status};
use crate::{input, parallel};

pub fn run(args: &CheckArgs, reporter: &mut Reporter) -> Status {
    let options = args.source.options();
    let warnings = |path: &&std::path::PathBuf| input::check(path, &options).map(|shader| shader.warnings().to_vec());
    parallel::for_each(args.inputs.iter(), args.jobs, reporter, warnings, |_, result, reporter| match result {
        Ok(warnings) => {
            reporter.diagnostics(&warnings);
            Status::Done
        }
        Err(error) => reporter.error(&error),
    })
}
