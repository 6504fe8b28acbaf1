//! One build, on a worker thread: from an input and some permutations to files that are safe to write.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use shc::permute::Permutations;
use shc::{Diagnostic, Error, Options, Shader};

use super::emit::{Emit, Product};
use super::names::{self, Input, Suffix};
use super::plan::Plan;
use crate::files::paths::{identity, is_standard};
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

/// The [`identity`] of each file that a run's builds have read. Finding one takes a system call for each folder of its
/// path, and the builds read much the same files.
#[derive(Default)]
pub struct Identities(Mutex<HashMap<PathBuf, Option<PathBuf>>>);

impl Identities {
    /// The one of `read` that writing to `output` would replace.
    fn replaced<'r>(&self, output: &Path, read: &'r [PathBuf]) -> Option<&'r PathBuf> {
        let existing = Some(output.is_file().then(|| identity(output))??);
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        read.iter().find(|&file| *known.entry(file.clone()).or_insert_with(|| identity(file)) == existing)
    }
}

pub fn build(
    plan: &Plan<'_>,
    options: &Options,
    identities: &Identities,
    input: &Input,
    permutations: Permutations,
) -> Built {
    let options = permutations.first().options(options);
    match plan.args.source.check(&input.path, &options) {
        Ok(shader) => {
            let (alike, others) = permutations.split(shader.consulted_definitions());
            let job = Job { plan, identities, input, shader: &shader, alike: &alike };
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
    identities: &'a Identities,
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
            let [output, reflection] = [&product.contents, reflection.as_bytes()].map(Suffix::of_contents);
            vec![self.destination(&product, &output, &reflection)?]
        } else {
            let suffixes = self.alike.iter().map(|one| Suffix::describing(self.plan.entry_in_name(entry), one));
            suffixes.map(|suffix| self.destination(&product, &suffix, &suffix)).collect::<io::Result<_>>()?
        };
        Ok(Module { explanation: args.explain.then(|| self.shader.explain(options)).transpose()?, product, copies })
    }

    /// Fails if writing there would lose a file.
    fn destination(&self, product: &Product, output: &Suffix, reflection: &Suffix) -> io::Result<Destination> {
        let (args, read) = (self.plan.args, self.shader.dependencies());
        let (output, reflection) =
            (names::output(args, self.input, output), names::reflection(args, self.input, reflection));
        for path in [&output].into_iter().chain(&reflection).chain(&args.depfile.path).chain(&args.manifest) {
            protect::sources(path, self.identities.replaced(path, read).as_slice())?;
            if is_standard(&self.input.path) {
                protect::sources(path, &[&self.input.path])?;
            }
        }
        if args.output.is_none() && !is_standard(&output) {
            protect::others_work(&output, |contents| args.emit.wrote(contents))?;
        }
        if let Some(path) = reflection.as_ref().filter(|_| args.is_batch()) {
            // Comparing is much quicker than parsing, and many permutations have one reflection.
            let is_unchanged =
                |contents: &[u8]| product.reflection.as_ref().is_some_and(|json| json.as_bytes() == contents);
            protect::others_work(path, |contents| is_unchanged(contents) || Emit::Reflection.wrote(contents))?;
        }
        Ok(Destination {
            rule: args.depfile.rule(args.manifest.as_ref().unwrap_or(&output), read)?,
            output,
            reflection,
        })
    }
}
