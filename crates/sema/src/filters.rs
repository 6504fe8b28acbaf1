//! The rules whose severity a `diagnostic` filter can set, and the severity that each has at each place.

use std::cmp::Reverse;

use shc_base::{Dialect, Severity, Sort, Span};
use shc_types::{Extension, Extensions};

use crate::program::FunctionId;

shc_types::spelled! {
    /// Each is named as the code of its diagnostic is, with underscores.
    pub enum Rule {
        DerivativeUniformity = "derivative_uniformity",
        SubgroupUniformity = "subgroup_uniformity",
        MatrixUniformity = "subgroup_matrix_uniformity",
        BarrierUniformity = "barrier_uniformity",
        DiscardEndsFunction = "discard_ends_function",
        FloatRounding = "float_rounding",
        ConstInfinity = "const_infinity",
        CPrecedence = "c_precedence",
        AtomicAssignment = "atomic_assignment",
        ReadOnlyAtomic = "read_only_atomic",
        NestedAlignment = "nested_alignment",
        IgnoredAttribute = "ignored_attribute",
        LargeInteger = "large_integer",
        ConstantLet = "constant_let",
        ArgumentRange = "argument_range",
        OffsetRange = "offset_range",
        CoordinateWidth = "coordinate_width",
        F64Interpolation = "f64_interpolation",
        MixedSizes = "mixed_sizes",
        Aliasing = "aliasing",
    }
}

impl Rule {
    /// The prefix that it has in source. WGSL's own rules have none.
    pub const fn vendor(self) -> Option<&'static str> {
        match self {
            Self::DerivativeUniformity | Self::SubgroupUniformity => None,
            Self::MatrixUniformity => Some("chromium"),
            Self::BarrierUniformity
            | Self::DiscardEndsFunction
            | Self::FloatRounding
            | Self::ConstInfinity
            | Self::CPrecedence
            | Self::AtomicAssignment
            | Self::ReadOnlyAtomic
            | Self::NestedAlignment
            | Self::IgnoredAttribute
            | Self::LargeInteger
            | Self::ConstantLet
            | Self::ArgumentRange
            | Self::OffsetRange
            | Self::CoordinateWidth
            | Self::F64Interpolation
            | Self::MixedSizes
            | Self::Aliasing => Some("shc"),
        }
    }

    /// Whether a module with these extensions can break it and still be valid.
    pub fn applies(self, extensions: Extensions) -> bool {
        match self {
            Self::MatrixUniformity => {
                extensions.contains(Extension::SubgroupMatrix) || extensions.contains(Extension::CooperativeMatrix)
            }
            _ => self.vendor().is_none() || extensions.contains(Extension::Wgpu),
        }
    }

    /// The rule that an option names: with or without its prefix, or by its diagnostic's code.
    pub fn from_option(name: &str) -> Option<Self> {
        let (vendor, word) = name.split_once('.').map_or((None, name), |(vendor, word)| (Some(vendor), word));
        Self::from_name(&word.replace('-', "_")).filter(|rule| vendor.is_none() || vendor == rule.vendor())
    }
}

/// A `diagnostic` directive or attribute. Of those that cover a place, the last in the program's list applies.
#[derive(Clone, Copy, Debug)]
pub struct Filter {
    pub rule: Rule,
    /// Absent for `off`.
    pub severity: Option<Severity>,
    /// The function that the attribute is on or in; absent for a directive.
    pub function: Option<FunctionId>,
    pub range: Span,
}

/// The offsets at which a rule's severity changes, in order.
type Changes = Vec<(u32, Option<Severity>)>;

pub(crate) struct Filters {
    /// By rule; empty if nothing is filtered.
    changes: Vec<Changes>,
    default: Option<Severity>,
}

impl Filters {
    /// Unless a filter says otherwise, breaking a rule is an error in WGSL and a warning in wgpu's dialect. In WGSL no
    /// filter reaches shc's own rules, which are the specification's plain errors.
    pub fn new(filters: &[Filter], dialect: Dialect) -> Self {
        let default = Some(if dialect == Dialect::Wgpu { Severity::Warning } else { Severity::Error });
        let rules = if filters.is_empty() { &[] } else { Rule::ALL };
        let is_fixed = |rule: Rule| dialect == Dialect::Wgsl && rule.vendor() == Some("shc");
        let changes =
            rules.iter().map(|&rule| if is_fixed(rule) { Vec::new() } else { changes(filters, rule, default) });
        Self { changes: changes.collect(), default }
    }

    /// Absent where the rule is off.
    #[inline]
    pub fn severity(&self, rule: Rule, place: Span) -> Option<Severity> {
        let Some(changes) = self.changes.get(rule as usize) else { return self.default };
        changes[..changes.partition_point(|&(offset, _)| offset <= place.start)]
            .last()
            .map_or(self.default, |last| last.1)
    }
}

/// Sweeps over the ranges of a rule's filters, which nest.
fn changes(filters: &[Filter], rule: Rule, default: Option<Severity>) -> Changes {
    let mut order: Vec<_> = (0..filters.len()).filter(|&index| filters[index].rule == rule).collect();
    order.order_by(|&index| (filters[index].range.start, Reverse(filters[index].range.end)));
    // The end of each open range, with the last filter that covers it.
    let mut open: Vec<(u32, usize)> = Vec::new();
    let mut changes = Vec::new();
    for next in order.into_iter().map(Some).chain([None]) {
        let start = next.map_or(u32::MAX, |index| filters[index].range.start);
        while let Some((end, _)) = open.pop_if(|&mut (end, _)| end <= start) {
            changes.push((end, open.last().map_or(default, |&(_, outer)| filters[outer].severity)));
        }
        if let Some(index) = next {
            let last = open.last().map_or(index, |&(_, outer)| outer.max(index));
            open.push((filters[index].range.end, last));
            changes.push((start, filters[last].severity));
        }
    }
    changes
}
