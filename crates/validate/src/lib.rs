//! Checks and disassembles SPIR-V from any producer. Internal to shc: the `shc` crate is the stable way in.
//!
//! `pass` reads the words once, front to back. For each instruction it checks the operands against `grammar`, records
//! the result in the flat tables of `module`, and hands the instruction to its family in `rules`. Whatever depends on
//! later instructions waits for the end of the function or of the module.

#[macro_use]
mod error;
mod binary;
mod disassemble;
mod grammar;
mod module;
mod pass;
mod rules;
#[cfg(test)]
mod tests;

pub use binary::words_from_bytes;
pub use disassemble::disassemble;
pub use error::{Error, ErrorKind};

/// The environment whose rules apply on top of SPIR-V's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    /// Vulkan 1.1, which takes SPIR-V up to 1.3.
    #[default]
    Vulkan1_1,
    /// Vulkan 1.2, which takes SPIR-V up to 1.5.
    Vulkan1_2,
    /// Vulkan 1.3, which takes SPIR-V up to 1.6.
    Vulkan1_3,
    /// Vulkan 1.4, which takes SPIR-V up to 1.6.
    Vulkan1_4,
    /// SPIR-V up to 1.6 with no client's rules, so Kernel modules too.
    Universal,
}

/// Optional Vulkan device features that relax the rules. All are off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// `uniformBufferStandardLayout`: uniform buffers may be laid out like storage buffers.
    pub uniform_buffer_standard_layout: bool,
    /// `scalarBlockLayout`: everything in a buffer need only be aligned to its scalars.
    pub scalar_block_layout: bool,
}

/// Checks a module for a device with no optional layout feature.
pub fn validate(words: &[u32], target: Target) -> Result<(), Error> {
    validate_with(words, target, Options::default())
}

/// Checks a module for a device with the features in `options`.
pub fn validate_with(words: &[u32], target: Target, options: Options) -> Result<(), Error> {
    pass::run(words, target, options).map_err(|error| error.quoting(words))
}
