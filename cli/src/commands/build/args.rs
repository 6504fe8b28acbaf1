//! The arguments of `shc build`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;
use shc::build::DepfileFormat;

use super::emit::Emit;
use crate::flags::values::one_of;
use crate::flags::{CodeFlags, SourceFlags};

#[derive(Args)]
pub struct BuildArgs {
    /// Shaders, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    pub inputs: Vec<PathBuf>,
    /// The output file, or `-` for standard output [default: beside the input; standard output for spvasm, ir and
    /// reflection]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Write each output here, named after its input
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    pub out_dir: Option<PathBuf>,
    /// Repeat under the output folder the folders that the inputs have under this one
    #[arg(long, value_name = "DIR", requires = "out_dir")]
    pub relative_to: Option<PathBuf>,
    /// What to write
    #[arg(long, value_name = "KIND", default_value = "spv")]
    pub emit: Emit,
    /// The name of the array in a C header [default: the output's name, then `_spv`]
    #[arg(long, value_name = "NAME", value_parser = c_identifier)]
    pub symbol: Option<String>,
    /// Also write reflection as JSON
    #[arg(long, value_name = "OUT")]
    pub reflect: Option<PathBuf>,
    /// Also list the files that were read, for Make or Ninja
    #[arg(long, value_name = "OUT")]
    pub depfile: Option<PathBuf>,
    /// Write the depfile for one program, which admits more paths [default: for both]
    #[arg(long, value_name = "FORMAT", requires = "depfile", value_parser = one_of(DEPFILE_FORMATS))]
    pub depfile_format: Option<DepfileFormat>,
    /// List the rewrite rules that fired, on standard error
    #[arg(long)]
    pub explain: bool,
    /// Keep running, and rebuild a shader when it or anything that it imports changes
    #[arg(long)]
    pub watch: bool,
    /// How many inputs to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub source: SourceFlags,
    #[command(flatten)]
    pub code: CodeFlags,
}

const DEPFILE_FORMATS: &[(&str, DepfileFormat)] = &[("make", DepfileFormat::Make), ("ninja", DepfileFormat::Ninja)];

fn c_identifier(text: &str) -> Result<String, &'static str> {
    let is_legal =
        text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_legal.then(|| text.to_owned()).ok_or("a C name has only ASCII letters, digits and `_`, and no digit first")
}
