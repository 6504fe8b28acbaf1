//! Interned values, and the one evaluator that serves `const`, `override` and IR folding.
//! This crate knows nothing of syntax.
//!
//! It is internal to shc: only the `shc` crate has a stable API.

mod display;
mod error;
mod eval;
mod materialize;
mod number;
mod store;
mod value;

pub use error::EvalError;
pub use eval::{check_partial, eval, fold, has_partial_check};
pub use store::Store;
pub use value::{Value, ValueId};
