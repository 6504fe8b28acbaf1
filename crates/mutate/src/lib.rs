//! Transformations that change a SPIR-V module and keep its meaning, so that a driver which gives two answers has a bug.
//!
//! This crate is internal to shc: its API may change in any release. Use `shc mutate` and `shc reduce`.
//!
//! A [`Step`] is a plain record. Its precondition is safe to ask of any valid module, and once that holds, applying it
//! cannot fail. Every random choice and fresh id is fixed before the record exists, so replaying a [`Log`] gives the
//! same bytes, and [`reduce`] can delete any steps it likes: those that depended on them are skipped.

mod cfg;
mod editor;
mod facts;
mod log;
mod module;
mod place;
mod reduce;
mod transformations;

pub use log::{Log, LogError};
pub use module::{LoadError, Module};
pub use reduce::{Progress, ReduceError, reduce};
pub use transformations::{Step, Transformation};

/// A SPIR-V result id.
type Id = u32;

/// The most steps a log may hold. Each step costs a pass over the module, which grows with each step.
pub const MAX_STEPS: usize = 10_000;

/// How many proposals in a row may fail before the module counts as offering nothing more.
const ATTEMPTS_PER_STEP: usize = 200;

impl Module {
    /// Applies up to `steps` random transformations and returns their log.
    ///
    /// The log is shorter only if the module has no code left to transform, or no ids left.
    pub fn mutate(&mut self, seed: u64, steps: usize) -> Log {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut log = Log::default();
        while log.steps.len() < steps.min(MAX_STEPS) {
            let applied = (0..ATTEMPTS_PER_STEP).find_map(|_| {
                let step = Step::propose(self, &mut random)?;
                self.apply(&step).then_some(step)
            });
            let Some(step) = applied else { break };
            log.steps.push(step);
        }
        log
    }

    /// Applies each step of `log` whose precondition holds when its turn comes, and returns those that applied.
    pub fn replay(&mut self, log: &Log) -> Log {
        Log { steps: log.steps.iter().filter(|step| self.apply(step)).cloned().collect() }
    }
}
