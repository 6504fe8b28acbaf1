//! What an editor asks of the compiler, as plain functions. This crate knows nothing of the language server's protocol.
//!
//! A [`Workspace`] holds the editor's buffers, and gives a [`Document`] for any file. Each of the [`queries`] takes a
//! document, and usually a byte offset in it. They draw on two sources:
//!
//! - the compiler's own link and check, under the current flags, for verdicts, types, values and layouts;
//! - an index of each file's names, which covers every branch of its conditions, for what refers to what.
//!
//! Nothing is incremental within a file: a whole shader checks in about a millisecond.
//!
//! It is internal to shc: only the `shc` crate has a stable API.

mod analysis;
mod document;
mod file;
pub mod format;
mod index;
mod library;
mod lints;
mod nesting;
pub mod queries;
mod resolve;
mod tokens;
mod workspace;

pub use document::Document;
pub use file::{Edit, File, Place};
pub use library::is_library;
pub use lints::lint;
use queries::Problem;
pub use shc_base::Span;
pub use workspace::{Workspace, real_path};

/// What a name is, for its colour and its icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Struct,
    /// An `alias`, or one of WGSL's own types.
    Alias,
    Const,
    Override,
    Let,
    Var,
    Parameter,
    Member,
    Module,
    Flag,
    Attribute,
    /// An address space, a built-in value, an extension or the like.
    Word,
    Keyword,
}
