//! What the `wesl.toml` files around a shader say about it.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::manifest::{Manifest, Trail, join};
use super::settings::Settings;
use super::{FileResolver, Rename, real_folder};
use crate::link::ROOT_PACKAGE;
use crate::{Error, Options};

pub(crate) struct Project {
    pub(super) packages: FileResolver,
    pub(super) settings: Settings,
    pub(super) trail: Trail,
    /// The module path of the folder, if it lies in a package.
    place: Option<Vec<String>>,
}

/// All that a [`Project`] depends on: the folder, the packages that were given, and whether it is for WESL.
pub(crate) type ProjectKey = (PathBuf, Vec<(String, PathBuf)>, bool);

impl Project {
    /// Reads the nearest manifest in or above `folder`, and for WESL its `path` dependencies at any depth. A package
    /// that the options name stays where it is.
    pub(super) fn find(folder: &Path, options: &Options, is_wesl: bool) -> Result<Arc<Self>, Error> {
        let find = || {
            let (packages, settings, trail) = (options.packages.clone(), Settings::default(), Trail::default());
            let mut project = Self { packages, settings, trail, place: None };
            project
                .read(folder, is_wesl)
                .map_err(|error| error.depending_on(&project.trail.read).depending_on(&project.trail.missing))?;
            if is_wesl {
                project.find_place(folder);
            }
            Ok(Arc::new(project))
        };
        match &options.cache {
            Some(cache) => cache.project((folder.to_owned(), options.packages.packages.clone(), is_wesl), find),
            None => find(),
        }
    }

    /// The module path of a file in the folder.
    pub(super) fn module(&self, file: &Path) -> Vec<String> {
        let text = |name: Option<&OsStr>| name.unwrap_or_default().to_string_lossy().into_owned();
        match &self.place {
            Some(package) if package.len() == 1 && text(file.file_stem()) == ROOT_PACKAGE => package.clone(),
            Some(place) => [place, &[text(file.file_stem())][..]].concat(),
            // A file outside every package stands at the top of the root one, under a name that nothing can import.
            None => vec![ROOT_PACKAGE.into(), text(file.file_name())],
        }
    }

    /// The innermost package that holds the folder counts. Of two names for one folder, `package` loses.
    fn find_place(&mut self, folder: &Path) {
        let real = real_folder(folder);
        let holders = self.packages.packages.iter();
        let holders =
            holders.filter_map(|(name, root)| Some((name, real.as_ref()?.strip_prefix(real_folder(root)?).ok()?)));
        self.place =
            holders.min_by_key(|(name, rest)| (rest.iter().count(), *name == ROOT_PACKAGE)).map(|(name, rest)| {
                [name.clone()].into_iter().chain(rest.iter().map(|part| part.to_string_lossy().into_owned())).collect()
            });
        if self.place.is_none() && self.packages.folder(ROOT_PACKAGE).is_none() {
            self.packages.packages.push((ROOT_PACKAGE.into(), folder.to_owned()));
            self.place = Some(vec![ROOT_PACKAGE.into()]);
        }
    }

    fn read(&mut self, folder: &Path, is_wesl: bool) -> Result<(), Error> {
        let depth = real_folder(folder).map_or(0, |real| real.ancestors().count());
        let mut ancestors =
            std::iter::successors(Some(folder.to_owned()), |folder| Some(join(folder, ".."))).take(depth);
        let Some(nearest) = ancestors.find(|folder| self.trail.has_manifest(folder)) else { return Ok(()) };
        let manifest = Manifest::open(&nearest, &mut self.trail)?;
        // Plain WGSL needs only the `[shc]` table, so a broken manifest without one is no error.
        if !is_wesl && !manifest.may_have_settings() {
            return Ok(());
        }
        self.settings = manifest.read(|table| Settings::parse(table, &nearest, &mut self.trail))?;
        for (name, folder) in &self.settings.packages {
            if self.packages.folder(name).is_none() {
                self.packages.packages.push((name.clone(), folder.clone()));
            }
        }
        if is_wesl { self.add_packages(nearest, manifest) } else { Ok(()) }
    }

    fn add_packages(&mut self, nearest: PathBuf, manifest: Manifest) -> Result<(), Error> {
        let Self { packages: resolver, trail, .. } = self;
        // Each folder is one package, whatever each manifest calls it.
        let (given, mut names) =
            (resolver.clone(), FxHashMap::from_iter([(real_folder(&nearest), ROOT_PACKAGE.to_owned())]));
        let (mut pending, mut opened) = (VecDeque::from([(ROOT_PACKAGE.to_owned(), nearest)]), Some(manifest));
        while let Some((within, folder)) = pending.pop_front() {
            let manifest = opened.take().map_or_else(|| Manifest::open(&folder, trail), Ok)?;
            let package = manifest.package(&folder, &given, trail)?;
            // Without its default folder, the root package falls back to that of the main file.
            let root = package.root.unwrap_or_else(|| join(&folder, "shaders"));
            if given.folder(&within).is_none() && (within != ROOT_PACKAGE || trail.has_folder(&root)) {
                resolver.packages.push((within.clone(), root));
            }
            for (name, folder) in package.dependencies {
                let is_taken = names.values().any(|other| *other == name);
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
}
