//! What a path on the command line stands for.

use std::fs;
use std::path::{Path, PathBuf};

/// The path that means standard input or output.
pub const STANDARD: &str = "-";

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == STANDARD
}

/// Whether the path leads to an open descriptor, as `/dev/stdout` does. A new file would not take its place.
pub fn is_descriptor(path: &Path) -> bool {
    links(path).any(|link| ["/dev/fd", "/proc/self/fd"].iter().any(|folder| link.starts_with(folder)))
}

/// Where a symbolic link leads, whether or not anything is there yet.
pub fn through_links(path: &Path) -> PathBuf {
    links(path).last().unwrap_or_default()
}

/// The path, and each that it leads to in turn.
pub fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// One spelling for all the paths that name a file, existing or not. Devices have none: any number may be written.
pub fn identity(path: &Path) -> Option<PathBuf> {
    if is_standard(path) || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return None;
    }
    real_path(&through_links(path))
}

/// The absolute path, with the links in as much of it as exists resolved.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|ancestor| {
        let mut found = fs::canonicalize(ancestor).ok()?;
        found.extend(path.strip_prefix(ancestor).ok()?);
        Some(found)
    })
}

/// The way from a folder to a file, with `/` on every system. It is absolute if the two share no root.
pub fn relative_to(folder: &Path, file: &Path) -> String {
    // A link's own folder counts, not that of what it leads to.
    let real = |folder: &Path| real_path(folder).unwrap_or_else(|| folder.to_owned());
    let (from, to) = (real(folder), real(folder_of(file)).join(file.file_name().unwrap_or_default()));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return to.to_string_lossy().into_owned();
    }
    let up = from.iter().skip(shared).map(|_| "..".into());
    Vec::from_iter(up.chain(to.iter().skip(shared).map(|part| part.to_string_lossy()))).join("/")
}

/// Whether the name ends in `.wgsl` or `.wesl`.
pub fn is_shader(path: &Path) -> bool {
    path.extension().is_some_and(|name| name.eq_ignore_ascii_case("wgsl") || name.eq_ignore_ascii_case("wesl"))
}
