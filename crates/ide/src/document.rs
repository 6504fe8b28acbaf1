//! A file in its project: the root from which modules are found, and the thing that each query is asked of.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use shc::internal::Context;
use shc_base::Span;

use crate::analysis::Analysis;
use crate::index::Role;
use crate::{File, Place, Workspace};

/// A file, with the packages and settings that its project gives it.
pub struct Document<'w> {
    workspace: &'w Workspace,
    path: PathBuf,
    pub(crate) context: Rc<Context>,
    pub(crate) root: Module,
    /// Files as they would be after some edits. They take the place of the workspace's.
    drafts: Vec<Rc<File>>,
    /// By absolute path.
    modules: RefCell<FxHashMap<String, Option<Module>>>,
    analysis: OnceCell<Rc<Analysis>>,
}

/// A file under a module path, from which its own imports count.
#[derive(Clone)]
pub(crate) struct Module {
    pub file: Rc<File>,
    pub path: Rc<str>,
}

impl Module {
    pub fn place(&self, span: Span) -> Place {
        Place { file: Rc::clone(&self.file), span }
    }
}

impl<'w> Document<'w> {
    pub(crate) fn new(workspace: &'w Workspace, path: &Path, context: Rc<Context>, file: Rc<File>) -> Self {
        let (root, path) = (Module { file, path: context.module().join("::").into() }, path.to_owned());
        Self {
            workspace,
            path,
            context,
            root,
            drafts: Vec::new(),
            modules: RefCell::default(),
            analysis: OnceCell::new(),
        }
    }

    pub fn file(&self) -> &Rc<File> {
        &self.root.file
    }

    /// The same document, in a workspace where these files have changed.
    pub(crate) fn with_drafts(&self, drafts: Vec<Rc<File>>) -> Self {
        let file = drafted(&drafts, Rc::clone(self.file()));
        Self { drafts, ..Self::new(self.workspace, &self.path, Rc::clone(&self.context), file) }
    }

    pub(crate) fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| match self.drafts[..] {
            [] => self.workspace.analysis(&self.path, || Analysis::new(self)),
            _ => Rc::new(Analysis::new(self).0),
        })
    }

    /// The first of a module's possible files that exists. Two routes to a file give the same one.
    pub(crate) fn first_file(&self, candidates: &[PathBuf]) -> Option<std::io::Result<Rc<File>>> {
        let path = candidates.iter().find(|path| self.workspace.has_file(path))?;
        Some(self.workspace.file(path, self.context.dialect()).map(|file| drafted(&self.drafts, file)))
    }

    /// A file that is no module, such as a manifest.
    pub(crate) fn other_file(&self, path: &Path) -> Option<Rc<File>> {
        self.workspace.file(path, self.context.dialect()).ok()
    }

    /// The module at an absolute path.
    pub(crate) fn module(&self, path: &str) -> Option<Module> {
        let load = || Some(Module { file: self.first_file(&self.context.candidates(path))?.ok()?, path: path.into() });
        self.modules.borrow_mut().entry(path.to_owned()).or_insert_with(load).clone()
    }

    /// The folder that a path written in the document stands for, if there is one.
    pub(crate) fn folder(&self, path: &str) -> Option<PathBuf> {
        let child = self.context.candidates(&format!("{}::child", self.absolute(&self.root, path)?)).pop()?;
        Some(Path::new(".").join(child.parent()?)).filter(|folder| folder.is_dir())
    }

    /// The documents around this one whose text passes `test`. Absent if there is too much to look through.
    pub(crate) fn search(&self, test: impl Fn(&str) -> bool) -> Option<Vec<Self>> {
        let manifests = self.context.manifests().filter(|path| path.is_file());
        let holders = manifests.chain([&self.path]).filter_map(|path| path.parent());
        let folders = self.context.packages().map(|(_, folder)| folder).chain(holders);
        self.workspace.search(folders.map(Path::to_owned).collect(), test)
    }

    /// Whether some other file that names this module also mentions `name`. It errs towards yes.
    pub(crate) fn others_mention(&self, name: &str) -> bool {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let collect = || {
            let mut mentioned = FxHashSet::default();
            for file in self.search(|text| text.contains(&*stem))?.iter().map(Self::file) {
                let names = || file.index().names.iter();
                let is_importer =
                    names().any(|it| matches!(it.role, Role::Segment { .. }) && file.slice(it.span) == stem);
                if is_importer && file.real_path() != self.file().real_path() {
                    let outer = names().filter(|it| matches!(it.role, Role::Segment { .. } | Role::Global));
                    mentioned.extend(outer.map(|it| file.slice(it.span).to_owned()));
                }
            }
            Some(mentioned)
        };
        (*self.workspace.mentioned_by_importers(&self.path, collect)).as_ref().is_none_or(|names| names.contains(name))
    }
}

fn drafted(drafts: &[Rc<File>], file: Rc<File>) -> Rc<File> {
    drafts.iter().find(|draft| draft.real_path() == file.real_path()).cloned().unwrap_or(file)
}
