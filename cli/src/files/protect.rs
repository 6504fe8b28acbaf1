//! The files that no output may replace.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::paths::{identity, is_descriptor, is_shader, is_standard, links};
use super::refusal;

/// Refuses to write `output` if it is one of `inputs`, or any other source, as the first match of `-o *.wgsl` is.
pub fn sources(output: &Path, inputs: &[impl AsRef<Path>]) -> io::Result<()> {
    let Some(existing) = output.is_file().then(|| identity(output)).flatten() else { return Ok(()) };
    // The shell may have opened a file as standard input.
    let file = |input: &Path| identity(if is_standard(input) { Path::new("/dev/stdin") } else { input });
    if inputs.iter().any(|input| file(input.as_ref()).as_ref() == Some(&existing)) {
        return Err(overwrites_input(output));
    }
    if !is_descriptor(output) && links(output).any(|link| is_shader(&link) || link.ends_with("wesl.toml")) {
        return Err(cannot_write(output, "it is a shader's source; name another output"));
    }
    Ok(())
}

/// Refuses to replace a file at a name that shc chose, unless `is_ours` knows its contents for shc's own.
pub fn others_work(output: &Path, is_ours: impl FnOnce(&[u8]) -> bool) -> io::Result<()> {
    /// More than any output that must be read whole to be known.
    const MOST_BYTES: u64 = 256 << 20;
    if !output.is_file() {
        return Ok(());
    }
    let mut contents = Vec::new();
    let read = File::open(output).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut contents));
    if read.is_ok() && (contents.is_empty() || is_ours(&contents)) {
        return Ok(());
    }
    Err(cannot_write(output, "shc did not write the file that is there; remove it, or name the output with `-o`"))
}

pub fn overwrites_input(output: &Path) -> io::Error {
    cannot_write(output, "it is an input; name another output")
}

fn cannot_write(output: &Path, reason: &str) -> io::Error {
    refusal(format!("cannot write `{}`: {reason}", output.display()))
}
