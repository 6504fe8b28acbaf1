//! The arguments of `shc build`.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::OnceLock;

use clap::Args;

use super::emit::Emit;
use crate::files::input;
use crate::flags::values::c_identifier;
use crate::flags::{CodeFlags, DepfileFlags, MatrixFlags, SourceFlags};

#[derive(Args)]
pub struct BuildArgs {
    /// Shaders, folders of them, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    pub inputs: Vec<PathBuf>,
    /// The output file, or `-` for standard output [default: beside the input; standard output for spvasm, wgsl,
    /// ir and reflection]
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
    /// Drop the blanks and shorten the names in the output of `--emit wgsl`
    #[arg(long)]
    pub minify: bool,
    /// The name of the array in a C header [default: the output's name, then `_spv`]
    #[arg(long, value_name = "NAME", value_parser = c_identifier)]
    pub symbol: Option<String>,
    /// Also write reflection as JSON: to this file, or for several outputs into this folder
    #[arg(long, value_name = "OUT")]
    pub reflect: Option<PathBuf>,
    /// Also write JSON that maps each permutation to its files; equal modules then share one
    #[arg(long, value_name = "OUT")]
    pub manifest: Option<PathBuf>,
    #[command(flatten)]
    pub depfile: DepfileFlags,
    /// List the rewrite rules that fired, on standard error
    #[arg(long)]
    pub explain: bool,
    /// Keep running, and rebuild a shader when it or anything that it imports changes
    #[arg(long)]
    pub watch: bool,
    /// How many builds to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub source: SourceFlags,
    #[command(flatten)]
    pub code: CodeFlags,
    #[command(flatten)]
    pub matrix: MatrixFlags,
    #[arg(skip)]
    is_batch: OnceLock<bool>,
}

impl BuildArgs {
    /// Whether the arguments can ask for more than one module, however many they come to.
    pub fn is_batch(&self) -> bool {
        *self.is_batch.get_or_init(|| {
            let varies = self.matrix.is_given() || self.code.entries().len() > 1;
            varies || self.manifest.is_some() || self.inputs.len() > 1 || input::is_folder(&self.inputs[0])
        })
    }

    /// Whether equal outputs share a file. Only a manifest can say which permutations those are.
    pub fn names_by_contents(&self) -> bool {
        self.manifest.is_some() && self.matrix.is_given()
    }

    /// Whether reflection is written beside the main output.
    pub fn reflects_apart(&self) -> bool {
        self.reflect.is_some() || self.manifest.is_some() && self.emit != Emit::Reflection
    }
}
