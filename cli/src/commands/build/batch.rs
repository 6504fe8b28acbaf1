//! Runs a plan: reports each build and writes its files, in an order that no thread can change.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use shc::permute::Permutations;
use shc::{Error, ErrorKind, Options, SourceCache};

use super::args::BuildArgs;
use super::compile::{self, Built, Identities, Module};
use super::emit::Emit;
use super::manifest::{self, Record};
use super::names::{self, Input};
use super::plan::Plan;
use crate::files::output;
use crate::files::paths::folder_of;
use crate::parallel;
use crate::report::{Reporter, Status};

pub struct Batch<'a> {
    pub plan: Plan<'a>,
    /// One for each of the plan's inputs.
    pub states: Vec<State>,
}

/// How an input last went, over all its permutations.
#[derive(Default)]
pub struct State {
    pub failed: bool,
    pub read: BTreeSet<PathBuf>,
    /// The other files that matter to it.
    pub missing: BTreeSet<PathBuf>,
    /// Its part of the depfile, unless the manifest is the target.
    rules: String,
    records: Vec<Record>,
    /// The plan's entries that some permutation has, by index.
    entries: BTreeSet<usize>,
}

/// What one run of a batch did.
pub struct Outcome {
    pub status: Status,
    /// The files that were written. While watching, those that would not change are not.
    pub written: Vec<PathBuf>,
}

impl<'a> Batch<'a> {
    pub fn new(plan: Plan<'a>) -> Self {
        Self { states: plan.inputs.iter().map(|_| State::default()).collect(), plan }
    }

    /// Builds the inputs with these indices, and then the depfile and manifest if no input is in a failed state.
    pub fn build(&mut self, chosen: &[usize], reporter: &mut Reporter) -> Outcome {
        let Self { plan, states } = self;
        chosen.iter().for_each(|&index| states[index] = State::default());
        let total = chosen.len() * plan.permutations.iter().len();
        let cache = plan.args.is_batch().then(SourceCache::new);
        let options = &cache.iter().cloned().fold(plan.options.clone(), Options::cache);
        let mut run = Run {
            plan,
            states,
            reporter,
            status: Status::Done,
            writer: Writer { args: plan.args, done: HashSet::new(), written: Vec::new() },
            absent_entries: BTreeMap::new(),
        };
        let (identities, mut settled) = (Identities::default(), 0);
        parallel::for_each(
            chosen.iter().map(|&index| (index, plan.permutations.clone())),
            parallel::threads(plan.args.jobs, total),
            |(index, permutations)| {
                compile::build(plan, options, &identities, &plan.inputs[*index], permutations.clone())
            },
            |(index, permutations), built| {
                settled += built.as_ref().map_or(&permutations, |built| &built.alike).iter().len();
                let others = run.finish(index, built);
                run.reporter.progress(settled, total);
                others.into_iter().map(|permutations| (index, permutations)).collect()
            },
        );
        // Only all the inputs together can tell that no file mentions a definition.
        if let Some(cache) = cache.filter(|_| chosen.len() == plan.inputs.len()) {
            run.status = run.status.max(run.reporter.verdict(cache.check_definitions(options)));
        }
        run.conclude()
    }
}

struct Run<'a> {
    plan: &'a Plan<'a>,
    states: &'a mut [State],
    reporter: &'a mut Reporter,
    status: Status,
    writer: Writer<'a>,
    /// Errors about an entry point that another permutation, or another file of a folder, may yet have. The keys are
    /// indices of inputs and entries.
    absent_entries: BTreeMap<(usize, usize), Error>,
}

