//! What every stage stands on: flat storage, interned names, positions in the source, and diagnostics as data.
//!
//! It is internal to shc: only the `shc` crate has a stable API.

pub mod arena;
mod diagnostic;
mod dialect;
mod names;
mod remedy;
mod side_table;
mod sort;
mod source_map;
mod span;

pub use diagnostic::{
    Code, Diagnostic, Help, Label, MAX_DIAGNOSTICS, Severity, abridge, nearest, quote, sort_by_position,
};
pub use dialect::Dialect;
pub use names::{Names, Spelling, Symbol};
pub use remedy::Remedy;
pub use sort::Sort;
pub use source_map::{Position, SourceFile, SourceMap, is_line_break};
pub use span::Span;
