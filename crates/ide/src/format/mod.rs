//! The formatter, for WGSL and WESL in either dialect.
//!
//! It works on tokens, once the parser has accepted the file, so code that a condition removes is like any other.
//! `input` reads the tokens and comments, `layout` says where lines may and must break, and `page` decides
//! which of them do. Only blanks, trailing commas and empty statements change, and that is checked before the text is
//! given back.

mod comments;
mod expressions;
mod input;
mod layout;
mod page;
mod tables;

use input::Input;
use shc_base::{Diagnostic, Dialect, SourceMap};
use shc_frontend::wesl::ParsedModule;

/// The size of the largest text that can be formatted.
pub const MOST_BYTES: usize = shc_frontend::limits::SOURCE_BYTES;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// All that can be chosen about the style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// The number of characters that a line should fit in.
    pub width: usize,
    /// The number of spaces for each level of nesting.
    pub indent: usize,
}

impl Default for Style {
    fn default() -> Self {
        Self { width: 100, indent: 4 }
    }
}

/// Why a text was left as it is.
#[derive(Debug)]
pub enum Refusal {
    /// Its syntax errors. Their spans count from after any byte order mark.
    Syntax(Vec<Diagnostic>),
    /// A fault in the formatter would have changed a token or a comment.
    Fault,
}

impl Refusal {
    /// As the command line reports it for the file `name`, which holds `text`.
    pub fn into_error(self, name: &str, text: &str) -> shc::Error {
        let sources = SourceMap::single(name, text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text));
        match self {
            Self::Syntax(errors) => shc::internal::rejected(&sources, errors),
            Self::Fault => shc::internal::fault(&sources, "formatting would have changed more than blanks"),
        }
    }
}

/// Keeps the text's byte order mark, and ends every line as its first line ends.
pub fn format(text: &str, style: Style) -> Result<String, Refusal> {
    let (mark, text) = text.strip_prefix(BYTE_ORDER_MARK).map_or(("", text), |rest| (BYTE_ORDER_MARK, rest));
    // WESL in wgpu's dialect is a superset of every other way to read a file.
    let module = ParsedModule::new(String::new(), text.into(), Dialect::Wgpu);
    let input = match module.errors() {
        [] => Input::new(text).ok_or(Refusal::Fault)?,
        errors => return Err(Refusal::Syntax(errors.to_vec())),
    };
    let formatted = page::render(&layout::lay_out(&input, style), style, line_ending(text));
    if !Input::new(&formatted).is_some_and(|output| output.says_the_same_as(&input)) {
        return Err(Refusal::Fault);
    }
    Ok(format!("{mark}{formatted}"))
}

fn line_ending(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        Some(_) | None => "\n",
    }
}
