//! What an editor asks of the compiler, as plain functions. This crate knows nothing of the language server's protocol.
//!
//! It is internal to shc: only the `shc` crate has a stable API.

pub mod format;
