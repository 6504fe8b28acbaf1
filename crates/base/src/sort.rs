//! Sorting that is quick to compile. Each use of the standard sorts is several kilobytes of code of its own, and
//! together those were a tenth of the compiler's build.

use std::cmp::Ordering;

/// Up to this many items are sorted by insertion, with no allocation.
const FEW: usize = 16;

pub trait Sort<T> {
    /// As `sort_by_key`: equal items keep their order.
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    fn order(&mut self)
    where
        T: Ord;
}

impl<T> Sort<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        sort(self, |a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        sort(self, T::cmp);
    }
}

fn sort<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > FEW {
        let sources = sorted_positions(items.len(), &|a, b| compare(&items[a], &items[b]));
        return permute(sources, &mut |a, b| items.swap(a, b));
    }
    for mut at in 1..items.len() {
        while at > 0 && compare(&items[at - 1], &items[at]).is_gt() {
            items.swap(at - 1, at);
            at -= 1;
        }
    }
}

#[inline(never)]
fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions = Vec::from_iter(0..count);
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

/// Brings the item at `sources[n]` to position `n`, one cycle after another.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start || source == at {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

#[test]
fn any_number_of_items_end_up_as_the_standard_sort_leaves_them() {
    for (count, distinct) in (0..100).flat_map(|count| [2, 7, 1000].map(|distinct| (count, distinct))) {
        let mut items = Vec::from_iter((0..count).map(|index: u32| ((index + count).pow(3) * 31 % distinct, index)));
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        items.order_by(|item| item.0);
        assert_eq!(items, expected);
        items.reverse();
        items.order();
        assert_eq!(items, expected);
    }
}
