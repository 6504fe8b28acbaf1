//! The error type, and the macros that rules are written in.

use std::borrow::Cow;
use std::fmt;

pub(crate) type Check<T = ()> = Result<T, Error>;

/// Why a module was not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// It breaks a rule of SPIR-V or of the target.
    Invalid,
    /// It exceeds one of SPIR-V's universal limits.
    Limit,
    /// It uses something that the validator cannot check, and may well be valid.
    Unsupported,
}

/// The first fault found in a module.
// Boxed, so that a passing check returns in one register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    rule: Cow<'static, str>,
    vuid: Option<Cow<'static, str>>,
    offset: Option<usize>,
    instruction: Option<String>,
}

/// A rule's fixed wording.
pub(crate) struct Rule {
    pub kind: ErrorKind,
    pub text: &'static str,
    pub vuid: Option<&'static str>,
}

impl Error {
    /// Whether the module is invalid, too large or beyond the validator.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The rule, in words.
    pub fn rule(&self) -> &str {
        &self.0.rule
    }

    /// Vulkan's identifier for the rule, if it has one.
    pub fn vuid(&self) -> Option<&str> {
        self.0.vuid.as_deref()
    }

    /// The index of the offending instruction's first word, unless the fault is in the module as a whole.
    pub fn word_offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// The offending instruction, disassembled.
    pub fn instruction(&self) -> Option<&str> {
        self.0.instruction.as_deref()
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, rule: impl Into<Cow<'static, str>>) -> Self {
        Self(Box::new(Details { kind, rule: rule.into(), vuid: None, offset: None, instruction: None }))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn of(rule: &'static Rule) -> Self {
        let mut error = Self::new(rule.kind, rule.text);
        error.0.vuid = rule.vuid.map(Cow::Borrowed);
        error
    }

    #[cold]
    pub(crate) fn with_vuid(mut self, vuid: String) -> Self {
        self.0.vuid = Some(vuid.into());
        self
    }

    /// Blames the instruction at word `offset`, unless one is blamed already.
    #[cold]
    pub(crate) fn at(mut self, offset: u32) -> Self {
        self.0.offset.get_or_insert(offset as usize);
        self
    }

    #[cold]
    pub(crate) fn quoting(mut self, words: &[u32]) -> Self {
        self.0.instruction = self.0.offset.and_then(|offset| crate::disassemble::excerpt(words, offset));
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lead = match self.kind() {
            ErrorKind::Invalid => "invalid SPIR-V",
            ErrorKind::Limit => "over a SPIR-V limit",
            ErrorKind::Unsupported => "unsupported by the validator",
        };
        write!(f, "{lead}: {}", self.rule())?;
        if let Some(vuid) = self.vuid() {
            write!(f, " [{vuid}]")?;
        }
        if let Some(offset) = self.word_offset() {
            write!(f, "\n  at word {offset}")?;
        }
        if let Some(instruction) = self.instruction() {
            write!(f, ": {instruction}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// A `&'static Rule`. A second literal is the VUID, less its `VUID-StandaloneSpirv-` prefix.
macro_rules! rule {
    ($text:literal) => {
        rule!(Invalid: $text)
    };
    ($kind:ident: $text:literal) => {
        &$crate::error::Rule { kind: $crate::ErrorKind::$kind, text: $text, vuid: None }
    };
    ($text:literal, $vuid:literal) => {
        rule!($text, in "StandaloneSpirv", $vuid)
    };
    ($text:literal, in $chapter:literal, $vuid:literal) => {
        &$crate::error::Rule {
            kind: $crate::ErrorKind::Invalid,
            text: $text,
            vuid: Some(concat!("VUID-", $chapter, "-", $vuid)),
        }
    };
}

/// Returns the error for a `rule!`.
macro_rules! fail {
    ($($rule:tt)+) => {
        return Err($crate::Error::of(rule!($($rule)+)))
    };
}

/// Returns the error for a `rule!` unless the condition holds.
macro_rules! require {
    ($condition:expr, $($rule:tt)+) => {
        if !$condition {
            fail!($($rule)+);
        }
    };
}

/// Returns an error whose wording is formatted.
macro_rules! fail_with {
    ($kind:ident, $($format:tt)+) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format!($($format)+)))
    };
}
