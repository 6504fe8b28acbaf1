//! The stated limits on a program's syntax. Each is far above what WGSL requires and what real shaders use.

use shc_base::{Diagnostic, Span};

use crate::codes;

/// The size of a program's source text, over all its files.
pub const SOURCE_BYTES: usize = 16 << 20;
/// How deep brackets of all kinds nest, and how deep one expression or type does.
pub const NESTING: usize = 255;
/// Binary operators in a row, and member or index accesses in a row.
pub const OPERATOR_CHAIN: usize = 16_384;
/// The `else if` arms of one `if`.
pub const ELSE_IF_ARMS: usize = 1_000;
/// The members of one structure.
pub const MEMBERS: usize = 16_383;
/// The case selectors of one `switch`.
pub const CASES: usize = 16_383;
/// The length of a WESL path.
pub const PATH_BYTES: usize = 1_024;

#[cold]
pub(crate) fn exceeded(span: Span, what: &str, limit: usize) -> Diagnostic {
    Diagnostic::error(codes::SYNTAX_LIMIT, span, format!("{what} exceeds the limit of {limit}"))
}

#[cold]
pub(crate) fn source_too_large(span: Option<Span>) -> Diagnostic {
    let message = format!("the source size exceeds the limit of {} MiB", SOURCE_BYTES >> 20);
    Diagnostic::error(codes::SYNTAX_LIMIT, span, message)
}
