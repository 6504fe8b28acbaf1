//! `--watch`. Polling works on every file system, and with editors that save by renaming.

use std::collections::{BTreeMap, HashMap, HashSet};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde_json::json;

use super::batch::{Batch, State};
use super::plan::Plan;
use crate::files::output;
use crate::files::paths::{STANDARD, is_standard};
use crate::report::Reporter;

/// The pause between two looks is this many times as long as a look, which keeps the idle load under 1% of a core.
const PAUSE_PER_LOOK: u32 = 150;
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// Of the JSON that says what changed.
const EVENT_VERSION: u32 = 1;

/// What is known of a file without reading it, if it exists.
type Stamp = Option<(SystemTime, u64, Version)>;

/// Tells apart files of one time and size, which a link or a rename can swap: the inode, and when that last changed.
type Version = (u64, i64, i64);

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    #[cfg(unix)]
    let version = (metadata.ino(), metadata.ctime(), metadata.ctime_nsec());
    #[cfg(not(unix))]
    let version = Version::default();
    Some((metadata.modified().ok()?, metadata.len(), version))
}

/// Every file that matters to a batch, once. A stamp is taken before a build reads the file, so no edit is missed.
#[derive(Default)]
struct Stamps(BTreeMap<PathBuf, Stamp>);

impl Stamps {
    /// Follows what the batch now depends on, after a build that began at `started`.
    fn track(&mut self, batch: &Batch<'_>, started: SystemTime) {
        let (old, during) = (std::mem::take(&mut self.0), started..SystemTime::now());
        let inputs = batch.plan.inputs.iter().map(|input| &input.path);
        for path in inputs.chain(&batch.plan.searched).chain(batch.states.iter().flat_map(files)) {
            // A newly found file that changed during the build counts as absent, and so gets another build.
            let first_stamp = || stamp(path).filter(|(time, ..)| !during.contains(time));
            self.0.entry(path.clone()).or_insert_with(|| old.get(path).copied().unwrap_or_else(first_stamp));
        }
    }

    /// Returns once some files have changed.
    fn wait(&mut self) -> HashSet<PathBuf> {
        let mut quickest_look = Duration::MAX;
        loop {
            let start = Instant::now();
            let changed = self.0.iter_mut().filter_map(|(path, seen)| {
                let now = stamp(path);
                (std::mem::replace(seen, now) != now).then(|| path.clone())
            });
            let changed = HashSet::from_iter(changed);
            if !changed.is_empty() {
                return changed;
            }
            // The quickest look is the one least stretched by other programs.
            quickest_look = quickest_look.min(start.elapsed());
            std::thread::sleep((quickest_look * PAUSE_PER_LOOK).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        }
    }
}

fn files(state: &State) -> impl Iterator<Item = &PathBuf> {
    state.read.iter().chain(&state.missing)
}

/// Runs until the process is interrupted.
pub fn run(batch: &mut Batch<'_>, reporter: &mut Reporter) -> ! {
    let (mut stamps, mut stale) = (Stamps::default(), Vec::from_iter(0..batch.plan.inputs.len()));
    let mut is_due = true;
    loop {
        stamps.track(batch, SystemTime::now());
        if is_due {
            let started = SystemTime::now();
            let written = batch.build(&stale, reporter).written;
            stamps.track(batch, started);
            announce(batch, &stale, &written, reporter);
        }
        let mut changed = stamps.wait();
        let count = batch.plan.inputs.len();
        if batch.plan.searched.iter().any(|path| changed.contains(path)) {
            changed.extend(search_again(batch, reporter));
        }
        let is_stale = |&index: &usize| {
            changed.contains(&batch.plan.inputs[index].path)
                || files(&batch.states[index]).any(|path| changed.contains(path))
        };
        stale = (0..batch.plan.inputs.len()).filter(is_stale).collect();
        is_due = !stale.is_empty() || batch.plan.inputs.len() != count;
    }
}

/// Looks for inputs in the folders again, and gives those that are new.
fn search_again(batch: &mut Batch<'_>, reporter: &mut Reporter) -> Vec<PathBuf> {
    let plan = match Plan::new(batch.plan.args) {
        Ok(plan) => plan,
        Err(error) => {
            reporter.error(&error);
            reporter.end_batch();
            return Vec::new();
        }
    };
    let old = std::mem::replace(batch, Batch::new(plan));
    let mut states: HashMap<_, _> = old.plan.inputs.into_iter().map(|input| input.path).zip(old.states).collect();
    let mut new = Vec::new();
    for (input, state) in batch.plan.inputs.iter().zip(&mut batch.states) {
        match states.remove(&input.path) {
            Some(old) => *state = old,
            None => new.push(input.path.clone()),
        }
    }
    new
}

fn announce(batch: &Batch<'_>, built: &[usize], written: &[PathBuf], reporter: &mut Reporter) {
    let failed = built.iter().filter(|&&index| batch.states[index].failed);
    let failed = Vec::from_iter(failed.map(|&index| batch.plan.inputs[index].path.to_string_lossy()));
    reporter.remark(&format!("{} built, {} failed; watching for changes\n", built.len() - failed.len(), failed.len()));
    // Standard error holds only diagnostics, so the event goes to standard output, unless an output does.
    if reporter.is_json() && !written.iter().any(|path| is_standard(path)) {
        let changed = Vec::from_iter(written.iter().map(|path| path.to_string_lossy()));
        let event = json!({"version": EVENT_VERSION, "changed": changed, "failed": failed});
        reporter.io(output::write(STANDARD.as_ref(), format!("{event}\n").as_bytes()));
    }
}
