//! `shc build`.

mod args;
mod emit;
mod plan;
mod watch;

use std::io;
use std::path::{Path, PathBuf};

use shc::{Diagnostic, Error, Options, Output, Shader};

pub use self::args::BuildArgs;
use self::emit::Emit;
use self::plan::Job;
use crate::files::{input, output, paths, protect};
use crate::parallel;
use crate::report::{Reporter, Status};

pub fn run(args: &BuildArgs, reporter: &mut Reporter) -> Status {
    let (jobs, options) = match plan::jobs(args).and_then(|jobs| Ok((jobs, args.code.apply(args.source.options())?))) {
        Ok(planned) => planned,
        Err(error) => return reporter.error(&error.into()),
    };
    let options = options.reflect(args.reflect.is_some() || args.emit == Emit::Reflection);
    let states = jobs.iter().map(|_| State::default()).collect();
    let mut batch = Batch { builder: Builder { args, options }, jobs, states };
    if args.watch {
        watch::run(&mut batch, reporter)
    } else {
        batch.build(&(0..batch.jobs.len()).collect::<Vec<_>>(), reporter)
    }
}

fn reflection(module: &Output) -> Vec<u8> {
    module.reflection().expect("the options ask for reflection").to_json().into_bytes()
}

struct Batch<'a> {
    builder: Builder<'a>,
    jobs: Vec<Job>,
    states: Vec<State>,
}

/// How a job last went.
#[derive(Default)]
struct State {
    succeeded: bool,
    /// The files that it read or looked for.
    watched: Vec<PathBuf>,
    /// Its part of the depfile.
    rule: String,
}

impl Batch<'_> {
    fn build(&mut self, chosen: &[usize], reporter: &mut Reporter) -> Status {
        let Self { builder, jobs, states } = self;
        let finish = |index: usize, result: Result<Built, Error>, reporter: &mut Reporter| {
            let (status, watched, rule) = match result {
                Ok(built) => {
                    reporter.diagnostics(&built.warnings);
                    built.explanation.iter().for_each(|text| reporter.remark(text));
                    let written = built.files.and_then(|files| builder.write(&jobs[index], files));
                    let rule = written.as_ref().cloned().unwrap_or_default();
                    (reporter.io(written.map(drop)), built.watched, rule)
                }
                Err(error) => (reporter.error(&error), error.dependencies().to_vec(), String::new()),
            };
            states[index] = State { succeeded: status == Status::Done, watched, rule };
            status
        };
        let work = |&index: &usize| builder.build(&jobs[index]);
        let status = parallel::for_each(chosen.iter().copied(), builder.args.jobs, reporter, work, finish);
        match &builder.args.depfile {
            Some(path) if jobs.len() > 1 && states.iter().all(|state| state.succeeded) => {
                reporter.io(output::write(path, String::from_iter(states.iter().map(|state| &*state.rule)).as_bytes()))
            }
            _ => status,
        }
    }
}

struct Builder<'a> {
    args: &'a BuildArgs,
    options: Options,
}

/// A shader that compiled.
struct Built {
    warnings: Vec<Diagnostic>,
    explanation: Option<String>,
    watched: Vec<PathBuf>,
    files: io::Result<Files>,
}

/// What a job has to write.
struct Files {
    output: Vec<u8>,
    reflection: Option<Vec<u8>>,
    rule: String,
}

impl Builder<'_> {
    fn build(&self, job: &Job) -> Result<Built, Error> {
        let Self { args, options } = self;
        if args.emit == Emit::Ir || args.explain {
            return self.build_and_inspect(job, &input::check(&job.input, options)?);
        }
        let module = input::compile(&job.input, options)?;
        let files =
            self.encode(job, &module).and_then(|bytes| self.files(job, bytes, Some(&module), module.dependencies()));
        let watched = [module.dependencies(), module.missing_files()].concat();
        Ok(Built { warnings: module.warnings().to_vec(), explanation: None, watched, files })
    }

    /// The slower way, which keeps the checked shader so as to look inside the compiler.
    fn build_and_inspect(&self, job: &Job, shader: &Shader) -> Result<Built, Error> {
        let Self { args, options } = self;
        let module = (args.emit != Emit::Ir || args.reflect.is_some()).then(|| shader.compile(options)).transpose()?;
        let explanation = args.explain.then(|| shader.explain(options)).transpose()?;
        let bytes = match &module {
            Some(module) if args.emit != Emit::Ir => self.encode(job, module)?,
            _ => shader.ir(options)?.into_bytes(),
        };
        let heading = if args.inputs.len() > 1 {
            format!("{}:\n", job.input.to_string_lossy().escape_debug())
        } else {
            String::new()
        };
        Ok(Built {
            warnings: shader.warnings().to_vec(),
            explanation: explanation.map(|text| heading + &text),
            watched: [shader.dependencies(), shader.missing_files()].concat(),
            files: self.files(job, bytes, module.as_ref(), shader.dependencies()),
        })
    }

    fn encode(&self, job: &Job, module: &Output) -> io::Result<Vec<u8>> {
        Ok(match self.args.emit {
            Emit::Spvasm => shc::spirv::disassemble(module.words()).map_err(io::Error::other)?.into_bytes(),
            Emit::CHeader => shc::build::c_header(&job.symbol, module.words()).into_bytes(),
            Emit::Reflection => reflection(module),
            Emit::Spv | Emit::Ir => module.to_bytes(),
        })
    }

    /// Fails if writing any of them would lose a file.
    fn files(&self, job: &Job, output: Vec<u8>, module: Option<&Output>, read: &[PathBuf]) -> io::Result<Files> {
        let args = self.args;
        for path in [&job.output].into_iter().chain(&args.reflect).chain(&args.depfile) {
            protect::sources(path, read)?;
        }
        if args.output.is_none() && !paths::is_standard(&job.output) {
            protect::others_work(&job.output, |contents| args.emit.wrote(contents))?;
        }
        let rule = match (&args.depfile, args.depfile_format) {
            (None, _) => String::new(),
            (Some(_), None) => shc::build::depfile(&job.output, read)?,
            (Some(_), Some(format)) => format.rule(&job.output, read)?,
        };
        Ok(Files { output, reflection: args.reflect.as_ref().and(module).map(reflection), rule })
    }

    /// Gives back the rule, which a batch writes along with the others.
    fn write(&self, job: &Job, files: Files) -> io::Result<String> {
        let args = self.args;
        let mut all: Vec<(&Path, &[u8])> = Vec::from_iter(args.reflect.as_deref().zip(files.reflection.as_deref()));
        if let (Some(path), [_]) = (&args.depfile, &args.inputs[..]) {
            all.push((path, files.rule.as_bytes()));
        }
        all.push((&job.output, &files.output));
        job.output.parent().filter(|_| args.out_dir.is_some()).map_or(Ok(()), output::create_folder)?;
        output::write_all(&all)?;
        Ok(files.rule)
    }
}
