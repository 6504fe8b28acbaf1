//! A count of the rewrites that shaped a module.

use std::cmp::Reverse;
use std::fmt;

use shc_base::Sort;

/// How often each rule fired. It prints one rule a line, the most frequent first.
#[derive(Clone, Debug, Default)]
pub struct Tally(Vec<Entry>);

#[derive(Clone, Copy, Debug)]
struct Entry {
    rule: u32,
    count: u32,
    name: &'static str,
}

impl Tally {
    /// Notes that the rule with this number and name fired. Few rules fire in one module, so a search is quick.
    #[inline]
    pub fn count(&mut self, rule: usize, name: &'static str) {
        let rule = rule as u32;
        match self.0.iter_mut().find(|entry| entry.rule == rule) {
            Some(entry) => entry.count += 1,
            None => self.0.push(Entry { rule, count: 1, name }),
        }
    }

    /// The names of the rules that fired and their counts, the most frequent first.
    pub fn fired(&self) -> Vec<(&'static str, u32)> {
        let mut fired: Vec<_> = self.0.iter().map(|entry| (entry.name, entry.count)).collect();
        fired.order_by(|&(name, count)| (Reverse(count), name));
        fired
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fired().into_iter().try_for_each(|(name, count)| writeln!(f, "{count:>7} {name}"))
    }
}
