//! Looking at the file system.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use shc_base::Sort;
use walkdir::{DirEntry, WalkDir};

/// Tells the versions of a file apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stamp {
    Absent,
    Folder,
    Saved { modified: Option<SystemTime>, bytes: u64 },
    Unsaved { round: u64 },
}

pub(super) fn stamp(path: &Path) -> Stamp {
    match path.metadata() {
        Ok(found) if found.is_file() => Stamp::Saved { modified: found.modified().ok(), bytes: found.len() },
        Ok(found) if found.is_dir() => Stamp::Folder,
        Ok(_) | Err(_) => Stamp::Absent,
    }
}

/// The path with its links resolved, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

pub(crate) fn is_shader(path: &Path) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case("wesl") || found.eq_ignore_ascii_case("wgsl"))
}

/// The most files and folders that one search looks at.
pub(crate) const MOST_ENTRIES: usize = 200_000;

/// The shaders under the folders, in order and each once. Absent past [`MOST_ENTRIES`].
pub(super) fn shaders_under(folders: impl IntoIterator<Item = PathBuf>) -> Option<Vec<PathBuf>> {
    let mut folders = Vec::from_iter(folders.into_iter().filter_map(|it| Path::new(".").join(it).canonicalize().ok()));
    folders.order();
    folders.dedup();
    // A listed folder gets a walk of its own. Hidden folders, npm's and Cargo's hold copies of the user's sources.
    let is_entered = |entry: &DirEntry| {
        let is_passed_over = || {
            let name = entry.file_name().to_string_lossy();
            name.starts_with('.')
                || name == "node_modules"
                || entry.path().join("CACHEDIR.TAG").exists()
                || folders.binary_search_by(|folder| folder.as_path().cmp(entry.path())).is_ok()
        };
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_passed_over()
    };
    let walk =
        |folder| WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_entered);
    let mut entries = folders.iter().flat_map(walk).flatten();
    let found = entries.by_ref().take(MOST_ENTRIES).map(DirEntry::into_path).filter(|path| is_shader(path)).collect();
    entries.next().is_none().then_some(found)
}
