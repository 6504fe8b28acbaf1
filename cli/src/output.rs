//! Writing files so that a reader sees the old contents or the new, and a failure loses nothing.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::report::refusal;

/// The path that means standard input or output.
pub const STANDARD: &str = "-";

/// Where names like `/dev/stdout` lead. What is behind one is already open, so a new file would not take its place.
const DESCRIPTOR_FOLDERS: [&str; 2] = ["/dev/fd", "/proc/self/fd"];

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == STANDARD
}

/// Writes one file atomically, or to standard output for `-`.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_all(&[(path, bytes)])
}

/// Replaces no file until the contents of all are on disk.
pub fn write_all(files: &[(&Path, &[u8])]) -> io::Result<()> {
    let mut staged = Vec::new();
    for &(path, bytes) in files {
        staged.push((path, bytes, stage(path, bytes).map_err(|error| failed(path, error))?));
    }
    // A stream is the likelier to fail, so streams go first.
    staged.sort_by_key(|(.., file)| file.is_some());
    staged.into_iter().try_for_each(|(path, bytes, file)| {
        match file {
            Some((temporary, destination)) => temporary.persist(destination).map(drop).map_err(|failure| failure.error),
            None => stream(path, bytes),
        }
        .map_err(|error| failed(path, error))
    })
}

/// Fails now if writing to `path` later would, and leaves it as it is.
pub fn check_writable(path: &Path) -> io::Result<()> {
    stage(path, &[]).map(drop).map_err(|error| failed(path, error))
}

fn failed(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write `{}`: {error}", path.display()))
}

/// Writes a temporary file beside the one that it is to replace. A device or a pipe cannot be replaced, and gets none.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    if is_standard(path) || links(path).any(|link| DESCRIPTOR_FOLDERS.iter().any(|folder| link.starts_with(folder))) {
        return Ok(None);
    }
    let existing = match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(metadata) if !metadata.is_file() => return Ok(None),
        Ok(metadata) => Some(metadata.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let destination = through_links(path);
    // The file is opened as any other would be, so that it gets the usual permissions and not a private file's.
    let create = |path: &Path| fs::File::create_new(path);
    let mut temporary = tempfile::Builder::new().prefix(".shc-").make_in(folder_of(&destination), create)?;
    temporary.as_file_mut().write_all(bytes)?;
    if let Some(permissions) = existing {
        temporary.as_file().set_permissions(permissions)?;
    }
    Ok(Some((temporary, destination)))
}

fn stream(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let result = if is_standard(path) {
        io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
    } else {
        fs::File::options().append(true).open(path).and_then(|mut stream| stream.write_all(bytes))
    };
    // A reader that stops early, like `head`, has all that it wants.
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Where a symbolic link leads, whether or not anything is there yet.
fn through_links(path: &Path) -> PathBuf {
    links(path).last().unwrap_or_default()
}

/// The path, and each that it leads to in turn.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// One spelling for all the paths that name a file, existing or not. Devices have none: any number may be written.
pub fn identity(path: &Path) -> Option<PathBuf> {
    if is_standard(path) || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return None;
    }
    let path = std::path::absolute(through_links(path)).ok()?;
    path.ancestors().find_map(|ancestor| {
        let mut found = fs::canonicalize(ancestor).ok()?;
        found.extend(path.strip_prefix(ancestor).ok()?);
        Some(found)
    })
}

/// Refuses to write `output` if it is one of `inputs`, or any other shader, as the first match of `-o *.wgsl` is.
pub fn keep_inputs(output: &Path, inputs: &[impl AsRef<Path>]) -> io::Result<()> {
    let existing = output.is_file().then(|| identity(output)).flatten();
    if existing.is_some() && inputs.iter().any(|input| identity(input.as_ref()) == existing) {
        return Err(overwrites_input(output));
    }
    let is_shader = |name: &OsStr| name.eq_ignore_ascii_case("wgsl") || name.eq_ignore_ascii_case("wesl");
    if existing.is_some() && output.extension().is_some_and(is_shader) {
        return Err(refusal(format!(
            "cannot write `{}`: it is a shader's source; name another output",
            output.display()
        )));
    }
    Ok(())
}

pub fn overwrites_input(output: &Path) -> io::Error {
    refusal(format!("cannot write `{}`: it is an input; name another output", output.display()))
}
