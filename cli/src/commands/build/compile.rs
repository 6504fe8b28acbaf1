//! One build, on a worker thread: from an input and some permutations to files that are safe to write.

use std::io;
use std::path::{Path, PathBuf};

use shc::permute::Permutations;
use shc::{Diagnostic, Error, Options, Shader};

use super::args::BuildArgs;
use super::emit::{Emit, Product};
use super::names::{self, Input, Suffix};
use super::plan::Plan;
use crate::files::paths::is_standard;
use crate::files::protect;

/// What came of building the first of some permutations.
pub struct Built {
    /// The permutations that it stands for.
    pub alike: Permutations,
    /// Those still to be built.
    pub others: Vec<Permutations>,
    pub read: Vec<PathBuf>,
    pub missing: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
    /// One for each of the plan's entries, unless the shader is invalid.
    pub modules: Result<Vec<Result<Module, Error>>, Error>,
}

pub struct Module {
    pub explanation: Option<String>,
    pub product: Product,
    /// One for each permutation, or one for them all if it is named by its contents.
    pub copies: Vec<Destination>,
}

pub struct Destination {
    pub output: PathBuf,
    pub reflection: Option<PathBuf>,
    /// Its part of the depfile.
    pub rule: String,
}

pub fn build(plan: &Plan<'_>, options: &Options, input: &Input, permutations: Permutations) -> Built {
    let options = permutations.first().options(options);
    match plan.args.source.check(&input.path, &options) {
        Ok(shader) => {
            let (alike, others) = permutations.split(shader.consulted_definitions());
            let job = Job { plan, input, shader: &shader, alike: &alike };
            Built {
                modules: Ok(plan.entries.iter().map(|&entry| job.module(entry, &options)).collect()),
                read: shader.dependencies().to_vec(),
                missing: shader.missing_files().to_vec(),
                warnings: shader.warnings().to_vec(),
                alike,
                others,
            }
        }
        Err(error) => {
            let (alike, others) = permutations.split(error.consulted_definitions());
            let missing = error.dependencies().to_vec();
            Built { alike, others, read: Vec::new(), missing, warnings: Vec::new(), modules: Err(error) }
        }
    }
}

struct Job<'a> {
    plan: &'a Plan<'a>,
    input: &'a Input,
    shader: &'a Shader,
    alike: &'a Permutations,
}

impl Job<'_> {
    fn module(&self, entry: Option<&str>, options: &Options) -> Result<Module, Error> {
        let args = self.plan.args;
        let options = &entry.into_iter().fold(options.clone(), Options::entry);
        let product = args.emit.produce(self.shader, options, args.reflects_apart())?;
        let copies = if args.names_by_contents() {
            let reflection = product.reflection.as_deref().unwrap_or_default();
            vec![
                self.destination(&Suffix::of_contents(&product.contents), &Suffix::of_contents(reflection.as_bytes()))?,
            ]
        } else {
            let suffixes = self.alike.iter().map(|one| Suffix::describing(self.plan.entry_in_name(entry), one));
            suffixes.map(|suffix| self.destination(&suffix, &suffix)).collect::<io::Result<_>>()?
        };
        Ok(Module { explanation: args.explain.then(|| self.shader.explain(options)).transpose()?, product, copies })
    }

    /// Fails if writing there would lose a file.
    fn destination(&self, output: &Suffix, reflection: &Suffix) -> io::Result<Destination> {
        let (args, read) = (self.plan.args, self.shader.dependencies());
        let (output, reflection) =
            (names::output(args, self.input, output), names::reflection(args, self.input, reflection));
        for path in [&output].into_iter().chain(&reflection).chain(&args.depfile).chain(&args.manifest) {
            protect::sources(path, read)?;
            if is_standard(&self.input.path) {
                protect::sources(path, &[&self.input.path])?;
            }
        }
        if args.output.is_none() && !is_standard(&output) {
            protect::others_work(&output, |contents| args.emit.wrote(contents))?;
        }
        if let Some(path) = reflection.as_ref().filter(|_| args.is_batch()) {
            protect::others_work(path, |contents| Emit::Reflection.wrote(contents))?;
        }
        Ok(Destination { rule: rule(args, args.manifest.as_ref().unwrap_or(&output), read)?, output, reflection })
    }
}

/// A rule for the depfile, or nothing if there is to be none.
pub fn rule(args: &BuildArgs, target: &Path, read: &[impl AsRef<Path>]) -> io::Result<String> {
    match (&args.depfile, args.depfile_format) {
        (None, _) => Ok(String::new()),
        (Some(_), None) => shc::build::depfile(target, read),
        (Some(_), Some(format)) => format.rule(target, read),
    }
}
