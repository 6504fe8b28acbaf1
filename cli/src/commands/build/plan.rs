//! Finds the inputs, and refuses a build that would lose a file before anything is compiled.

use std::collections::{HashMap, HashSet};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use shc::permute::Permutations;
use shc::{Options, Source};

use super::args::BuildArgs;
use super::emit::Emit;
use super::names::{self, Input, Suffix};
use crate::files::paths::{folder_of, identity, is_shader, is_standard};
use crate::files::{input, output, protect, refusal};

pub struct Plan<'a> {
    pub args: &'a BuildArgs,
    pub options: Options,
    pub permutations: Permutations,
    /// Each makes a module of its own. `None` is one with every entry point.
    pub entries: Vec<Option<&'a str>>,
    pub inputs: Vec<Input>,
    /// The folders and files that were searched for inputs.
    pub searched: Vec<PathBuf>,
}

impl<'a> Plan<'a> {
    pub fn new(args: &'a BuildArgs) -> Result<Self, shc::Error> {
        check_flags(args)?;
        let reflects = args.emit == Emit::Reflection || args.reflects_apart();
        let mut plan = Self {
            args,
            options: args.code.apply(args.source.options()).reflect(reflects).minify(args.minify),
            permutations: args.matrix.permutations()?,
            entries: args.code.entries(),
            inputs: Vec::new(),
            searched: Vec::new(),
        };
        args.inputs.iter().try_for_each(|path| plan.add(path))?;
        if plan.inputs.is_empty() && !args.watch {
            return Err(refusal(format!("no shader in `{}` has an entry point", args.inputs[0].display())).into());
        }
        plan.check_outputs()?;
        Ok(plan)
    }

    /// The entry point's part of an output's name, which it has only among several.
    pub fn entry_in_name<'e>(&self, entry: Option<&'e str>) -> Option<&'e str> {
        entry.filter(|_| self.entries.len() > 1)
    }

    fn add(&mut self, given: &Path) -> io::Result<()> {
        let base = self.args.relative_to.as_deref();
        if !input::is_folder(given) {
            let own_name = || Ok(given.file_name().map_or(given, Path::new).to_owned());
            let name = base.map_or_else(own_name, |base| relative(given, base))?;
            self.inputs.push(Input { path: given.to_owned(), name, is_found: false });
            return Ok(());
        }
        let listing = input::list(given)?;
        // A file that cannot be read is kept, so that the build says why.
        let is_wanted = |path: &&PathBuf| Source::open(path).map_or(true, |source| may_be_a_program(source.text()));
        for path in listing.shaders.iter().filter(is_wanted) {
            let name = relative(path, base.unwrap_or(given))?;
            self.inputs.push(Input { path: path.clone(), name, is_found: true });
        }
        self.searched.extend(listing.folders.into_iter().chain(listing.shaders));
        Ok(())
    }

    fn check_outputs(&self) -> io::Result<()> {
        let args = self.args;
        let mut claims = Claims {
            inputs: self.inputs.iter().filter_map(|input| identity(&input.path)).collect(),
            ..Claims::default()
        };
        // Outputs that are named by their contents cannot clash.
        for input in self.inputs.iter().filter(|_| !args.names_by_contents()) {
            for permutation in self.permutations.iter() {
                for &entry in &self.entries {
                    claims.add_job(args, input, &Suffix::describing(self.entry_in_name(entry), permutation))?;
                }
            }
        }
        for (path, flag) in [(&args.depfile.path, "--depfile"), (&args.manifest, "--manifest")] {
            let Some(path) = path else { continue };
            claims.add(path, Path::new(flag), args)?;
            // A batch writes these last, when it is too late to leave the other outputs as they were.
            if args.is_batch() && !self.will_create(folder_of(path)) {
                protect::sources(path, &[] as &[&Path]).and_then(|()| output::check_writable(path))?;
            }
        }
        Ok(())
    }

    /// Whether a folder is missing now, but will be made for an output.
    fn will_create(&self, folder: &Path) -> bool {
        let Some(folder) = identity(folder).filter(|_| self.args.out_dir.is_some()) else { return false };
        let mut outputs = self.inputs.iter().map(|input| names::output(self.args, input, &Suffix::default()));
        outputs.any(|output| identity(&output).is_some_and(|output| output.starts_with(&folder)))
    }
}

