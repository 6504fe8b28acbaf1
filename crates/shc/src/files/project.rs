//! What the `wesl.toml` files around a shader say about it.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use super::manifest::{Manifest, Trail, join};
use super::settings::Settings;
use super::{FileResolver, Rename, real_folder};
use crate::Error;
use crate::link::ROOT_PACKAGE;

pub(crate) struct Project {
    pub(super) packages: FileResolver,
    pub(super) settings: Settings,
    pub(super) trail: Trail,
}

impl Project {
    /// Reads the nearest manifest in or above `folder`, and for WESL its `path` dependencies at any depth. A package
    /// that is `given` stays where it is.
    pub(super) fn find(folder: &Path, given: &FileResolver, is_wesl: bool) -> Result<Self, Error> {
        let mut project = Self { packages: given.clone(), settings: Settings::default(), trail: Trail::default() };
        match project.read(folder, is_wesl) {
            Ok(()) => Ok(project),
            Err(error) => Err(error.depending_on(&project.trail.read).depending_on(&project.trail.missing)),
        }
    }

    fn read(&mut self, folder: &Path, is_wesl: bool) -> Result<(), Error> {
        let depth = real_folder(folder).map_or(0, |real| real.ancestors().count());
        let mut ancestors =
            std::iter::successors(Some(folder.to_owned()), |folder| Some(join(folder, ".."))).take(depth);
        let Some(nearest) = ancestors.find(|folder| self.trail.has_manifest(folder)) else { return Ok(()) };
        let manifest = Manifest::open(&nearest, &mut self.trail)?;
        // Only shc's own table bears on plain WGSL, so faults in a manifest that has none do not.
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
        let (given, mut names) = (resolver.clone(), BTreeMap::from([(real_folder(&nearest), ROOT_PACKAGE.to_owned())]));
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
