//! Finds modules for the linker, noting each file that it touches.

use std::cell::RefCell;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shc_base::Dialect;
use shc_frontend::wesl::{self, ParsedModule};

use super::cache::Loaded;
use super::{ROOT_PACKAGE, SourceCache};
use crate::Options;
use crate::options::SharedResolver;

/// The places that modules come from.
pub(super) struct Finder {
    pub resolvers: Vec<SharedResolver>,
    #[cfg(feature = "fs")]
    pub packages: crate::FileResolver,
    pub cache: SourceCache,
    pub dialect: Dialect,
}

/// The files that one link has touched.
#[derive(Default)]
pub(super) struct Seen {
    pub files: Vec<PathBuf>,
    pub missing: Vec<PathBuf>,
    pub unreadable: bool,
    /// By a source's name, what debug information calls it.
    pub portable_names: FxHashMap<String, String>,
    /// Each module once or more.
    pub admitted: Vec<Arc<ParsedModule>>,
    /// By real path, so that two routes to a file give one module.
    modules: FxHashMap<PathBuf, Arc<ParsedModule>>,
}

impl Seen {
    pub fn admit(&mut self, path: &[&str], Loaded { module, paths }: Loaded) -> Arc<ParsedModule> {
        self.admitted.push(Arc::clone(&module));
        let Some((named, real)) = paths else { return module };
        Arc::clone(self.modules.entry(real).or_insert_with(|| {
            let folders = path[..path.len().max(2) - 1].iter().filter(|&&segment| segment != ROOT_PACKAGE);
            let folders: String = folders.flat_map(|folder| [*folder, "/"]).collect();
            let portable = folders + &named.file_name().unwrap_or_default().to_string_lossy();
            self.portable_names.insert(module.name().to_owned(), portable);
            self.files.push(named);
            module
        }))
    }
}

impl Finder {
    pub fn new(options: &Options) -> Self {
        Self {
            resolvers: options.resolvers.clone(),
            #[cfg(feature = "fs")]
            packages: options.packages.clone(),
            cache: options.cache.clone().unwrap_or_default(),
            dialect: options.dialect,
        }
    }

    /// The error says where the module was looked for.
    pub fn find(&self, path: &[&str], seen: &mut Seen) -> Result<Arc<ParsedModule>, String> {
        let module = path.join("::");
        let candidates = self.candidates(&module);
        let found = self.load(&module, &candidates);
        if let Some(Ok(loaded)) = found {
            let preferred = candidates.iter().position(|file| Some(&**file) == loaded.path()).unwrap_or(0);
            seen.missing.extend_from_slice(&candidates[..preferred]);
            return Ok(seen.admit(path, loaded));
        }
        seen.missing.extend_from_slice(&candidates);
        seen.unreadable |= found.is_some();
        let package = path[0];
        Err(match (found, &candidates[..]) {
            (Some(Err(error)), _) => error.to_string(),
            (_, [wesl, wgsl]) => format!("looked for `{}` and `{}`", wesl.display(), wgsl.display()),
            _ if self.candidates(&format!("{ROOT_PACKAGE}::{module}")).iter().any(|file| file.is_file()) => {
                format!("no package is named `{package}`; a module of the root package is written `package::{module}`")
            }
            _ if self.resolvers.is_empty() => {
                format!("no package is named `{package}`; pass `--package {package}=DIR` to say where it is")
            }
            _ => format!("no resolver has `{module}`"),
        })
    }

    /// The resolvers come before the files.
    fn load(&self, module: &str, candidates: &[PathBuf]) -> Option<io::Result<Loaded>> {
        match self.resolvers.iter().find_map(|resolver| resolver.0.resolve(module).transpose()) {
            Some(source) => Some(source.map(|source| self.cache.parse(source, self.dialect))),
            None => self.load_first(candidates),
        }
    }
}

#[cfg(feature = "fs")]
impl Finder {
    fn candidates(&self, module: &str) -> Vec<PathBuf> {
        self.packages.candidates(module)
    }

    fn load_first(&self, files: &[PathBuf]) -> Option<io::Result<Loaded>> {
        let file = files.iter().find(|file| self.cache.is_file(file, self.dialect))?;
        Some(self.cache.open(file, self.dialect))
    }
}

#[cfg(not(feature = "fs"))]
impl Finder {
    fn candidates(&self, _: &str) -> Vec<PathBuf> {
        Vec::new()
    }

    fn load_first(&self, _: &[PathBuf]) -> Option<io::Result<Loaded>> {
        None
    }
}

/// A finder at work for one link.
pub(super) struct Search<'a> {
    pub finder: &'a Finder,
    pub seen: RefCell<Seen>,
}

impl wesl::Resolver for Search<'_> {
    fn resolve(&self, path: &[&str]) -> Result<Arc<ParsedModule>, String> {
        self.finder.find(path, &mut self.seen.borrow_mut())
    }

    #[cfg(feature = "fs")]
    fn renamed(&self, within: &str, name: &str) -> Option<&str> {
        self.finder.packages.renamed(within, name)
    }
}
