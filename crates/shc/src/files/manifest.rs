//! One `wesl.toml`: where a package's modules are, and which folders it depends on.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use shc_base::{Diagnostic, SourceMap, Span, quote};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{FileResolver, real_folder, settings};
use crate::locate::locate;
use crate::{Error, ErrorKind, Source, codes};

const FILE_NAME: &str = "wesl.toml";
/// `unstable_2025` is what projects wrote before the first edition had its name.
const EDITIONS: &[&str] = &["2026_pre", "unstable_2025"];

pub(super) type Checked<T> = Result<T, Box<Diagnostic>>;
pub(super) type Value<'text> = Spanned<DeValue<'text>>;

/// The manifests that were read, and the manifests and folders that were looked for and are not there.
#[derive(Default)]
pub(super) struct Trail {
    pub read: Vec<PathBuf>,
    pub missing: Vec<PathBuf>,
}

impl Trail {
    pub fn has_manifest(&mut self, folder: &Path) -> bool {
        let path = folder.join(FILE_NAME);
        self.note(path.is_file(), path)
    }

    pub fn has_folder(&mut self, folder: &Path) -> bool {
        self.note(real_folder(folder).is_some(), folder.to_owned())
    }

    fn note(&mut self, found: bool, path: PathBuf) -> bool {
        self.missing.extend((!found).then_some(path));
        found
    }
}

/// Joins paths without leaving `.` or a needless `..` to show in messages.
pub(super) fn join(folder: &Path, relative: &str) -> PathBuf {
    let mut joined = PathBuf::new();
    for part in folder.join(relative).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if joined.file_name().is_some() && !joined.is_symlink() => drop(joined.pop()),
            _ => joined.push(part),
        }
    }
    joined
}

pub(super) struct Manifest(Source);

pub(super) struct Package {
    pub root: Option<PathBuf>,
    /// Those with a `path`, unless an option says where they are. The rest come from a package manager.
    pub dependencies: Vec<(String, PathBuf)>,
}

impl Manifest {
    pub fn open(folder: &Path, trail: &mut Trail) -> Result<Self, Error> {
        let path = folder.join(FILE_NAME);
        trail.read.push(path.clone());
        Ok(Self(Source::open(path)?))
    }

    /// It can be asked of a manifest that does not parse.
    pub fn may_have_settings(&self) -> bool {
        self.0.text.contains(settings::TABLE)
    }

    /// Parses the file for `reader`, and shows a fault of either at its place.
    pub fn read<T>(&self, reader: impl FnOnce(&DeTable<'_>) -> Checked<T>) -> Result<T, Error> {
        let Source { name, text, .. } = &self.0;
        let table = DeTable::parse(text).map_err(|error| fault(error.span().unwrap_or(0..0), error.message()));
        let rejection =
            |fault: Box<_>| Error::new(ErrorKind::Rejected, vec![locate(&SourceMap::single(name, text), *fault)]);
        table.and_then(|table| reader(table.get_ref())).map_err(rejection)
    }

    pub fn package(&self, folder: &Path, given: &FileResolver, trail: &mut Trail) -> Result<Package, Error> {
        self.read(|table| Package::parse(table, folder, given, trail))
    }
}

impl Package {
    fn parse(table: &DeTable<'_>, folder: &Path, given: &FileResolver, trail: &mut Trail) -> Checked<Self> {
        // Before the first edition, these were in a table of their own.
        let field = |key| table.get(key).or_else(|| table.get("package")?.get_ref().get(key));
        if let Some(edition) = field("edition")
            && !EDITIONS.contains(&string(edition, "edition")?)
        {
            return Err(fault(edition.span(), format!("shc does not know this edition; it reads `{}`", EDITIONS[0])));
        }
        let mut dependencies = Vec::new();
        for (name, dependency) in
            table.get("dependencies").and_then(|value| value.get_ref().as_table()).into_iter().flatten()
        {
            let malformed = || fault(dependency.span(), "a dependency is a table, such as `{ path = \"../noise\" }`");
            if let Some(path) = dependency.get_ref().as_table().ok_or_else(malformed)?.get("path")
                && given.folder(name.get_ref()).is_none()
            {
                let found = existing_folder(path, "path", folder, trail)?;
                if !trail.has_manifest(&found) {
                    let error = fault(path.span(), format!("{} has no `{FILE_NAME}`", quote(string(path, "path")?)));
                    return Err(error.help("add one, or name the folder of its modules with `--package`").into());
                }
                dependencies.push((name.get_ref().to_string(), found));
            }
        }
        Ok(Self {
            root: field("root").map(|root| existing_folder(root, "root", folder, trail)).transpose()?,
            dependencies,
        })
    }
}

/// The folder that a value names, from `base`.
pub(super) fn existing_folder(value: &Value<'_>, key: &str, base: &Path, trail: &mut Trail) -> Checked<PathBuf> {
    let path = string(value, key)?;
    let missing = || fault(value.span(), format!("there is no folder {}", quote(path)));
    Some(join(base, path)).filter(|folder| trail.has_folder(folder)).ok_or_else(missing)
}

pub(super) fn string<'a>(value: &'a Value<'_>, key: &str) -> Checked<&'a str> {
    value.get_ref().as_str().ok_or_else(|| fault(value.span(), format!("{} must be a string", quote(key))))
}

pub(super) fn fault(bytes: Range<usize>, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(codes::INVALID_MANIFEST, Span::new(bytes.start as u32, bytes.end as u32), message))
}
