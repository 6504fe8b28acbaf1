//! Shaders from files or from standard input.

use std::io;
use std::path::Path;

use shc::{Error, Options, Output, Shader, Source};

use super::paths::is_standard;

pub const STDIN_NAME: &str = "<stdin>";

pub fn check(path: &Path, options: &Options) -> Result<Shader, Error> {
    if !is_standard(path) {
        return shc::check_file(path, options);
    }
    let source = Source::read(STDIN_NAME, io::stdin())?;
    shc::check(source.text(), &options.clone().source_name(STDIN_NAME))
}

pub fn compile(path: &Path, options: &Options) -> Result<Output, Error> {
    if is_standard(path) { check(path, options)?.compile(options) } else { shc::compile_file(path, options) }
}
