//! The one error type of compilation.

use std::path::PathBuf;
use std::{fmt, io};

use crate::{Diagnostic, Format, codes};

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The shader is invalid, is beyond a limit, or cannot be built as the options ask.
    Rejected,
    /// A file could not be read or written.
    Io,
    /// A fault in shc itself, such as its own output failing validation.
    Internal,
}

/// Why a shader did not compile. It displays as the full report, without colour.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
    dependencies: Vec<PathBuf>,
    consulted: Vec<String>,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, diagnostics: Vec<Diagnostic>) -> Self {
        Self { kind, diagnostics, dependencies: Vec::new(), consulted: Vec::new() }
    }

    pub(crate) fn depending_on(mut self, files: &[PathBuf]) -> Self {
        self.dependencies.extend_from_slice(files);
        self
    }

    pub(crate) fn consulting(self, names: &[String]) -> Self {
        Self { consulted: names.to_vec(), ..self }
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// At least one error, with any warnings found on the way.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The files that were read or looked for. A change to one of them may put the error right.
    pub fn dependencies(&self) -> &[PathBuf] {
        &self.dependencies
    }

    /// The names of the definitions that were looked at. Options that differ only in others fail in the same way.
    pub fn consulted_definitions(&self) -> &[String] {
        &self.consulted
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(crate::render(&self.diagnostics, Format::Human).trim_end())
    }
}

/// The report again, so that `unwrap` and a failing `main` show the source.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}\n{self}", self.kind)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let code = if error.kind() == io::ErrorKind::InvalidInput { codes::INVALID_OPTION } else { codes::IO };
        Self::new(ErrorKind::Io, vec![Diagnostic::error(code, error.to_string())])
    }
}
