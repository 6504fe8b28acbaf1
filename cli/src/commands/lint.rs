//! `shc lint`.

use std::io;
use std::path::Path;

use shc::{Diagnostic, Error, Options, Source};
use shc_ide::Workspace;

use super::check::{self, CheckArgs};
use crate::files::{input, paths};
use crate::report::{Reporter, Status};

pub fn run(args: &CheckArgs, reporter: &mut Reporter) -> Status {
    check::each(args, reporter, |path, options| lint(path, args.source.stdin_filename.as_deref(), options))
}

fn lint(path: &Path, stdin_path: Option<&Path>, options: &Options) -> Result<Vec<Diagnostic>, Error> {
    let mut workspace = Workspace::new(options.clone());
    if !paths::is_standard(path) {
        return shc_ide::lint(&workspace.document(path)?);
    }
    let path = stdin_path.unwrap_or(input::STDIN_NAME.as_ref());
    workspace.set_text(path, Source::read(input::STDIN_NAME, io::stdin())?.text());
    shc_ide::lint(&workspace.document(path)?)
}
