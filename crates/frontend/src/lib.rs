//! Source text to a flat syntax tree. This crate knows nothing of types.
//!
//! It is internal to shc: only the `shc` crate has a stable API.

pub mod ast;
pub mod codes;
pub mod limits;
mod syntax;
mod tokens;
pub mod wesl;

pub use syntax::{parse, parse_dialect};
pub use tokens::words::is_name;
