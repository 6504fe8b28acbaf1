//! Decides where each input's output goes, and refuses a plan that would lose a file.

use std::collections::{HashMap, HashSet};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::args::BuildArgs;
use super::emit::Emit;
use crate::files::paths::{STANDARD, folder_of, identity, is_standard};
use crate::files::{output, protect, refusal};

pub struct Job {
    pub input: PathBuf,
    pub output: PathBuf,
    /// What a C header calls its array, before that is made a legal name.
    pub symbol: String,
}

pub fn jobs(args: &BuildArgs) -> io::Result<Vec<Job>> {
    let (several, from_stdin) = (args.inputs.len() > 1, args.inputs.iter().any(|input| is_standard(input)));
    refuse_if(several && args.output.is_some(), "`-o` takes one input; use `--out-dir` for several")?;
    refuse_if(several && args.reflect.is_some(), "`--reflect` takes one input; use `--emit reflection` for several")?;
    refuse_if(
        from_stdin && (several || args.out_dir.is_some()),
        "standard input has no name to give its output; use `-o`",
    )?;
    refuse_if(args.symbol.is_some() && args.emit != Emit::CHeader, "`--symbol` needs `--emit c-header`")?;
    refuse_if(from_stdin && args.watch, "standard input cannot be watched")?;

    let job = |input: &PathBuf| {
        let output = destination(input, args)?;
        Ok(Job { input: input.clone(), symbol: symbol(input, &output, args), output })
    };
    let jobs = args.inputs.iter().map(job).collect::<io::Result<Vec<_>>>()?;
    if jobs.iter().any(|job| is_standard(&job.output)) {
        refuse_if(args.depfile.is_some(), "`--depfile` needs an output file to name; use `-o`")?;
        refuse_if(args.reflect.as_deref().is_some_and(is_standard), "two outputs would share standard output")?;
        let binary_to_terminal = args.emit == Emit::Spv && io::stdout().is_terminal();
        refuse_if(binary_to_terminal, "SPIR-V is not written to a terminal; use `-o FILE` or `--emit spvasm`")?;
    }
    check_distinct(&jobs, args)?;
    if args.emit == Emit::CHeader {
        check_symbols(&jobs)?;
    }
    // A batch writes its depfile last, when it is too late to leave the other outputs as they were.
    if let Some(depfile) = args.depfile.as_ref().filter(|_| several) {
        let folder = identity(folder_of(depfile)).filter(|_| args.out_dir.is_some());
        let is_made_for = |job: &Job| {
            identity(&job.output).zip(folder.as_ref()).is_some_and(|(file, folder)| file.starts_with(folder))
        };
        if !jobs.iter().any(is_made_for) {
            output::check_writable(depfile)?;
        }
    }
    Ok(jobs)
}

fn symbol(input: &Path, output: &Path, args: &BuildArgs) -> String {
    let named = [output, input].into_iter().find(|path| !is_standard(path));
    // Folders under `--out-dir` are part of the name, since they are what tells two outputs apart.
    let nested = args.out_dir.as_ref().and_then(|folder| output.strip_prefix(folder).ok());
    let name = nested.or_else(|| named?.file_name().map(Path::new)).unwrap_or(Path::new("shader"));
    let stem = name.with_extension("").to_string_lossy().into_owned();
    args.symbol.clone().unwrap_or_else(|| format!("{}_spv", stem.strip_suffix(".spv").unwrap_or(&stem)))
}

fn check_symbols(jobs: &[Job]) -> io::Result<()> {
    let mut definers = HashMap::new();
    for job in jobs {
        // Two empty headers are equal exactly when their names come out the same in C.
        if let Some(first) = definers.insert(shc::build::c_header(&job.symbol, &[]), &job.output) {
            let (first, second) = (first.display(), job.output.display());
            return Err(refusal(format!(
                "`{first}` and `{second}` would define the same symbol; rename a shader, or build each with its own `--symbol`"
            )));
        }
    }
    Ok(())
}

fn refuse_if(condition: bool, reason: &str) -> io::Result<()> {
    if condition { Err(refusal(reason)) } else { Ok(()) }
}

fn destination(input: &Path, args: &BuildArgs) -> io::Result<PathBuf> {
    let to_read = !matches!(args.emit, Emit::Spv | Emit::CHeader) && args.inputs.len() == 1;
    let unextended = match (&args.output, &args.out_dir, &args.relative_to) {
        (Some(output), ..) => return Ok(output.clone()),
        (_, None, _) if to_read || is_standard(input) => return Ok(STANDARD.into()),
        (_, None, _) => input.to_owned(),
        (_, Some(folder), None) => folder.join(input.file_name().unwrap_or(input.as_os_str())),
        (_, Some(folder), Some(base)) => folder.join(relative(input, base)?),
    };
    Ok(unextended.with_extension(args.emit.extension()))
}

fn relative(input: &Path, base: &Path) -> io::Result<PathBuf> {
    let (full, full_base) = (std::path::absolute(input)?, std::path::absolute(base)?);
    let inside = full.strip_prefix(full_base).ok().filter(|rest| rest.iter().all(|part| part != ".."));
    let outside = || refusal(format!("`{}` is not under `{}`", input.display(), base.display()));
    inside.map(Path::to_owned).ok_or_else(outside)
}

fn check_distinct(jobs: &[Job], args: &BuildArgs) -> io::Result<()> {
    let inputs: HashSet<_> = jobs.iter().filter_map(|job| identity(&job.input)).collect();
    let modules = jobs.iter().map(|job| (&job.output, job.input.as_path()));
    let reflection = args.reflect.iter().map(|path| (path, Path::new("--reflect")));
    let depfile = args.depfile.iter().map(|path| (path, Path::new("--depfile")));
    let mut writers = HashMap::new();
    for (path, writer) in modules.chain(reflection).chain(depfile) {
        let Some(file) = identity(path) else { continue };
        if inputs.contains(&file) {
            return Err(protect::overwrites_input(path));
        }
        if let Some(first) = writers.insert(file, writer) {
            let hint = if args.out_dir.is_some() && first.parent() != writer.parent() && args.relative_to.is_none() {
                "; `--relative-to DIR` keeps the inputs' folders apart"
            } else {
                ""
            };
            let (first, writer, path) = (first.display(), writer.display(), path.display());
            return Err(refusal(format!("`{first}` and `{writer}` would both write `{path}`{hint}")));
        }
    }
    Ok(())
}
