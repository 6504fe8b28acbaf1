//! A compiled module.

use std::path::PathBuf;

use crate::Diagnostic;
use crate::reflection::Reflection;

/// A SPIR-V module, and what was learned in making it.
#[derive(Clone, Debug)]
pub struct Output {
    pub(crate) words: Vec<u32>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) dependencies: Vec<PathBuf>,
    pub(crate) missing_files: Vec<PathBuf>,
    pub(crate) reflection: Option<Box<Reflection>>,
}

impl Output {
    /// The module, as `vkCreateShaderModule` takes it.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The module, without a copy.
    pub fn into_words(self) -> Vec<u32> {
        self.words
    }

    /// The module as a little-endian `.spv` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// The warnings about the source.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The files that were read, the main one first.
    pub fn dependencies(&self) -> &[PathBuf] {
        &self.dependencies
    }

    /// The files that were looked for and are not there, such as a nearer `wesl.toml`. The module may change if one
    /// of them appears.
    pub fn missing_files(&self) -> &[PathBuf] {
        &self.missing_files
    }

    /// Present if [`Options::reflect`](crate::Options::reflect) asked for it.
    pub fn reflection(&self) -> Option<&Reflection> {
        self.reflection.as_deref()
    }
}
