//! `--watch`. Polling works on every file system, and with editors that save by renaming.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::Batch;
use crate::report::Reporter;

const INTERVAL: Duration = Duration::from_millis(100);

/// A file's modification time and size, if it exists.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Runs until the process is interrupted.
pub(super) fn run(batch: &mut Batch<'_>, reporter: &mut Reporter) -> ! {
    // Each job has its own stamps, taken before it reads the files, so that no edit falls between two looks.
    let mut seen: Vec<HashMap<PathBuf, Stamp>> = vec![HashMap::new(); batch.jobs.len()];
    let mut files = Vec::from_iter(batch.jobs.iter().map(|job| vec![job.input.clone()]));
    loop {
        let mut now = HashMap::new();
        let mut stale = Vec::new();
        for (index, (files, seen)) in files.iter().zip(&mut seen).enumerate() {
            let stamps = files.iter().map(|path| (path.clone(), *now.entry(path).or_insert_with(|| stamp(path))));
            let stamps: HashMap<_, _> = stamps.collect();
            if stamps.iter().any(|(path, stamp)| seen.get(path) != Some(stamp)) {
                stale.push(index);
            }
            *seen = stamps;
        }
        if !stale.is_empty() {
            let started = SystemTime::now();
            batch.build(&stale, reporter);
            for &index in &stale {
                // A newly found file that changed during the build gets no stamp, and so another build.
                let during =
                    |stamp: &Stamp| stamp.is_some_and(|(time, _)| (started..SystemTime::now()).contains(&time));
                files[index] = [&files[index][..1], &batch.states[index].watched].concat();
                for path in &files[index] {
                    if let Some(stamp) = Some(stamp(path)).filter(|stamp| !during(stamp)) {
                        seen[index].entry(path.clone()).or_insert(stamp);
                    }
                }
            }
            let failed = stale.iter().filter(|&&index| !batch.states[index].succeeded).count();
            reporter.remark(&format!("{} built, {failed} failed; watching for changes\n", stale.len() - failed));
        }
        std::thread::sleep(INTERVAL);
    }
}
