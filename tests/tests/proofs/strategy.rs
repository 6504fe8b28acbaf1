//! How to put a claim so that z3 can settle it. Left alone, z3 turns each operation into a circuit, and cannot show that
//! two large multipliers, dividers or shifters agree. A poor strategy can fail to prove a claim, but cannot prove a false one.

use crate::meaning::Sort;
use crate::rulegen::{Rule, SIGNATURES, Term, TermId};

pub enum Strategy {
    Direct,
    /// Lifts choices out of operands first, which leaves one divider that both sides share.
    ByBranch,
    /// Knows of a product only that equal operands give equal results.
    OpaqueProducts,
    /// Asks once for each of `values` in place of a variable, having shown that it can take no other.
    ByCases {
        variable: usize,
        values: Vec<u64>,
    },
}

#[derive(Clone, Copy)]
enum Cases {
    PowersOfTwo,
    /// From zero to the width.
    Counts,
}

/// An operation, the operand to take case by case, and its likely values.
const SPLITS: &[(&str, usize, Cases)] = &[
    ("imul", 1, Cases::PowersOfTwo),
    ("udiv", 1, Cases::PowersOfTwo),
    ("umod", 1, Cases::PowersOfTwo),
    ("sdiv", 1, Cases::PowersOfTwo),
    ("shl", 1, Cases::Counts),
    ("ushr", 1, Cases::Counts),
    ("insert_bits", 3, Cases::Counts),
    ("uextract_bits", 2, Cases::Counts),
    ("sextract_bits", 2, Cases::Counts),
];

impl Strategy {
    /// Goes by the operations in the rule's pattern.
    pub fn of(rule: &Rule, sort: &impl Fn(TermId) -> Sort) -> Self {
        let name = |term: TermId| rule.row(term).map_or("", |row| SIGNATURES[row].name);
        let is_variable = |term: &TermId| matches!(rule.terms[*term], Term::Variable { .. });
        let split = |term: TermId| {
            let &(_, place, cases) = SPLITS.iter().find(|split| split.0 == name(term))?;
            let operand = Some(rule.operands(term)[place]).filter(is_variable)?;
            let width = Some(u64::from(sort(term).width)).filter(|&width| width > 8)?;
            let values = match cases {
                Cases::PowersOfTwo => (0..width).map(|bit| 1 << bit).collect(),
                Cases::Counts => (0..=width).collect(),
            };
            Some(Self::ByCases { variable: (0..operand).filter(is_variable).count(), values })
        };
        match name(rule.pattern) {
            "wgsl_sdiv" | "wgsl_udiv" | "wgsl_srem" | "wgsl_urem" => Self::ByBranch,
            "sdot4x8" => Self::OpaqueProducts,
            _ => (0..=rule.pattern).find_map(split).unwrap_or(Self::Direct),
        }
    }

    pub fn tactic(&self) -> String {
        let first = match self {
            Self::ByBranch => "cofactor-term-ite",
            Self::OpaqueProducts => "ackermannize_bv",
            Self::Direct | Self::ByCases { .. } => "(using-params simplify :push_ite_bv true)",
        };
        format!("(then simplify {first} propagate-values solve-eqs simplify qffpbv)")
    }
}
