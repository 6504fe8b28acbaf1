//! Work on every core, finished in order.

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZero;
use std::sync::{Mutex, mpsc};
use std::thread;

use crate::report::catching_panics;

/// How far each thread may run ahead of the item being finished. It bounds the results held in memory.
const LEAD_PER_THREAD: usize = 8;

/// How many threads to start for this many items. One item, or one job at a time, needs none.
pub fn threads(jobs: Option<NonZero<usize>>, items: usize) -> usize {
    let jobs = if items > 1 { jobs.or_else(|| thread::available_parallelism().ok()) } else { None };
    jobs.map(|jobs| jobs.get().min(items)).filter(|&threads| threads > 1).unwrap_or(0)
}

/// Runs `work` on each item, and hands the results to `finish` on this thread, in the items' order. A panic gives no
/// result and stops no other item. What `finish` returns joins the end of the queue.
pub fn for_each<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    mut finish: impl FnMut(T, Option<R>) -> Vec<T>,
) {
    let mut items = VecDeque::from_iter(items);
    let ((to_workers, queue), (from_workers, results)) = (mpsc::channel(), mpsc::channel());
    let queue = Mutex::new(queue);
    let next = || -> Option<(usize, T)> { queue.lock().ok()?.recv().ok() };
    let attempt = |item: T| (catching_panics(|| work(&item)), item);

    thread::scope(|scope| {
        let start = |sender: mpsc::Sender<_>| {
            let (next, attempt) = (&next, &attempt);
            let worker = move || std::iter::from_fn(next).try_for_each(|(at, item)| sender.send((at, attempt(item))));
            thread::Builder::new().spawn_scoped(scope, worker).ok()
        };
        // The system may refuse a thread. The work is then shared among fewer, or done on this one.
        let workers = std::iter::repeat_n(from_workers, threads).map_while(start).count();
        let (to_workers, mut sent, mut early) = (to_workers, 0, BTreeMap::new());
        for at in 0.. {
            while workers > 0
                && sent < at + workers * LEAD_PER_THREAD
                && let Some(item) = items.pop_front()
            {
                to_workers.send((sent, item)).expect("the queue outlives this scope");
                sent += 1;
            }
            while at < sent && !early.contains_key(&at) {
                early.extend([results.recv().expect("a worker answers for each item")]);
            }
            let Some((result, item)) = early.remove(&at).or_else(|| items.pop_front().map(attempt)) else { break };
            items.extend(finish(item, result));
        }
    });
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn a_panic_stops_no_other_item_and_later_work_keeps_its_order() {
        for threads in [0, 3] {
            let mut finished = Vec::new();
            for_each(
                1..4,
                threads,
                |&item| assert_ne!(item, 2, "planted"),
                |item, result| {
                    finished.extend(result.map(|()| item));
                    Vec::from_iter((item < 10).then_some(item * 10))
                },
            );
            assert_eq!(finished, [1, 3, 10, 20, 30]);
        }
    }

    #[test]
    fn results_do_not_pile_up() {
        let started = AtomicUsize::new(0);
        for_each(
            0..1000,
            2,
            |_| started.fetch_add(1, Ordering::SeqCst),
            |item, _| {
                assert!(started.load(Ordering::SeqCst) <= item + 2 * LEAD_PER_THREAD);
                Vec::new()
            },
        );
    }
}
