//! Reads and parses each WESL file once, however many builds need it.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
#[cfg(feature = "fs")]
use std::{io, path::Path};

use shc_base::Dialect;
use shc_frontend::wesl::ParsedModule;

use super::Link;
use crate::definitions::Spellings;
#[cfg(feature = "fs")]
use crate::files::{Project, ProjectKey};
use crate::{Diagnostic, Error, ErrorKind, Options, Source, locate};

/// WESL modules that have been read and parsed, for builds to share through [`Options::cache`](crate::Options::cache).
///
/// A clone is a handle to the same cache, and may be used on any thread. A file on disk is looked for and read once,
/// so a cache does not see later edits: make a new one for each round of builds. A [`Resolver`](crate::Resolver) is
/// asked every time, and its module is parsed again if the text has changed.
#[derive(Clone, Default)]
pub struct SourceCache(Arc<Tables>);

#[derive(Default)]
struct Tables {
    #[cfg(feature = "fs")]
    files: Table<(PathBuf, Dialect), OnDisk>,
    /// By the source's name.
    sources: Table<(String, Dialect), Mutex<Option<Loaded>>>,
    #[cfg(feature = "fs")]
    projects: Table<ProjectKey, OnceLock<Result<Arc<Project>, Error>>>,
    spellings: Mutex<Spellings>,
    /// The main sources, by name, whose every mention is in `spellings`.
    surveyed: Table<String, OnceLock<()>>,
}

/// The lock covers only finding an entry, so threads fill different entries at once.
type Table<K, V> = Mutex<HashMap<K, Arc<V>>>;

fn entry<K: Eq + Hash, V: Default>(table: &Table<K, V>, key: K) -> Arc<V> {
    Arc::clone(table.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default())
}

#[cfg(feature = "fs")]
#[derive(Default)]
struct OnDisk {
    exists: OnceLock<bool>,
    loaded: OnceLock<io::Result<Loaded>>,
}

#[derive(Clone)]
pub(super) struct Loaded {
    pub module: Arc<ParsedModule>,
    /// The file that it came from, as it was named and with its links resolved.
    pub paths: Option<(PathBuf, PathBuf)>,
}

impl Loaded {
    fn new(Source { name, text, path }: Source, dialect: Dialect) -> Self {
        let paths = path.map(|path| (path.clone(), path.canonicalize().unwrap_or(path)));
        Self { module: Arc::new(ParsedModule::new(name, text, dialect)), paths }
    }

    pub fn path(&self) -> Option<&std::path::Path> {
        self.paths.as_ref().map(|(named, _)| named.as_path())
    }
}

impl SourceCache {
    /// An empty cache.
    pub fn new() -> Self {
        Self::default()
    }

    /// Warnings about the definitions of all the builds so far: those that no file mentions, and that are near misses
    /// of one that is mentioned. A build with no cache gives these itself, but one of several cannot tell.
    ///
    /// They are an error if the options [deny warnings](Options::deny_warnings).
    pub fn check_definitions(&self, options: &Options) -> Result<Vec<Diagnostic>, Error> {
        let sources = shc_base::SourceMap::single("", "");
        let warnings = locate::locate_all(&sources, self.spellings().warnings()).into_iter();
        let warnings = Vec::from_iter(warnings.map(|warning| Diagnostic { file: None, ..warning }));
        if options.deny_warnings && !warnings.is_empty() {
            let denial =
                Diagnostic::error(crate::codes::DENIED_WARNINGS, "the definitions have warnings, and they are denied");
            return Err(Error::new(ErrorKind::Rejected, [warnings, vec![denial]].concat()));
        }
        Ok(warnings)
    }

    pub(crate) fn record_spellings(&self, link: &Link, options: &Options) {
        let are_all_mentioned = self.spellings().add_link(link, options);
        if !are_all_mentioned {
            entry(&self.0.surveyed, link.root.name().to_owned()).get_or_init(|| {
                let mentioned = link.survey().mentioned();
                self.spellings().add_mentions(mentioned.iter().map(String::as_str));
            });
        }
    }

    fn spellings(&self) -> MutexGuard<'_, Spellings> {
        self.0.spellings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[cfg(feature = "fs")]
    pub(crate) fn project(
        &self,
        key: ProjectKey,
        find: impl FnOnce() -> Result<Arc<Project>, Error>,
    ) -> Result<Arc<Project>, Error> {
        entry(&self.0.projects, key).get_or_init(find).clone()
    }

    pub(super) fn parse(&self, source: Source, dialect: Dialect) -> Loaded {
        let slot = entry(&self.0.sources, (source.name.clone(), dialect));
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        slot.take_if(|known| known.module.text() != source.text || known.path() != source.path());
        slot.get_or_insert_with(|| Loaded::new(source, dialect)).clone()
    }

    #[cfg(feature = "fs")]
    pub(super) fn is_file(&self, path: &Path, dialect: Dialect) -> bool {
        *entry(&self.0.files, (path.to_owned(), dialect)).exists.get_or_init(|| path.is_file())
    }

    #[cfg(feature = "fs")]
    pub(super) fn open(&self, path: &Path, dialect: Dialect) -> io::Result<Loaded> {
        let file = entry(&self.0.files, (path.to_owned(), dialect));
        match file.loaded.get_or_init(|| Ok(Loaded::new(Source::open(path)?, dialect))) {
            Ok(loaded) => Ok(loaded.clone()),
            Err(error) => Err(io::Error::new(error.kind(), error.to_string())),
        }
    }
}

impl fmt::Debug for SourceCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SourceCache").finish_non_exhaustive()
    }
}