impl Run<'_> {
    /// Gives the permutations that are still to be built.
    fn finish(&mut self, index: usize, built: Option<Built>) -> Vec<Permutations> {
        let Some(Built { alike, others, read, missing, warnings, modules }) = built else {
            (self.status, self.states[index].failed) = (Status::Fault, true);
            return Vec::new();
        };
        self.states[index].read.extend(read);
        self.states[index].missing.extend(missing);
        // A rejection already holds the warnings, and leaves some out if its errors need the room.
        if !matches!(modules.as_deref(), Ok([Err(error), ..]) if error.kind() == ErrorKind::Rejected) {
            self.reporter.diagnostics(&warnings);
        }
        let may_lack_entry = self.plan.inputs[index].is_found || self.plan.args.matrix.is_given();
        for (entry, module) in modules.unwrap_or_else(|error| vec![Err(error)]).into_iter().enumerate() {
            match module.and_then(|module| Ok(self.write(index, entry, &alike, module)?)) {
                Err(error)
                    if may_lack_entry && error.diagnostics().iter().any(|one| one.code() == "no-entry-point") =>
                {
                    self.absent_entries.entry((index, entry)).or_insert(error);
                    continue;
                }
                Err(error) => self.fail(index, &error, Some(&alike)),
                Ok(()) => {}
            }
            self.states[index].entries.insert(entry);
        }
        others
    }

    fn fail(&mut self, index: usize, error: &Error, permutations: Option<&Permutations>) {
        let is_new = self.reporter.has_news(error);
        self.status = self.status.max(self.reporter.error(error));
        self.states[index].failed = true;
        if let Some(permutations) = permutations.filter(|_| is_new && self.plan.args.matrix.is_given()) {
            let flags = permutations.first().definitions().map(|(name, value)| format!(" -D {name}={value}"));
            self.reporter.remark(&format!("note: in the permutation{}\n", String::from_iter(flags)));
        }
    }

    fn write(&mut self, index: usize, entry: usize, alike: &Permutations, module: Module) -> io::Result<()> {
        let (args, input, state) = (self.plan.args, &self.plan.inputs[index], &mut self.states[index]);
        if let Some(text) = &module.explanation {
            let heading = args.is_batch().then(|| format!("{}:\n", input.path.to_string_lossy().escape_debug()));
            self.reporter.remark(&(heading.unwrap_or_default() + text));
        }
        self.writer.module(input, &module)?;
        for copy in module.copies {
            if args.manifest.is_none() {
                state.rules += &copy.rule;
                continue;
            }
            let reflection = copy.reflection.unwrap_or_else(|| copy.output.clone());
            state.records.push(Record { permutations: alike.clone(), entry, file: copy.output, reflection });
        }
        Ok(())
    }

    fn conclude(mut self) -> Outcome {
        let mut reported = HashSet::new();
        for ((index, entry), error) in std::mem::take(&mut self.absent_entries) {
            let is_found = self.plan.inputs[index].is_found;
            let candidates = if is_found { &self.states[..] } else { &self.states[index..=index] };
            if !candidates.iter().any(|state| state.entries.contains(&entry)) && (!is_found || reported.insert(entry)) {
                self.fail(index, &error, None);
            }
        }
        if self.plan.args.is_batch() && self.status == Status::Done && !self.states.iter().any(|state| state.failed) {
            let written = self.write_summaries();
            self.status = self.status.max(self.reporter.io(written));
        }
        self.reporter.end_batch();
        Outcome { status: self.status, written: self.writer.written }
    }

    fn write_summaries(&mut self) -> io::Result<()> {
        let (args, states) = (self.plan.args, &*self.states);
        let (manifest, rules) = match &args.manifest {
            Some(path) => {
                let read = Vec::from_iter(BTreeSet::from_iter(states.iter().flat_map(|state| &state.read)));
                let text = manifest::text(self.plan, path, states.iter().map(|state| &state.records[..]));
                (text, args.depfile.rule(path, &read)?)
            }
            None => (String::new(), states.iter().map(|state| &*state.rules).collect()),
        };
        let files = [(&args.depfile.path, &rules), (&args.manifest, &manifest)].into_iter();
        self.writer.files(files.filter_map(|(path, text)| Some((path.as_deref()?, text.as_bytes()))).collect())
    }
}

struct Writer<'a> {
    args: &'a BuildArgs,
    /// The files named by their contents that this run has dealt with.
    done: HashSet<PathBuf>,
    written: Vec<PathBuf>,
}

impl Writer<'_> {
    fn module(&mut self, input: &Input, Module { product, copies, .. }: &Module) -> io::Result<()> {
        let args = self.args;
        for copy in copies {
            let header = (args.emit == Emit::CHeader).then(|| {
                let words = shc::spirv::from_bytes(&product.contents).expect("shc reads its own module");
                shc::build::c_header(&names::symbol(args, input, &copy.output), &words)
            });
            let mut files =
                Vec::from_iter(copy.reflection.as_deref().zip(product.reflection.as_deref().map(str::as_bytes)));
            files.extend(
                args.depfile.path.as_deref().filter(|_| !args.is_batch()).map(|path| (path, copy.rule.as_bytes())),
            );
            files.push((&copy.output, header.as_ref().map_or(&product.contents[..], String::as_bytes)));
            files.retain(|(path, _)| !args.names_by_contents() || self.done.insert(path.to_path_buf()));
            if files.is_empty() {
                continue;
            }
            if args.out_dir.is_some() {
                output::create_folder(folder_of(&copy.output))?;
            }
            if let Some(path) = copy.reflection.as_ref().filter(|_| args.is_batch()) {
                output::create_folder(folder_of(path))?;
            }
            self.files(files)?;
        }
        Ok(())
    }

    fn files(&mut self, mut files: Vec<(&Path, &[u8])>) -> io::Result<()> {
        if self.args.watch {
            files.retain(|&(path, bytes)| !(path.is_file() && fs::read(path).is_ok_and(|old| old == bytes)));
        }
        output::write_all(&files)?;
        self.written.extend(files.iter().filter(|_| self.args.watch).map(|(path, _)| path.to_path_buf()));
        Ok(())
    }
}
