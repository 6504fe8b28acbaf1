//! Work on every core, reported in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::{Mutex, mpsc};
use std::thread;

use crate::report::{Reporter, Status, catching_panics};

/// How far each thread may run ahead of the item being finished. It bounds the results held in memory.
const LEAD_PER_THREAD: usize = 8;

/// Runs `work` on each item, and hands the results to `finish` on this thread, in the items' order. One failure stops
/// no other.
pub fn for_each<T: Send, R: Send>(
    mut items: impl ExactSizeIterator<Item = T>,
    threads: Option<NonZero<usize>>,
    reporter: &mut Reporter,
    work: impl Fn(&T) -> R + Sync,
    mut finish: impl FnMut(T, R, &mut Reporter) -> Status,
) -> Status {
    let total = items.len();
    let wanted = if total > 1 { threads.or_else(|| thread::available_parallelism().ok()) } else { None };
    let wanted = wanted.map(|threads| threads.get().min(total)).filter(|&threads| threads > 1).unwrap_or(0);
    let ((to_workers, queue), (from_workers, results)) = (mpsc::channel(), mpsc::channel());
    let queue = Mutex::new(queue);
    let next = || -> Option<(usize, T)> { queue.lock().ok()?.recv().ok() };
    let attempt = |item: T| catching_panics(|| work(&item)).map(|result| (item, result));

    thread::scope(|scope| {
        let start = |sender: mpsc::Sender<_>| {
            let (next, attempt) = (&next, &attempt);
            let worker = move || std::iter::from_fn(next).try_for_each(|(at, item)| sender.send((at, attempt(item))));
            thread::Builder::new().spawn_scoped(scope, worker).ok()
        };
        // The system may refuse a thread. The work is then shared among fewer, or done on this one.
        let workers = std::iter::repeat_n(from_workers, wanted).map_while(start).count();
        let (to_workers, mut sent, mut early) = (to_workers, 0, BTreeMap::new());
        let mut status = Status::Done;
        for at in 0..total {
            let outcome = if workers == 0 {
                items.next().and_then(attempt)
            } else {
                for item in items.by_ref().take(at + workers * LEAD_PER_THREAD - sent) {
                    to_workers.send((sent, item)).expect("the queue outlives this scope");
                    sent += 1;
                }
                while !early.contains_key(&at) {
                    early.extend([results.recv().expect("a worker answers for each item")]);
                }
                early.remove(&at).flatten()
            };
            status = status.max(outcome.map_or(Status::Fault, |(item, result)| finish(item, result, reporter)));
            reporter.progress(at + 1, total);
        }
        status
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::report::MessageFormat;

    fn reporter() -> Reporter {
        Reporter::new(MessageFormat::Json, clap::ColorChoice::Never)
    }

    #[test]
    fn a_panic_is_a_fault_and_stops_no_other_item() {
        for threads in [1, 3] {
            let mut finished = Vec::new();
            let work = |&item: &u32| assert_ne!(item, 2, "planted");
            let status = for_each(1..5, NonZero::new(threads), &mut reporter(), work, |item, (), _| {
                finished.push(item);
                Status::Done
            });
            assert_eq!((status, finished), (Status::Fault, vec![1, 3, 4]));
        }
    }

    #[test]
    fn results_do_not_pile_up() {
        let started = AtomicUsize::new(0);
        let work = |_: &usize| started.fetch_add(1, Ordering::SeqCst);
        for_each(0..1000, NonZero::new(2), &mut reporter(), work, |item, _, _| {
            assert!(started.load(Ordering::SeqCst) <= item + 2 * LEAD_PER_THREAD);
            Status::Done
        });
    }
}
