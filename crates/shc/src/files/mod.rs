//! Shaders and packages on disk.

#[cfg(feature = "editor")]
#[doc(hidden)]
pub(crate) mod context;
mod manifest;
mod project;
mod settings;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use shc_frontend::limits::SOURCE_BYTES;

pub(crate) use self::project::{Project, ProjectKey};
use crate::check::Parsed;
use crate::link::{self, ROOT_PACKAGE};
use crate::{Error, Options, Output, Resolver, Shader, Source, stages};

/// Compiles a file: as WESL if its extension is `.wesl` or [`Options::wesl`] says so, and otherwise as WGSL.
///
/// A WESL file that lies in the folder of a [package](Options::package) is a module of that package. The root package
/// is otherwise the one that the nearest `wesl.toml` describes, or else the file's own folder. That manifest's
/// `[shc]` table supplies what the options do not.
pub fn compile_file(path: impl AsRef<Path>, options: &Options) -> Result<Output, Error> {
    let (parsed, options) = parse(path.as_ref(), None, options)?;
    stages::compile_parsed(parsed, &options)
}

/// Like [`check`](crate::check), for a file that is read as [`compile_file`] reads it.
pub fn check_file(path: impl AsRef<Path>, options: &Options) -> Result<Shader, Error> {
    let (parsed, options) = parse(path.as_ref(), None, options)?;
    Shader::new(parsed, &options)
}

/// Like [`check_file`], as if the file held `text`. It need not exist.
pub fn check_unsaved(path: impl AsRef<Path>, text: &str, options: &Options) -> Result<Shader, Error> {
    let (parsed, options) = parse(path.as_ref(), Some(text), options)?;
    Shader::new(parsed, &options)
}

/// Also gives the options with the project's settings added.
fn parse<'a>(
    path: &Path,
    unsaved: Option<&str>,
    options: &'a Options,
) -> Result<(Parsed<'static>, Cow<'a, Options>), Error> {
    let with_main = |error: Error| error.depending_on(&[path.to_owned()]);
    let unsaved =
        unsaved.map(|text| Source { path: Some(path.to_owned()), ..Source::new(path.to_string_lossy(), text) });
    let is_wesl = is_wesl(path, options);
    let folder = path.parent().unwrap_or(Path::new(""));
    let project = Project::find(folder, options, is_wesl).map_err(with_main)?;
    let options = project.settings.apply(options);
    let mut parsed = if is_wesl {
        let module = project.module(path);
        let module = Vec::from_iter(module.iter().map(String::as_str));
        link::file(path, unsaved, &module, project.packages.clone(), &options)
            .map_err(|error| with_main(error.into()))?
    } else {
        let source = unsaved.map_or_else(|| Source::open(path), Ok).map_err(|error| with_main(error.into()))?;
        let mut parsed = Parsed::wgsl(source.name.into(), source.text.into(), options.dialect);
        parsed.origin.files.push(path.to_owned());
        parsed.origin.portable_names.push(path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        parsed
    };
    parsed.origin.files.extend_from_slice(&project.trail.read);
    parsed.origin.missing.extend_from_slice(&project.trail.missing);
    Ok((parsed, options))
}

fn is_wesl(path: &Path, options: &Options) -> bool {
    options.wesl || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wesl"))
}

impl Source {
    /// Reads a file, as [`read`](Self::read) does, and names it by its path.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let name = path.to_string_lossy();
        let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
        Ok(Self { path: Some(path.to_owned()), ..Self::read(name, file)? })
    }

    /// Reads UTF-8, or UTF-16 that starts with a byte order mark. Bytes that are neither become U+FFFD, which WGSL
    /// allows only in comments.
    ///
    /// Reading stops once the text is sure to be over the size limit, for which compiling then refuses it.
    pub fn read(name: impl Into<String>, reader: impl Read) -> io::Result<Self> {
        const MOST_BYTES: u64 = 2 * SOURCE_BYTES as u64 + 4;
        let (name, mut bytes) = (name.into(), Vec::with_capacity(8192));
        reader.take(MOST_BYTES).read_to_end(&mut bytes).map_err(|error| unreadable(&name, &error))?;
        Ok(Self::new(name, encoding_rs::UTF_8.decode(&bytes).0))
    }
}

fn unreadable(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot read `{name}`: {error}"))
}

/// Modules in folders: `name::a::b` is `a/b.wesl`, or else `a/b.wgsl`, in the folder of the package `name`.
///
/// [`Options::package`] covers the usual need. This type is for a [`Resolver`] that wraps the file system.
#[derive(Clone, Debug, Default)]
pub struct FileResolver {
    packages: Vec<(String, PathBuf)>,
    renames: Vec<Rename>,
}

/// What one package's manifest calls another.
#[derive(Clone, Debug)]
struct Rename {
    within: String,
    name: String,
    package: String,
}

impl FileResolver {
    /// A resolver with no packages.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says which folder holds a package's modules. The root package is named `package`.
    #[must_use]
    pub fn package(mut self, name: impl Into<String>, folder: impl Into<PathBuf>) -> Self {
        crate::options::set(&mut self.packages, name.into(), folder.into());
        self
    }

    fn folder(&self, package: &str) -> Option<&Path> {
        self.packages.iter().find(|(name, _)| name == package).map(|(_, folder)| folder.as_path())
    }

    /// A name that a package's own manifest does not give means what it means elsewhere.
    pub(crate) fn renamed(&self, within: &str, name: &str) -> Option<&str> {
        let mut named = self.renames.iter().filter(|rename| rename.name == name);
        let own = named.clone().find(|rename| rename.within == within);
        own.or_else(|| named.next()).map(|rename| rename.package.as_str())
    }

    /// The files that could hold a module, in the order of preference; none if its package is unknown.
    pub(crate) fn candidates(&self, module: &str) -> Vec<PathBuf> {
        let (package, rest) = module.split_once("::").unwrap_or((module, ROOT_PACKAGE));
        let Some(folder) = self.folder(package) else { return Vec::new() };
        if !rest.split("::").all(|segment| !segment.is_empty() && !segment.contains(['/', '\\', '.', ':'])) {
            return Vec::new();
        }
        let folder = folder.components().filter(|part| *part != Component::CurDir);
        let file: PathBuf = folder.map(Component::as_os_str).chain(rest.split("::").map(AsRef::as_ref)).collect();
        vec![file.with_extension("wesl"), file.with_extension("wgsl")]
    }
}

/// The empty path is the working directory.
fn real_folder(folder: &Path) -> Option<PathBuf> {
    Path::new(".").join(folder).canonicalize().ok()
}

impl Resolver for FileResolver {
    fn resolve(&self, module: &str) -> io::Result<Option<Source>> {
        self.candidates(module).into_iter().find(|file| file.is_file()).map(Source::open).transpose()
    }
}
