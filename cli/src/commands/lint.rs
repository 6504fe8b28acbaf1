//! `shc lint`.

use std::io;
use std::path::Path;

use shc::{Diagnostic, Error, Options, Shader, Source};
use shc_ide::Workspace;

use super::check::{self, CheckArgs};
use crate::files::{input, paths};
use crate::report::{Reporter, Status};

pub fn run(args: &CheckArgs, reporter: &mut Reporter) -> Status {
    check::each(args, reporter, |path, options| lint(path, args.source.stdin_filename.as_deref(), options))
}

fn lint(path: &Path, stdin_path: Option<&Path>, options: &Options) -> Result<Vec<Diagnostic>, Error> {
    let mut workspace = Workspace::new(options.clone());
    let named = if paths::is_standard(path) { stdin_path.unwrap_or(input::STDIN_NAME.as_ref()) } else { path };
    if paths::is_standard(path) {
        workspace.set_text(named, Source::read(input::STDIN_NAME, io::stdin())?.text());
    }
    let document = workspace.document(named)?;
    shc_ide::lint(&document, misspelled_definitions(named, document.file().text(), options))
}

/// The warnings about `-D`, which only a check as a build does it gives. In a batch they come at the end.
fn misspelled_definitions(path: &Path, text: &str, options: &Options) -> Vec<Diagnostic> {
    let verdict = shc::check_unsaved(path, text, options);
    let diagnostics = verdict.as_ref().map_or_else(Error::diagnostics, Shader::warnings);
    diagnostics.iter().filter(|diagnostic| diagnostic.code() == "unused-definition").cloned().collect()
}
