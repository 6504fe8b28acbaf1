//! `wesl.toml`: where a package's modules are, and which folders it depends on.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use shc_base::{Diagnostic, SourceMap, Span, quote};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{FileResolver, Rename, real_folder};
use crate::link::ROOT_PACKAGE;
use crate::locate::locate;
use crate::{Error, ErrorKind, Source, codes};

const FILE_NAME: &str = "wesl.toml";
/// `unstable_2025` is what projects wrote before the first edition had its name.
const EDITIONS: &[&str] = &["2026_pre", "unstable_2025"];

/// The manifests that were read, and the manifests and folders that were looked for and are not there.
#[derive(Default)]
pub(super) struct Trail {
    pub read: Vec<PathBuf>,
    pub missing: Vec<PathBuf>,
}

/// Adds the package that the nearest manifest describes, and its `path` dependencies at any depth. A package that is
/// already named stays where it is.
pub(super) fn add_packages(folder: &Path, resolver: &mut FileResolver, trail: &mut Trail) -> Result<(), Error> {
    let depth = real_folder(folder).map_or(0, |real| real.ancestors().count());
    let mut ancestors = std::iter::successors(Some(folder.to_owned()), |folder| Some(join(folder, ".."))).take(depth);
    let Some(nearest) = ancestors.find(|folder| trail.has_manifest(folder)) else { return Ok(()) };

    // Each folder is one package, whatever each manifest calls it.
    let (given, mut names) = (resolver.clone(), BTreeMap::from([(real_folder(&nearest), ROOT_PACKAGE.to_owned())]));
    let mut pending = VecDeque::from([(ROOT_PACKAGE.to_owned(), nearest)]);
    while let Some((within, folder)) = pending.pop_front() {
        let path = folder.join(FILE_NAME);
        trail.read.push(path.clone());
        let manifest = Manifest::open(&path, &given, trail)?;
        // Without its default folder, the root package falls back to that of the main file.
        let root = join(&folder, manifest.root.as_deref().unwrap_or("shaders"));
        if given.folder(&within).is_none() && (within != ROOT_PACKAGE || trail.has_folder(&root)) {
            resolver.packages.push((within.clone(), root));
        }
        for (name, path) in manifest.dependencies {
            let (folder, is_taken) = (join(&folder, &path), names.values().any(|other| *other == name));
            let package = names.entry(real_folder(&folder)).or_insert_with(|| {
                let package = if is_taken { format!("{within}/{name}") } else { name.clone() };
                pending.push_back((package.clone(), folder));
                package
            });
            resolver.renames.push(Rename { within: within.clone(), name, package: package.clone() });
        }
    }
    Ok(())
}

impl Trail {
    fn has_manifest(&mut self, folder: &Path) -> bool {
        let path = folder.join(FILE_NAME);
        self.note(path.is_file(), path)
    }

    fn has_folder(&mut self, folder: &Path) -> bool {
        self.note(real_folder(folder).is_some(), folder.to_owned())
    }

    fn note(&mut self, found: bool, path: PathBuf) -> bool {
        self.missing.extend((!found).then_some(path));
        found
    }
}

/// Joins paths without leaving `.` or a needless `..` to show in messages.
fn join(folder: &Path, relative: &str) -> PathBuf {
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

struct Manifest {
    root: Option<String>,
    /// Those with a `path`, unless an option says where they are. The rest come from a package manager.
    dependencies: Vec<(String, String)>,
}

impl Manifest {
    fn open(path: &Path, given: &FileResolver, trail: &mut Trail) -> Result<Self, Error> {
        let Source { name, text, .. } = Source::open(path)?;
        Self::parse(&text, path.parent().unwrap_or(path), given, trail)
            .map_err(|fault| Error::new(ErrorKind::Rejected, vec![locate(&SourceMap::single(name, &text), *fault)]))
    }

    fn parse(text: &str, folder: &Path, given: &FileResolver, trail: &mut Trail) -> Result<Self, Box<Diagnostic>> {
        let table =
            DeTable::parse(text).map_err(|error| fault(error.span().unwrap_or(0..0), error.message()))?.into_inner();
        // Before the first edition, these were in a table of their own.
        let field = |key| table.get(key).or_else(|| table.get("package")?.get_ref().get(key));
        if let Some(edition) = field("edition")
            && !EDITIONS.contains(&string(edition, "edition")?)
        {
            return Err(fault(edition.span(), format!("shc does not know this edition; it reads `{}`", EDITIONS[0])));
        }
        let existing_folder = |value: &Spanned<DeValue<'_>>, key, trail: &mut Trail| {
            let path = string(value, key)?;
            let missing = || fault(value.span(), format!("there is no folder {}", quote(path)));
            trail.has_folder(&join(folder, path)).then(|| path.to_owned()).ok_or_else(missing)
        };
        let mut dependencies = Vec::new();
        for (name, dependency) in
            table.get("dependencies").and_then(|value| value.get_ref().as_table()).into_iter().flatten()
        {
            let malformed = || fault(dependency.span(), "a dependency is a table, such as `{ path = \"../noise\" }`");
            if let Some(path) = dependency.get_ref().as_table().ok_or_else(malformed)?.get("path")
                && given.folder(name.get_ref()).is_none()
            {
                let found = existing_folder(path, "path", trail)?;
                if !trail.has_manifest(&join(folder, &found)) {
                    let error = fault(path.span(), format!("{} has no `{FILE_NAME}`", quote(&found)));
                    return Err(error.help("add one, or name the folder of its modules with `--package`").into());
                }
                dependencies.push((name.get_ref().to_string(), found));
            }
        }
        Ok(Self { root: field("root").map(|root| existing_folder(root, "root", trail)).transpose()?, dependencies })
    }
}

fn string<'a>(value: &'a Spanned<DeValue<'_>>, key: &str) -> Result<&'a str, Box<Diagnostic>> {
    value.get_ref().as_str().ok_or_else(|| fault(value.span(), format!("`{key}` must be a string")))
}

fn fault(bytes: Range<usize>, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(codes::INVALID_MANIFEST, Span::new(bytes.start as u32, bytes.end as u32), message))
}
