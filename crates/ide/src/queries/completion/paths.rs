//! The segments of a path: packages, modules and what modules declare.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shc_base::Sort;

use super::Completion;
use crate::document::Module;
use crate::index::Visibility;
use crate::resolve::{Definition, Meaning, expand};
use crate::workspace::is_shader;
use crate::{Document, Kind};

pub(super) fn under(document: &Document<'_>, prefix: &str, in_import: bool) -> Vec<Completion> {
    let module = |name: &str| Completion::plain(name, Kind::Module);
    if prefix.is_empty() {
        let packages = document.context.packages().filter_map(|(name, _)| name.rsplit('/').next());
        return ["package", "super"].into_iter().chain(packages).chain(["constants"]).map(module).collect();
    }
    let written = if in_import { vec![prefix.to_owned()] } else { expand(&document.root, prefix) };
    let mut found = Vec::new();
    for path in written {
        found.extend(
            document
                .module_from(&document.root, &path)
                .iter()
                .flat_map(|it| bound_in(document, it, Visibility::Package)),
        );
        found.extend(modules_under(document, &path).iter().map(|name| module(name)));
        if path == "constants" {
            found.extend(document.context.defines().iter().map(|(name, _)| Completion::plain(name, Kind::Const)));
        }
    }
    found
}

/// The shaders and folders in the folder that a path stands for.
fn modules_under(document: &Document<'_>, path: &str) -> Vec<String> {
    let entries = document.folder(path).and_then(|folder| folder.read_dir().ok());
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    let paths = paths.filter(|path| crate::real_path(path) != document.file().real_path());
    let name = |path: std::path::PathBuf| {
        let name = if path.is_dir() { path.file_name() } else { path.file_stem().filter(|_| is_shader(&path)) };
        Some(name?.to_str()?.to_owned()).filter(|name| shc_frontend::is_name(name))
    };
    let mut names = Vec::from_iter(paths.filter_map(name));
    names.order();
    names
}

/// What a module binds at its own scope with at least this visibility, in the order of names.
pub(super) fn bound_in(document: &Document<'_>, module: &Module, least: Visibility) -> Vec<Completion> {
    let mut names = Vec::from_iter(module.file.index().module_scope.keys());
    names.order();
    // Many names can lead to one group, so each group is searched once.
    let mut searched = FxHashMap::default();
    let mut first_kept = |group: Definition| {
        let search = || group.variants().find(|variant| document.is_kept(variant)).map(|variant| variant.id);
        let id = (*searched.entry((Rc::as_ptr(&group.module.file), group.id)).or_insert_with(search))?;
        Some(Definition { id, ..group })
    };
    let complete = |name: &String| {
        let meanings = document.past_aliases(document.bound(module, name, least));
        let kind = match meanings.first()? {
            Meaning::Declaration(first) => {
                let kept = meanings.iter().cloned().filter_map(Meaning::definition).find_map(&mut first_kept);
                return Some(Completion::declared(document, name, kept.as_ref().unwrap_or(first)));
            }
            Meaning::Constant => Kind::Const,
            Meaning::Module(_) | Meaning::Predeclared(_) | Meaning::Unknown => Kind::Module,
        };
        Some(Completion::plain(name, kind))
    };
    names.into_iter().filter_map(complete).collect()
}
