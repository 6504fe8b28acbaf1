//! Reading and writing files. Nothing here prints.

pub mod arguments;
pub mod input;
pub mod interrupt;
pub mod output;
pub mod paths;
pub mod protect;

use std::io;

/// An error about the arguments rather than about a file. It is reported with the code `invalid-option`.
pub fn refusal(reason: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, reason.into())
}
