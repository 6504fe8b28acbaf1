//! Shrinking a log by delta debugging.

use std::hash::{BuildHasher, RandomState};

use rustc_hash::FxHashMap;

use crate::{Log, Module};

/// Where a reduction stands when it asks about a candidate.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The length of the shortest interesting log so far.
    pub steps: usize,
    /// How many candidates were tested before this one.
    pub tests: usize,
}

/// Why a log could not be reduced.
#[derive(Debug, PartialEq, Eq)]
pub enum ReduceError<E> {
    /// The whole log gives a module that is not interesting.
    NotInteresting,
    /// The module is interesting with no step applied, so the log is not the cause.
    AlwaysInteresting,
    /// The test itself failed.
    Test(E),
}

/// Finds a part of `log` that still makes `original` interesting, and from which no single step can be removed.
///
/// `is_interesting` is given the words of each candidate module, and never the same module twice.
pub fn reduce<E>(
    original: &Module,
    log: &Log,
    mut is_interesting: impl FnMut(&[u32], Progress) -> Result<bool, E>,
) -> Result<Log, ReduceError<E>> {
    let (mut verdicts, digest) = (FxHashMap::<u64, bool>::default(), RandomState::new());
    // Returns the steps of an interesting candidate that applied.
    let mut test = |candidate: &Log, steps: usize| -> Result<Option<Log>, ReduceError<E>> {
        let mut module = original.clone();
        let applied = module.replay(candidate);
        let words = module.words();
        let key = digest.hash_one(&words);
        let verdict = match verdicts.get(&key) {
            Some(&verdict) => verdict,
            None => is_interesting(&words, Progress { steps, tests: verdicts.len() }).map_err(ReduceError::Test)?,
        };
        verdicts.insert(key, verdict);
        Ok(verdict.then_some(applied))
    };

    let mut best = test(log, log.steps.len())?.ok_or(ReduceError::NotInteresting)?;
    if test(&Log::default(), best.steps.len())?.is_some() {
        return Err(ReduceError::AlwaysInteresting);
    }
    let mut chunk = best.steps.len();
    loop {
        chunk = chunk.min(best.steps.len()).div_ceil(2);
        let length_before = best.steps.len();
        // From the end: nothing depends on the last steps, so they are the likeliest to go.
        let mut end = length_before;
        while end > 0 {
            let start = end.saturating_sub(chunk);
            let candidate = Log { steps: [&best.steps[..start], &best.steps[end..]].concat() };
            if let Some(smaller) = test(&candidate, best.steps.len())? {
                best = smaller;
            }
            end = start;
        }
        if chunk == 1 && best.steps.len() == length_before {
            return Ok(best);
        }
    }
}
