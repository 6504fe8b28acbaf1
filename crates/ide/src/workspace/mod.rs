//! The editor's buffers laid over the disk, and what has been worked out from them.
//!
//! Time passes in rounds, and each change starts one. Within a round every file is looked at once. A result from an
//! earlier round is used again if the files behind it have kept their sizes and times, so nothing depends on being
//! told of a change.

mod disk;
mod memo;

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use disk::Stamp;
pub use disk::real_path;
pub(crate) use disk::{MOST_ENTRIES, is_shader};
use memo::Memo;
use rustc_hash::{FxHashMap, FxHashSet};
use shc::internal::Context;
use shc::{Options, Source};
use shc_base::{Dialect, Sort};

use crate::analysis::Analysis;
use crate::{Document, File};

/// Everything that queries are asked of.
#[derive(Default)]
pub struct Workspace {
    options: Options,
    folders: Vec<PathBuf>,
    /// By real path.
    buffers: FxHashMap<PathBuf, Buffer>,
    round: u64,
    /// The real path and the stamp of each path that this round has looked at.
    seen: RefCell<FxHashMap<PathBuf, (PathBuf, Stamp)>>,
    files: Memo<(PathBuf, Dialect), io::Result<Rc<File>>>,
    contexts: Memo<PathBuf, Context>,
    analyses: Memo<PathBuf, Analysis>,
    /// By the imported file. Finding importers reads the whole project, so these outlast edits, until a refresh.
    mentioned_by_importers: RefCell<FxHashMap<PathBuf, Rc<Mentioned>>>,
}

/// Absent if there was too much to look through.
type Mentioned = Option<FxHashSet<String>>;

struct Buffer {
    path: PathBuf,
    text: String,
    round: u64,
}

impl Workspace {
    /// The options hold over what a project's `wesl.toml` says, as they do on the command line.
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    pub fn set_options(&mut self, options: Options) {
        (self.options, self.contexts, self.analyses) = (options, Memo::default(), Memo::default());
        self.refresh();
    }

    /// Where to look for the users of a declaration, besides its own project.
    pub fn folders_mut(&mut self) -> &mut Vec<PathBuf> {
        &mut self.folders
    }

    /// Reads the file as `text` from now on. It need not exist.
    pub fn set_text(&mut self, path: &Path, text: &str) {
        self.start_round();
        // A byte order mark becomes U+200E, a blank of the same length, so that positions do not move.
        let text = text.strip_prefix('\u{FEFF}').map_or_else(|| text.to_owned(), |rest| format!("\u{200E}{rest}"));
        self.buffers.insert(real_path(path), Buffer { path: path.to_owned(), text, round: self.round });
    }

    /// Reads the file from the disk again.
    pub fn close(&mut self, path: &Path) {
        self.refresh();
        self.buffers.retain(|_, buffer| buffer.path != path);
    }

    /// Looks at the disk again before the next answer.
    pub fn refresh(&mut self) {
        self.mentioned_by_importers.get_mut().drain().for_each(|(path, _)| self.analyses.forget(&path));
        self.start_round();
    }

    fn start_round(&mut self) {
        self.round += 1;
        self.seen.get_mut().clear();
        self.analyses.forget_unused(self.round, |_| false);
        self.contexts.forget_unused(self.round, |_| false);
        self.files.forget_unused(self.round, |file| file.as_ref().is_ok_and(|file| Rc::strong_count(file) > 1));
    }

    /// The file as the root of a program. It fails only if the file cannot be read.
    pub fn document(&self, path: &Path) -> io::Result<Document<'_>> {
        let context = self.contexts.get(self, path.to_owned(), || {
            let context = Context::find(path, &self.options);
            let inputs = context.manifests().cloned().collect();
            (context, inputs)
        });
        let file = self.file(path, context.dialect())?;
        Ok(Document::new(self, path, context, file))
    }

    fn look<T>(&self, path: &Path, read: impl Fn(&(PathBuf, Stamp)) -> T) -> T {
        if let Some(seen) = self.seen.borrow().get(path) {
            return read(seen);
        }
        let real = real_path(path);
        let stamp = self.buffers.get(&real).map_or_else(|| disk::stamp(&real), |it| Stamp::Unsaved { round: it.round });
        read(self.seen.borrow_mut().entry(path.to_owned()).or_insert((real, stamp)))
    }

    fn stamp(&self, path: &Path) -> Stamp {
        self.look(path, |&(_, stamp)| stamp)
    }

    pub(crate) fn has_file(&self, path: &Path) -> bool {
        matches!(self.stamp(path), Stamp::Saved { .. } | Stamp::Unsaved { .. })
    }

    fn text(&self, path: &Path) -> io::Result<String> {
        match self.look(path, |(real, _)| self.buffers.get(real)) {
            Some(buffer) => Ok(buffer.text.clone()),
            None => Ok(Source::open(path)?.text().to_owned()),
        }
    }

    pub(crate) fn file(&self, path: &Path, dialect: Dialect) -> io::Result<Rc<File>> {
        let real = self.look(path, |(real, _)| real.clone());
        let file = self.files.get(self, (real.clone(), dialect), || {
            let file = self.text(path).map(|text| Rc::new(File::new(path.to_owned(), real, text, dialect)));
            (file, vec![path.to_owned()])
        });
        (*file).as_ref().map(Rc::clone).map_err(|error| io::Error::new(error.kind(), error.to_string()))
    }

    pub(crate) fn analysis(&self, path: &Path, make: impl FnOnce() -> (Analysis, Vec<PathBuf>)) -> Rc<Analysis> {
        self.analyses.get(self, path.to_owned(), make)
    }

    pub(crate) fn mentioned_by_importers(&self, path: &Path, collect: impl FnOnce() -> Mentioned) -> Rc<Mentioned> {
        Rc::clone(self.mentioned_by_importers.borrow_mut().entry(path.to_owned()).or_insert_with(|| collect().into()))
    }

    /// The documents whose text passes `test`, among the open ones and those under the workspace's folders and `more`.
    /// Absent if the folders hold more than [`MOST_ENTRIES`] things.
    pub(crate) fn search(&self, more: Vec<PathBuf>, test: impl Fn(&str) -> bool) -> Option<Vec<Document<'_>>> {
        let mut paths = Vec::from_iter(self.buffers.values().map(|buffer| buffer.path.clone()));
        paths.order();
        paths.extend(disk::shaders_under(self.folders.iter().cloned().chain(more))?);
        let mut real_paths = FxHashSet::default();
        paths.retain(|path| self.has_file(path) && real_paths.insert(self.look(path, |(real, _)| real.clone())));
        paths.retain(|path| self.text(path).is_ok_and(|text| test(&text)));
        Some(paths.iter().filter_map(|path| self.document(path).ok()).collect())
    }
}
