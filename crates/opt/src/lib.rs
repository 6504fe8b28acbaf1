//! The rewrite rules, and the analyses and passes of `-O1`: IR in, IR out.
//!
//! `rules` applies the algebraic rules of `rules/*.rules`, `analysis` reads the IR, `passes` changes it, and
//! `pipeline` runs the passes in order. It is internal to shc: only the `shc` crate has a stable API.

mod analysis;
mod expander;
mod passes;
mod pipeline;
mod rules;

pub use expander::Expander;
pub use pipeline::{legalize, optimize};
