//! Where each output goes.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use shc::Define;
use shc::permute::Permutation;

use super::args::BuildArgs;
use crate::files::paths::{STANDARD, is_standard};

pub struct Input {
    pub path: PathBuf,
    /// Its path under a folder of outputs, still with its own extension.
    pub name: PathBuf,
    /// Whether it was found in a folder, and so may turn out to have no entry point.
    pub is_found: bool,
}

/// What tells one output of an input from the others. It goes between the input's name and the extension.
#[derive(Clone, Default)]
pub struct Suffix(String);

impl Suffix {
    /// Such as `.fragment.FOG.LIGHTS-4`. A flag that is off is left out.
    pub fn describing(entry: Option<&str>, permutation: Permutation<'_>) -> Self {
        let mut text = entry.map_or(String::new(), |entry| format!(".{entry}"));
        for (name, value) in permutation.definitions() {
            let _ = match value {
                Define::Flag(false) => Ok(()),
                Define::Flag(true) => write!(text, ".{name}"),
                number => write!(text, ".{name}-{number}"),
            };
        }
        Self(text)
    }

    /// A digest, so that equal outputs share a file, and a manifest's files never change under it.
    pub fn of_contents(bytes: &[u8]) -> Self {
        Self(format!(".{:016x}", siphasher::sip::SipHasher13::new().hash(bytes)))
    }

    fn append_to(&self, path: &Path, extension: &str) -> PathBuf {
        let mut name = OsString::from(path.with_extension(""));
        name.push(format!("{}.{extension}", self.0));
        name.into()
    }
}

pub fn output(args: &BuildArgs, input: &Input, suffix: &Suffix) -> PathBuf {
    match (&args.output, &args.out_dir) {
        (Some(output), _) => output.clone(),
        (None, None) if is_standard(&input.path) || args.emit.is_for_reading() && !args.is_batch() => STANDARD.into(),
        (None, None) => suffix.append_to(&input.path, args.emit.extension()),
        (None, Some(folder)) => suffix.append_to(&folder.join(&input.name), args.emit.extension()),
    }
}

/// Where reflection goes, if it is an output of its own.
pub fn reflection(args: &BuildArgs, input: &Input, suffix: &Suffix) -> Option<PathBuf> {
    match &args.reflect {
        Some(folder) if args.is_batch() => Some(suffix.append_to(&folder.join(&input.name), "json")),
        Some(file) => Some(file.clone()),
        None => args.reflects_apart().then(|| output(args, input, suffix).with_extension("json")),
    }
}

/// What a C header calls its array, before that is made a legal name.
pub fn symbol(args: &BuildArgs, input: &Input, output: &Path) -> String {
    let named = [output, &input.path].into_iter().find(|path| !is_standard(path));
    // Folders under `--out-dir` are part of the name, since they are what tells two outputs apart.
    let nested = args.out_dir.as_ref().and_then(|folder| output.strip_prefix(folder).ok());
    let name = nested.or_else(|| named?.file_name().map(Path::new)).unwrap_or(Path::new("shader"));
    let stem = name.with_extension("").to_string_lossy().into_owned();
    args.symbol.clone().unwrap_or_else(|| format!("{}_spv", stem.strip_suffix(".spv").unwrap_or(&stem)))
}
