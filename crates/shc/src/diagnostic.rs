//! Errors and warnings, resolved to files, lines and columns. They own what they show, so they outlive the source.

use std::fmt;
use std::ops::Range;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The input is rejected.
    Error,
    /// The input is accepted, but is probably not what was meant.
    Warning,
    /// A rule that a `diagnostic(info, ..)` filter covers was broken.
    Info,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        })
    }
}

/// One error or warning. It displays as one line; [`render`](crate::render()) gives the other forms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) code: &'static str,
    pub(crate) message: String,
    pub(crate) file: Option<String>,
    pub(crate) location: Option<Location>,
    pub(crate) labels: Vec<Label>,
    pub(crate) notes: Vec<String>,
    pub(crate) help: Option<String>,
}

impl Diagnostic {
    /// An error that is about no place in a source.
    pub(crate) fn error(code: shc_base::Code, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code: code.0,
            message: message.into(),
            file: None,
            location: None,
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
        }
    }

    /// Whether this is an error, a warning or a remark.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The name of this kind of diagnostic, such as `unknown-name`. Codes are stable; wording is not.
    pub fn code(&self) -> &str {
        self.code
    }

    /// What is wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The name of the source concerned. Where there is no [`location`](Self::location), that is the main source.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Where the fault is. Absent when it is in the request, such as an unknown entry point.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// Other places that explain the fault, in reading order.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// Further facts, such as the overloads that came closest to a call.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What would probably put it right.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

/// A second place that explains a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub(crate) location: Location,
    pub(crate) message: String,
}

impl Label {
    /// The place.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// What happens there.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// A range of source text. It displays as `file:line:column`.
///
/// Lines and columns count from 1, and columns count Unicode scalar values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub(crate) file: String,
    pub(crate) bytes: Range<usize>,
    pub(crate) start: (u32, u32),
    pub(crate) end: (u32, u32),
    pub(crate) excerpt: Excerpt,
}

/// The line where a [`Location`] starts, clipped and safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub text: String,
    /// In characters of `text`.
    pub marked: Range<usize>,
}

impl Location {
    /// The name of the source.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line of the first character.
    pub fn line(&self) -> u32 {
        self.start.0
    }

    /// The column of the first character.
    pub fn column(&self) -> u32 {
        self.start.1
    }

    /// The line where the range ends.
    pub fn end_line(&self) -> u32 {
        self.end.0
    }

    /// The column just past the last character.
    pub fn end_column(&self) -> u32 {
        self.end.1
    }

    /// The range in the source's text: UTF-8 bytes, after any byte order mark of its file.
    pub fn byte_range(&self) -> Range<usize> {
        self.bytes.clone()
    }
}
