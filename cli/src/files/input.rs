//! Shaders from files, from folders or from standard input.

use std::io;
use std::path::{Path, PathBuf};

use shc::{Error, Options, Shader, Source};
use walkdir::WalkDir;

use super::paths::{is_shader, is_standard};
use super::protect::is_generated_wgsl;
use super::refusal;

pub const STDIN_NAME: &str = "<stdin>";

/// Checks a file, or standard input for `-`, which is taken for the contents of `stdin_path` if there is one.
pub fn check(path: &Path, stdin_path: Option<&Path>, options: &Options) -> Result<Shader, Error> {
    if !is_standard(path) {
        return shc::check_file(path, options);
    }
    let source = Source::read(STDIN_NAME, io::stdin())?;
    match stdin_path {
        Some(path) => shc::check_unsaved(path, source.text(), options),
        None => shc::check(source.text(), &options.clone().source_name(STDIN_NAME)),
    }
}

pub fn is_folder(input: &Path) -> bool {
    !is_standard(input) && input.is_dir()
}

/// What a folder holds at any depth, in the order of names.
#[derive(Default)]
pub struct Listing {
    pub shaders: Vec<PathBuf>,
    /// The folder itself, and those under it.
    pub folders: Vec<PathBuf>,
}

/// Passes over hidden names and shc's own outputs, and does not follow links to folders.
pub fn list(folder: &Path) -> io::Result<Listing> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut listing = Listing::default();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let entry = entry.map_err(|error| io::Error::other(format!("cannot read `{}`: {error}", folder.display())))?;
        if entry.depth() == 0 || entry.file_type().is_dir() {
            listing.folders.push(entry.into_path());
        } else if is_shader(entry.path()) && entry.path().is_file() && !is_generated_wgsl(entry.path()) {
            listing.shaders.push(entry.into_path());
        }
    }
    Ok(listing)
}

/// The inputs, with the shaders of each folder in its place.
pub fn expand(inputs: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for input in inputs {
        let found = if is_folder(input) { list(input)?.shaders } else { vec![input.clone()] };
        if found.is_empty() {
            return Err(refusal(format!("`{}` holds no `.wgsl` or `.wesl` file", input.display())));
        }
        files.extend(found);
    }
    Ok(files)
}
