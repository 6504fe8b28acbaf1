//! Source texts, and the places that WESL modules come from.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// The text of one module, and the name that diagnostics call it by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) path: Option<PathBuf>,
}

impl Source {
    /// A source that is not a file. Sources with the same name are taken to be the same module.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), path: None }
    }

    /// The name in diagnostics.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The file that it was read from, which counts as a dependency.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }
}

/// Finds the modules that a WESL shader imports.
pub trait Resolver: Send + Sync {
    /// Gives the source of a module, or `None` if this resolver has no such module.
    ///
    /// `module` is a full path, such as `package::lighting::pbr` or `noise::simplex`, with `super` already resolved.
    /// A package's name alone means its top-level module.
    fn resolve(&self, module: &str) -> io::Result<Option<Source>>;
}

impl<R: Resolver + ?Sized> Resolver for Arc<R> {
    fn resolve(&self, module: &str) -> io::Result<Option<Source>> {
        R::resolve(self, module)
    }
}

/// Modules held in memory. Diagnostics name each by its path.
#[derive(Clone, Debug, Default)]
pub struct MemoryResolver {
    modules: FxHashMap<String, String>,
}

impl MemoryResolver {
    /// A resolver with no modules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces the module with a path such as `package::lighting::pbr`.
    #[must_use]
    pub fn module(mut self, path: impl Into<String>, text: impl Into<String>) -> Self {
        self.modules.insert(path.into(), text.into());
        self
    }
}

impl Resolver for MemoryResolver {
    fn resolve(&self, module: &str) -> io::Result<Option<Source>> {
        Ok(self.modules.get(module).map(|text| Source::new(module, text)))
    }
}
