//! The rewrite rules, and the analyses and passes of `-O1`: IR in, IR out.
//!
//! It is internal to shc: only the `shc` crate has a stable API.

mod expander;
mod passes;
mod rules;

pub use expander::Expander;
pub use passes::{legalize, optimize};
