//! Writing files so that a reader sees the old contents or the new, and a failure loses nothing.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::interrupt;
use super::paths::{folder_of, is_descriptor, is_standard, through_links};

/// Writes one file atomically, or to standard output for `-`.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_all(&[(path, bytes)])
}

/// Replaces all of the files or none.
pub fn write_all(outputs: &[(&Path, &[u8])]) -> io::Result<()> {
    let (mut files, mut streams) = (Vec::new(), Vec::new());
    for &(path, bytes) in outputs {
        match Replaceable::at(path)? {
            Some(file) => files.push((file, bytes)),
            None => streams.push((path, bytes)),
        }
    }
    // A stream cannot be taken back, and may block for ever. So streams go first, before there is any temporary file,
    // but only once the files are known to be writable.
    if !streams.is_empty() {
        files.iter().try_for_each(|(file, _)| file.check_writable())?;
    }
    for (path, bytes) in streams {
        stream(path, bytes).map_err(|error| failed(path, error))?;
    }
    if files.is_empty() {
        return Ok(());
    }
    let _deferral = interrupt::defer();
    let staged = files.iter().map(|(file, bytes)| Ok((file, file.stage(bytes)?)));
    commit(staged.collect::<io::Result<_>>()?)
}

/// Fails now if writing to `path` later would, and leaves it as it is.
pub fn check_writable(path: &Path) -> io::Result<()> {
    Replaceable::at(path)?.map_or(Ok(()), |file| file.check_writable())
}

pub fn create_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
        .map_err(|error| io::Error::new(error.kind(), format!("cannot create `{}`: {error}", folder.display())))
}

fn failed(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write `{}`: {error}", path.display()))
}

/// An output that is a file or will be one, as opposed to a device or a pipe.
struct Replaceable<'a> {
    /// What the user called it.
    path: &'a Path,
    destination: PathBuf,
    /// Those of the file that is there now, if there is one.
    permissions: Option<Permissions>,
}

impl<'a> Replaceable<'a> {
    fn at(path: &'a Path) -> io::Result<Option<Self>> {
        if is_standard(path) || is_descriptor(path) {
            return Ok(None);
        }
        let names_a_folder = path.to_string_lossy().ends_with(path::is_separator);
        let permissions = match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            _ if names_a_folder => Err(io::Error::other("that is the name of a directory, and not of a file")),
            Ok(metadata) if !metadata.is_file() => return Ok(None),
            Ok(metadata) => Ok(Some(metadata.permissions())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        };
        let permissions = permissions.map_err(|error| failed(path, error))?;
        Ok(Some(Self { path, destination: through_links(path), permissions }))
    }

    fn check_writable(&self) -> io::Result<()> {
        let _deferral = interrupt::defer();
        self.stage(&[]).map(drop)
    }

    /// Writes the new contents to a temporary file beside the destination.
    fn stage(&self, bytes: &[u8]) -> io::Result<TempPath> {
        self.temporary(|path| {
            // The file is opened as any other would be, so that it gets the usual permissions and not private ones.
            fs::File::create_new(path)
        })
        .and_then(|mut temporary| {
            temporary.as_file_mut().write_all(bytes)?;
            self.permissions.clone().map_or(Ok(()), |old| temporary.as_file().set_permissions(old))?;
            Ok(temporary.into_temp_path())
        })
        .map_err(|error| failed(self.path, error))
    }

    /// Keeps the present file under a temporary name. A link keeps its time too, which build systems go by.
    fn back_up(&self) -> io::Result<Option<TempPath>> {
        let keep = |backup: &Path| match fs::hard_link(&self.destination, backup) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => fs::copy(&self.destination, backup).map(drop),
            linked => linked,
        };
        self.permissions.as_ref().map(|_| self.temporary(keep).map(NamedTempFile::into_temp_path)).transpose()
    }

    fn temporary<T>(&self, create: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
        tempfile::Builder::new().prefix(".shc-").make_in(folder_of(&self.destination), create)
    }
}

/// Moves each staged file into place. If one cannot be moved, those before it are put back as they were.
fn commit(staged: Vec<(&Replaceable<'_>, TempPath)>) -> io::Result<()> {
    let (count, mut replaced) = (staged.len(), Vec::new());
    let result = staged.into_iter().try_for_each(|(file, temporary)| {
        let is_last = replaced.len() + 1 == count;
        let backup = if is_last { None } else { file.back_up().map_err(|error| failed(file.path, error))? };
        temporary.persist(&file.destination).map_err(|failure| failed(file.path, failure.error))?;
        replaced.push((&file.destination, backup));
        Ok(())
    });
    if result.is_err() {
        for (destination, backup) in replaced {
            // The first error is the one to report.
            let _ = match backup {
                Some(backup) => backup.persist(destination).map_err(io::Error::from),
                None => fs::remove_file(destination),
            };
        }
    }
    result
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_moved_into_place_undoes_those_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["old", "new", "blocked"].map(|name| folder.path().join(name));
        fs::write(&paths[0], "before").unwrap();
        let time = || fs::metadata(&paths[0]).unwrap().modified().unwrap();
        let (before, files) = (time(), paths.each_ref().map(|path| Replaceable::at(path).unwrap().unwrap()));
        let staged = files.iter().map(|file| (file, file.stage(b"after").unwrap())).collect();
        fs::create_dir(&paths[2]).unwrap();

        assert!(commit(staged).unwrap_err().to_string().contains("blocked"));
        assert_eq!((fs::read_to_string(&paths[0]).unwrap().as_str(), time()), ("before", before));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "the new file or a temporary one was left");
    }
}
