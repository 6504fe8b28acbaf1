//! The queries and the lints, on small projects. In a file's text, `$` marks the cursor.

mod completion;
mod describing;
mod limits;
mod lints;
mod navigation;
mod problems;
mod rename;

use std::fs;
use std::path::PathBuf;

use shc::Options;
use shc_ide::{Document, Place, Workspace};

struct Project {
    folder: tempfile::TempDir,
    workspace: Workspace,
    /// The file with the cursor, or else the first.
    current: PathBuf,
    cursor: u32,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("shc ide").tempdir().unwrap();
        let (current, workspace) = (folder.path().join(files[0].0), Workspace::new(Options::default()));
        let mut project = Self { folder, workspace, current, cursor: 0 };
        project.workspace.folders_mut().push(project.folder.path().to_owned());
        for (name, text) in files {
            project.save(name, &text.replace('$', ""));
            if let Some(cursor) = text.find('$') {
                (project.current, project.cursor) = (project.path(name), cursor as u32);
            }
        }
        project
    }

    fn wgsl(text: &str) -> Self {
        Self::new(&[("main.wgsl", text)])
    }

    fn wesl(text: &str) -> Self {
        Self::new(&[("main.wesl", text)])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn save(&mut self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self.workspace.refresh();
    }

    fn document(&self) -> Document<'_> {
        self.workspace.document(&self.current).unwrap()
    }

    fn ask<T>(&self, query: impl FnOnce(&Document<'_>, u32) -> T) -> T {
        query(&self.document(), self.cursor)
    }
}

/// As `file:line:text`.
fn show(Place { file, span }: &Place) -> String {
    let line = file.text()[..span.start as usize].matches('\n').count() + 1;
    format!("{}:{line}:{}", file.path().file_name().unwrap().display(), file.slice(*span))
}
