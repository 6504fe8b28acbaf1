//! What shc's other crates need of this one. It is no part of the API, and changes freely.

pub mod lints;

use shc_base::{Diagnostic, SourceMap};

#[cfg(feature = "editor")]
pub use crate::files::context::{Context, Inspected};
use crate::locate::locate_all;
use crate::{Error, ErrorKind, codes};

pub fn locate(sources: &SourceMap<'_>, diagnostics: Vec<Diagnostic>) -> Vec<crate::Diagnostic> {
    locate_all(sources, diagnostics)
}

pub fn rejected(sources: &SourceMap<'_>, errors: Vec<Diagnostic>) -> Error {
    Error::new(ErrorKind::Rejected, locate_all(sources, errors))
}

pub fn fault(sources: &SourceMap<'_>, message: &str) -> Error {
    let help = "this is a fault in shc; please report it with the shader";
    Error::new(
        ErrorKind::Internal,
        locate_all(sources, vec![Diagnostic::error(codes::INTERNAL, None, message).help(help)]),
    )
}
