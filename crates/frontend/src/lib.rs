//! Source text to a flat syntax tree, WESL modules to one tree, and a tree back to text. This crate knows nothing of types.
//!
//! It is internal to shc: only the `shc` crate has a stable API.

pub mod ast;
pub mod codes;
pub mod limits;
pub mod print;
mod syntax;
pub mod tokens;
pub mod wesl;

pub use syntax::{Parsed, parse};
pub use tokens::words::{is_identifier, is_name};
