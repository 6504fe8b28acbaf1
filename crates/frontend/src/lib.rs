//! Source text to a flat syntax tree. This crate knows nothing of types.
//!
//! It is internal to shc: only the `shc` crate has a stable API.

pub mod arena;
pub mod ast;
pub mod codes;
mod diagnostic;
pub mod limits;
mod names;
mod source_map;
mod span;
mod syntax;
mod tokens;
pub mod wesl;

pub use diagnostic::{Code, Diagnostic, Label, MAX_DIAGNOSTICS, Severity, abridge, nearest, quote};
pub use names::{Names, Symbol};
pub use source_map::{Position, SourceFile, SourceMap, is_line_break};
pub use span::Span;
pub use syntax::parse;
