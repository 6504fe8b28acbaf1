//! Source text to a flat syntax tree. This crate knows nothing of types.
//!
//! It is internal to shc: only the `shc` crate has a stable API.

pub mod arena;
pub mod ast;
mod diagnostic;
mod names;
mod span;

pub use diagnostic::{Code, Diagnostic, Label, MAX_DIAGNOSTICS, Severity, nearest, quote};
pub use names::{Names, Symbol};
pub use span::Span;