fn check_flags(args: &BuildArgs) -> io::Result<()> {
    let (is_batch, from_stdin) = (args.is_batch(), args.inputs.iter().any(|input| is_standard(input)));
    refuse_if(is_batch && args.output.is_some(), "`-o` names one output; use `--out-dir` for several")?;
    refuse_if(
        is_batch && args.reflect.as_deref().is_some_and(is_standard),
        "with several outputs, `--reflect` names a folder",
    )?;
    refuse_if(
        from_stdin && (is_batch || args.out_dir.is_some()),
        "standard input has no name to give its output; use `-o`",
    )?;
    refuse_if(
        args.emit != Emit::Wgsl && args.output.as_deref().is_some_and(|output| is_shader(output) && !output.exists()),
        "`-o` names a WGSL file; add `--emit wgsl`, or name another output",
    )?;
    refuse_if(args.minify && args.emit != Emit::Wgsl, "`--minify` needs `--emit wgsl`")?;
    refuse_if(
        args.code.wgpu_passthrough.is_some() && args.emit == Emit::Wgsl,
        "`--wgpu-passthrough` is for SPIR-V; wgpu takes WGSL with the source's own bindings",
    )?;
    refuse_if(args.symbol.is_some() && args.emit != Emit::CHeader, "`--symbol` needs `--emit c-header`")?;
    refuse_if(
        args.symbol.is_some() && args.names_by_contents(),
        "with `--symbol`, every header would define the same symbol",
    )?;
    args.manifest.iter().try_for_each(|manifest| args.depfile.check_target(manifest))?;
    refuse_if(from_stdin && args.watch, "standard input cannot be watched")
}

fn refuse_if(condition: bool, reason: &str) -> io::Result<()> {
    if condition { Err(refusal(reason)) } else { Ok(()) }
}

/// It errs towards yes, which only costs a check. A module that is meant to be imported need not be valid alone, so it
/// must not be checked.
fn may_be_a_program(text: &str) -> bool {
    // This spares most shaders a second parse, and on one thread.
    ["@vertex", "@fragment", "@compute"].iter().any(|stage| text.contains(stage)) || !shc_ide::is_library(text)
}

fn relative(input: &Path, base: &Path) -> io::Result<PathBuf> {
    let (full, full_base) = (std::path::absolute(input)?, std::path::absolute(base)?);
    let inside = full.strip_prefix(full_base).ok().filter(|rest| rest.iter().all(|part| part != ".."));
    let outside = || refusal(format!("`{}` is not under `{}`", input.display(), base.display()));
    inside.map(Path::to_owned).ok_or_else(outside)
}

/// The files and C symbols that are spoken for, each with what will write it.
#[derive(Default)]
struct Claims<'a> {
    inputs: HashSet<PathBuf>,
    files: HashMap<PathBuf, &'a Path>,
    symbols: HashMap<String, PathBuf>,
}

impl<'a> Claims<'a> {
    fn add_job(&mut self, args: &BuildArgs, input: &'a Input, suffix: &Suffix) -> io::Result<()> {
        let output = names::output(args, input, suffix);
        if is_standard(&output) {
            args.depfile.check_target(&output)?;
            refuse_if(args.reflect.as_deref().is_some_and(is_standard), "two outputs would share standard output")?;
            let binary_to_terminal = args.emit == Emit::Spv && io::stdout().is_terminal();
            refuse_if(binary_to_terminal, "SPIR-V is not written to a terminal; use `-o FILE` or `--emit spvasm`")?;
        }
        self.add(&output, &input.path, args)?;
        if let Some(path) = names::reflection(args, input, suffix) {
            self.add(&path, Path::new("--reflect"), args)?;
        }
        // Two empty headers are equal exactly when their names come out the same in C.
        if args.emit == Emit::CHeader
            && let Some(first) =
                self.symbols.insert(shc::build::c_header(&names::symbol(args, input, &output), &[]), output.clone())
        {
            let (first, second) = (first.display(), output.display());
            return Err(refusal(format!(
                "`{first}` and `{second}` would define the same symbol; rename a shader, or build each with its own `--symbol`"
            )));
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, writer: &'a Path, args: &BuildArgs) -> io::Result<()> {
        let Some(file) = identity(path) else { return Ok(()) };
        if self.inputs.contains(&file) {
            return Err(protect::overwrites_input(path));
        }
        let Some(first) = self.files.insert(file, writer) else { return Ok(()) };
        let hint = if args.out_dir.is_some() && first.parent() != writer.parent() && args.relative_to.is_none() {
            "; `--relative-to DIR` keeps the inputs' folders apart"
        } else {
            ""
        };
        let (first, writer, path) = (first.display(), writer.display(), path.display());
        Err(refusal(format!("`{first}` and `{writer}` would both write `{path}`{hint}")))
    }
}
