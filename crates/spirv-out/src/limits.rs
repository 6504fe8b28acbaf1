//! The limits on a module.

use std::fmt;

/// A limit that the module would exceed. All but one are SPIR-V's universal limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    what: &'static str,
    pub(crate) most: usize,
}

impl Limit {
    /// shc's own, since a small source can ask for huge constants.
    pub(crate) const BYTES: Self = Self { what: "bytes in a module", most: 128 << 20 };
    pub(crate) const IDS: Self = Self { what: "ids in a module", most: 4_194_303 };
    pub(crate) const WORDS: Self = Self { what: "words in an instruction, such as a constant or a name", most: 65_535 };
    pub(crate) const GLOBALS: Self = Self { what: "module-scope variables", most: 65_535 };
    pub(crate) const LOCALS: Self = Self { what: "variables in a function", most: 524_287 };
    pub(crate) const PARAMETERS: Self =
        Self { what: "parameters, counting the indices in pointer arguments", most: 255 };
    pub(crate) const INDICES: Self = Self { what: "indices in one access", most: 255 };
    pub(crate) const MEMBERS: Self = Self { what: "members in a structure", most: 16_383 };
    pub(crate) const STRUCT_NESTING: Self = Self { what: "levels of nested structures", most: 255 };
    pub(crate) const CASES: Self = Self { what: "case values in a switch", most: 16_383 };
    pub(crate) const NESTING: Self = Self { what: "levels of nested control flow", most: 1_023 };
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owner = if *self == Self::BYTES { "shc" } else { "SPIR-V" };
        write!(f, "the output would exceed {owner}'s limit of {} {}", self.most, self.what)
    }
}

impl std::error::Error for Limit {}
