//! The flags that ask for a depfile.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use shc::build::DepfileFormat;

use super::values::one_of;
use crate::files::paths::is_standard;
use crate::files::refusal;

#[derive(Args)]
pub struct DepfileFlags {
    /// Also list the files that were read, for Make or Ninja
    #[arg(id = "depfile", long, value_name = "OUT")]
    pub path: Option<PathBuf>,
    /// Write the depfile for one program, which admits more paths [default: for both]
    #[arg(long, value_name = "FORMAT", requires = "depfile", value_parser = one_of(FORMATS))]
    depfile_format: Option<DepfileFormat>,
}

const FORMATS: &[(&str, DepfileFormat)] = &[("make", DepfileFormat::Make), ("ninja", DepfileFormat::Ninja)];

impl DepfileFlags {
    /// Fails if there is to be a depfile, and `target` is no file for it to name.
    pub fn check_target(&self, target: &Path) -> io::Result<()> {
        if self.path.is_some() && is_standard(target) {
            return Err(refusal("`--depfile` needs an output file to name; use `-o`"));
        }
        Ok(())
    }

    /// A rule for the depfile, or nothing if there is to be none.
    pub fn rule(&self, target: &Path, read: &[impl AsRef<Path>]) -> io::Result<String> {
        match (&self.path, self.depfile_format) {
            (None, _) => Ok(String::new()),
            (Some(_), None) => shc::build::depfile(target, read),
            (Some(_), Some(format)) => format.rule(target, read),
        }
    }
}
