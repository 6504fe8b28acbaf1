//! What the benchmarks share: their inputs, the compilers that they compare, and their statistics.
//!
//! This crate is internal and is not published.

#[cfg(feature = "naga")]
pub mod chart;
mod grow;
#[cfg(feature = "naga")]
mod peer;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use shc::{OptLevel, Options};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The width of a table's first column.
pub const NAME_WIDTH: usize = 36;

/// Compiles a source to words.
pub type Compiler = fn(&str) -> Result<Vec<u32>>;

/// naga doing the same work as shc, if this was built with the `naga` feature.
pub const NAGA: Option<Compiler> = {
    #[cfg(feature = "naga")]
    let compiler: Option<Compiler> = Some(peer::compile);
    #[cfg(not(feature = "naga"))]
    let compiler = None;
    compiler
};

/// The default build: optimised and validated.
pub fn shc_default(source: &str) -> Result<Vec<u32>> {
    Ok(shc::compile(source, &Options::default())?.into_words())
}

/// `-O0` with the validator off.
pub fn shc_raw(source: &str) -> Result<Vec<u32>> {
    Ok(shc::compile(source, &Options::default().opt_level(OptLevel::None).validate(false))?.into_words())
}

pub struct Shader {
    pub path: PathBuf,
    pub text: String,
}

impl Shader {
    /// The end of the path, to fit a column.
    pub fn label(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        format!(
            "{:NAME_WIDTH$}",
            name.chars().skip(name.chars().count().saturating_sub(NAME_WIDTH)).collect::<String>()
        )
    }
}

/// The shaders that a benchmark measures.
#[derive(clap::Args)]
pub struct Inputs {
    /// Shaders, folders of them, or .txt lists of them [default: the examples]
    paths: Vec<PathBuf>,
    /// Repeat each shader's declarations this many times, to see how costs grow
    #[arg(long, default_value_t = 1)]
    copies: u32,
}

impl Inputs {
    /// Leaves out, and names, the shaders that naga does not compile. One that shc does not compile is an error.
    pub fn load(&self) -> Result<Vec<Shader>> {
        let examples = [Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples")];
        let mut shaders = Vec::new();
        for input in if self.paths.is_empty() { &examples } else { &self.paths[..] } {
            for path in expand(input).map_err(|error| format!("{}: {error}", input.display()))? {
                let text = grow::repeat(shc::Source::open(&path)?.text(), self.copies)?;
                shc_default(&text).map_err(|error| format!("shc does not compile {}:\n{error}", path.display()))?;
                match NAGA.map(|naga| std::panic::catch_unwind(|| naga(&text).is_ok())) {
                    None | Some(Ok(true)) => shaders.push(Shader { path, text }),
                    Some(_) => println!("skipped, since naga does not compile it: {}", path.display()),
                }
            }
        }
        if shaders.is_empty() { Err("there is no shader to measure".into()) } else { Ok(shaders) }
    }
}

/// The lines of a `.txt` list are relative to the list.
fn expand(input: &Path) -> Result<Vec<PathBuf>> {
    let has_extension = |path: &Path, wanted: &str| path.extension().is_some_and(|extension| extension == wanted);
    if input.is_dir() {
        let entries = walkdir::WalkDir::new(input).sort_by_file_name().into_iter();
        let paths = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
        Ok(paths.into_iter().filter(|path| has_extension(path, "wgsl")).collect())
    } else if has_extension(input, "txt") {
        let list = fs::read_to_string(input)?;
        Ok(list
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .map(|line| input.with_file_name("").join(line))
            .collect())
    } else {
        Ok(vec![input.to_owned()])
    }
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

/// Writes a module where an outside tool can read it.
pub fn save(path: &Path, words: &[u32]) -> Result<()> {
    Ok(fs::write(path, Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())))?)
}

/// Runs a program that must succeed.
pub fn finish(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().map_err(|error| format!("cannot run {program}: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{program} ended with {status}").into()) }
}

/// Prints a failure as text, which returning it from `main` would not.
pub fn exit_code(result: Result<()>) -> std::process::ExitCode {
    result.map_err(|error| eprintln!("error: {error}")).map_or(1.into(), |()| 0.into())
}
