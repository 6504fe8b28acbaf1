//! Work on every core, reported in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use crate::report::{Reporter, Status, catching_panics};

/// Runs `work` on each item, and hands the results to `finish` in the items' order. One failure stops no other.
pub fn for_each<T: Sync, R: Send>(
    items: &[T],
    threads: Option<NonZero<usize>>,
    reporter: &mut Reporter,
    work: impl Fn(&T) -> R + Sync,
    mut finish: impl FnMut(&T, R, &mut Reporter) -> Status,
) -> Status {
    let mut status = Status::Done;
    let mut settle = |index: usize, result: Option<R>, reporter: &mut Reporter| {
        status = status.max(result.map_or(Status::Fault, |result| finish(&items[index], result, reporter)));
    };
    if let [only] = items {
        settle(0, catching_panics(|| work(only)), reporter);
        return status;
    }
    let threads = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    thread::scope(|scope| {
        for sender in vec![sender; threads.min(items.len())] {
            let (next, work) = (&next, &work);
            scope.spawn(move || {
                let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < items.len());
                std::iter::from_fn(claim)
                    .try_for_each(|index| sender.send((index, catching_panics(|| work(&items[index])))))
            });
        }
        let (mut waiting, mut settled) = (BTreeMap::new(), 0);
        for (index, result) in receiver {
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&settled) {
                settle(settled, result, reporter);
                settled += 1;
            }
            reporter.progress(settled + waiting.len(), items.len());
        }
    });
    status
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::args::MessageFormat;

    #[test]
    fn a_panic_is_a_fault_and_stops_no_other_item() {
        let mut reporter = Reporter::new(MessageFormat::Json, clap::ColorChoice::Never);
        let mut finished = Vec::new();
        let work = |&item: &u32| assert_ne!(item, 2, "planted");
        let status = for_each(&[1, 2, 3, 4], NonZero::new(3), &mut reporter, work, |&item, (), _| {
            finished.push(item);
            Status::Done
        });
        assert_eq!((status, finished), (Status::Fault, vec![1, 3, 4]));
        assert_eq!(for_each(&[2], None, &mut reporter, work, |_, (), _| Status::Done), Status::Fault);
    }
}
