//! Reads and parses each WESL file once, however many builds need it.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
#[cfg(feature = "fs")]
use std::{io, path::Path, sync::OnceLock};

use shc_base::Dialect;
use shc_frontend::wesl::ParsedModule;

use crate::Source;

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
