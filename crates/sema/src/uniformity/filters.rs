//! The severity that `diagnostic` filters give to a rule at each place.

use std::cmp::Reverse;

use shc_base::{Severity, Span};

use crate::program::{Filter, Rule};

/// For each rule, the offsets at which its severity changes, in order.
pub(super) struct Filters([Vec<(u32, Option<Severity>)>; 2]);

impl Filters {
    pub fn new(filters: &[Filter]) -> Self {
        Self([Rule::DerivativeUniformity, Rule::SubgroupUniformity].map(|rule| changes(filters, rule)))
    }

    /// Absent where the rule is off.
    #[inline]
    pub fn severity(&self, rule: Rule, place: Span) -> Option<Severity> {
        let changes = &self.0[rule as usize];
        changes[..changes.partition_point(|&(offset, _)| offset <= place.start)].last().map_or(DEFAULT, |last| last.1)
    }
}

const DEFAULT: Option<Severity> = Some(Severity::Error);

/// Sweeps over the ranges of a rule's filters, which nest.
fn changes(filters: &[Filter], rule: Rule) -> Vec<(u32, Option<Severity>)> {
    let mut order: Vec<_> = (0..filters.len()).filter(|&index| filters[index].rule == rule).collect();
    order.sort_by_key(|&index| (filters[index].range.start, Reverse(filters[index].range.end)));
    // The end of each open range, with the last filter that covers it.
    let mut open: Vec<(u32, usize)> = Vec::new();
    let mut changes = Vec::new();
    for next in order.into_iter().map(Some).chain([None]) {
        let start = next.map_or(u32::MAX, |index| filters[index].range.start);
        while let Some((end, _)) = open.pop_if(|&mut (end, _)| end <= start) {
            changes.push((end, open.last().map_or(DEFAULT, |&(_, outer)| filters[outer].severity)));
        }
        if let Some(index) = next {
            let last = open.last().map_or(index, |&(_, outer)| outer.max(index));
            open.push((filters[index].range.end, last));
            changes.push((start, filters[last].severity));
        }
    }
    changes
}
