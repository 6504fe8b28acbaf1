//! Validation and disassembly of SPIR-V from any producer. Any words at all get a verdict, never a panic.
//!
//! ```
//! use shc::{Options, Target, spirv};
//!
//! let bytes = shc::compile("@compute @workgroup_size(1) fn main() {}", &Options::default())?.to_bytes();
//! let words = spirv::from_bytes(&bytes)?;
//! spirv::validate(&words, Target::Vulkan1_1)?;
//! assert!(spirv::disassemble(&words)?.contains("OpEntryPoint GLCompute"));
//! assert!(spirv::validate(&words[..words.len() - 1], Target::Vulkan1_1).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;

use crate::{Diagnostic, Feature, Target, codes};

/// Checks a module against the rules of SPIR-V and of an environment, for which a [`Target`] will do.
pub fn validate(words: &[u32], environment: impl Into<Environment>) -> Result<(), Error> {
    let Environment { target, options } = environment.into();
    shc_validate::validate_with(words, target, options).map_err(Error)
}

/// Writes a module in SPIR-V's assembly language. The module need not be valid, only well formed.
pub fn disassemble(words: &[u32]) -> Result<String, Error> {
    shc_validate::disassemble(words).map_err(Error)
}

/// Reads the words of a `.spv` file of either byte order.
pub fn from_bytes(bytes: &[u8]) -> Result<Vec<u32>, Error> {
    shc_validate::words_from_bytes(bytes).map_err(Error)
}

/// What a module is validated for. Make one from a [`Target`], or with [`Environment::universal`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Environment {
    target: shc_validate::Target,
    options: shc_validate::Options,
}

impl Environment {
    /// SPIR-V's own rules and no client's, which admits Kernel modules too.
    pub fn universal() -> Self {
        Self { target: shc_validate::Target::Universal, ..Self::default() }
    }

    /// Takes the device to have a feature. Those that relax buffer layout are the ones that matter here.
    #[must_use]
    pub fn feature(mut self, feature: Feature) -> Self {
        self.options.uniform_buffer_standard_layout |= feature == Feature::UniformBufferStandardLayout;
        self.options.scalar_block_layout |= feature == Feature::ScalarBlockLayout;
        self
    }
}

impl From<Target> for Environment {
    fn from(target: Target) -> Self {
        let target = match target {
            Target::Vulkan1_1 => shc_validate::Target::Vulkan1_1,
            Target::Vulkan1_2 => shc_validate::Target::Vulkan1_2,
            Target::Vulkan1_3 => shc_validate::Target::Vulkan1_3,
            Target::Vulkan1_4 => shc_validate::Target::Vulkan1_4,
        };
        Self { target, ..Self::default() }
    }
}

/// Why a module was not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// It breaks a rule.
    Invalid,
    /// It exceeds one of SPIR-V's universal limits.
    Limit,
    /// It uses something that the validator cannot check, and may well be valid.
    Unsupported,
}

/// The first fault found in a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(shc_validate::Error);

impl Error {
    /// Whether the module is invalid, too large or beyond the validator.
    pub fn kind(&self) -> ErrorKind {
        match self.0.kind() {
            shc_validate::ErrorKind::Limit => ErrorKind::Limit,
            shc_validate::ErrorKind::Unsupported => ErrorKind::Unsupported,
            _ => ErrorKind::Invalid,
        }
    }

    /// The rule, in words.
    pub fn rule(&self) -> &str {
        self.0.rule()
    }

    /// Vulkan's identifier for the rule, if it has one.
    pub fn vuid(&self) -> Option<&str> {
        self.0.vuid()
    }

    /// The index of the offending instruction's first word, unless the fault is in the module as a whole.
    pub fn word_offset(&self) -> Option<usize> {
        self.0.word_offset()
    }

    /// The offending instruction, disassembled.
    pub fn instruction(&self) -> Option<&str> {
        self.0.instruction()
    }

    /// The same fault in the form that [`render`](crate::render()) takes, for the module named `file`.
    pub fn to_diagnostic(&self, file: &str) -> Diagnostic {
        let text = self.to_string();
        let mut lines = text.lines().map(|line| line.trim().to_owned());
        let error = Diagnostic::error(codes::INVALID_SPIRV, lines.next().unwrap_or_default());
        Diagnostic { file: Some(file.into()), notes: lines.collect(), ..error }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
