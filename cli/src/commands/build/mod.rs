//! `shc build`.
//!
//! `plan` finds the inputs and refuses what would lose a file, `compile` makes one permutation's products on a worker
//! thread, and `batch` reports and writes them in order. `watch` runs a batch again as files change.

mod args;
mod batch;
mod compile;
mod emit;
mod manifest;
mod names;
mod plan;
mod watch;

pub use self::args::BuildArgs;
use self::batch::Batch;
use self::plan::Plan;
use crate::report::{Reporter, Status};

pub fn run(args: &BuildArgs, reporter: &mut Reporter) -> Status {
    let mut batch = match Plan::new(args) {
        Ok(plan) => Batch::new(plan),
        Err(error) => return reporter.error(&error),
    };
    if args.watch {
        watch::run(&mut batch, reporter)
    }
    batch.build(&Vec::from_iter(0..batch.plan.inputs.len()), reporter).status
}
