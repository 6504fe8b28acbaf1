//! `@file`, which stands for the arguments in that file.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use super::refusal;

/// Replaces each `@file` before any `--`. As with C compilers, an argument that names no such file stays as it is.
pub fn expand(mut given: impl Iterator<Item = OsString>) -> io::Result<Vec<OsString>> {
    let mut arguments = Vec::from_iter(given.next());
    while let Some(argument) = given.next() {
        let file = argument.to_str().and_then(|text| text.strip_prefix('@')).map(Path::new);
        match file.filter(|file| file.exists() && !file.is_dir() && !Path::new(&argument).exists()) {
            Some(file) => arguments.extend(read(file)?.into_iter().map(OsString::from)),
            None if argument == "--" => arguments.extend([argument].into_iter().chain(&mut given)),
            None => arguments.push(argument),
        }
    }
    Ok(arguments)
}

fn read(file: &Path) -> io::Result<Vec<String>> {
    let text = shc::Source::open(file)?.text().replace("\r\n", "\n").replace('\r', "\n");
    // On Windows a backslash is part of a path.
    let text = if cfg!(windows) { text.replace('\\', "\\\\") } else { text };
    shlex::split(&text).ok_or_else(|| refusal(format!("the arguments in `{}` leave a quote open", file.display())))
}
