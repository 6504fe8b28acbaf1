//! `shc build` and `shc reflect`.

mod plan;
mod watch;

use std::io;
use std::path::{Path, PathBuf};

use shc::{Diagnostic, Error, Options, Output, Shader};

use self::plan::Job;
use crate::args::{BuildArgs, Emit, ReflectArgs};
use crate::report::{Reporter, Status};
use crate::{input, output, parallel};

pub fn run(args: &BuildArgs, reporter: &mut Reporter) -> Status {
    let (jobs, options) = match plan::jobs(args).and_then(|jobs| Ok((jobs, args.code.apply(args.source.options())?))) {
        Ok(planned) => planned,
        Err(error) => return reporter.error(&error.into()),
    };
    let options = options.reflect(args.reflect.is_some() || args.emit == Emit::Reflection);
    let states = jobs.iter().map(|_| State { status: Status::Fault, dependencies: Vec::new() }).collect();
    let mut batch = Batch { builder: Builder { args, options }, jobs, states };
    if args.watch {
        watch::run(&mut batch, reporter)
    } else {
        batch.build(&(0..batch.jobs.len()).collect::<Vec<_>>(), reporter)
    }
}

pub fn reflect(args: &ReflectArgs, reporter: &mut Reporter) -> Status {
    let options = args.code.apply(args.source.options()).map_err(Error::from);
    match options.and_then(|options| input::compile(&args.input, &options.reflect(true))) {
        Ok(module) => {
            reporter.diagnostics(module.warnings());
            let kept = output::keep_inputs(&args.output, module.dependencies());
            reporter.io(kept.and_then(|()| output::write(&args.output, &reflection(&module))))
        }
        Err(error) => reporter.error(&error),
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
struct State {
    status: Status,
    dependencies: Vec<PathBuf>,
}

impl Batch<'_> {
    fn build(&mut self, chosen: &[usize], reporter: &mut Reporter) -> Status {
        let Self { builder, jobs, states } = self;
        let finish = |&index: &usize, result: Result<Built, Error>, reporter: &mut Reporter| {
            let state = &mut states[index];
            *state = match result {
                Ok(built) => built.report(reporter),
                Err(error) => {
                    let dependencies = error.dependencies().iter().chain([&jobs[index].input]).cloned().collect();
                    State { status: reporter.error(&error), dependencies }
                }
            };
            state.status
        };
        let status =
            parallel::for_each(chosen, builder.args.jobs, reporter, |&index| builder.build(&jobs[index]), finish);
        match &builder.args.depfile {
            Some(path) if jobs.len() > 1 && states.iter().all(|state| state.status == Status::Done) => {
                reporter.io(self.write_depfile(path))
            }
            _ => status,
        }
    }

    fn write_depfile(&self, path: &Path) -> io::Result<()> {
        let mut rules = String::new();
        for (job, state) in self.jobs.iter().zip(&self.states) {
            output::keep_inputs(path, &state.dependencies)?;
            rules += &shc::build::depfile(&job.output, &state.dependencies)?;
        }
        output::write(path, rules.as_bytes())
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
    dependencies: Vec<PathBuf>,
    written: io::Result<()>,
}

impl Built {
    fn report(self, reporter: &mut Reporter) -> State {
        reporter.diagnostics(&self.warnings);
        self.explanation.iter().for_each(|text| reporter.remark(text));
        State { status: reporter.io(self.written), dependencies: self.dependencies }
    }
}

impl Builder<'_> {
    fn build(&self, job: &Job) -> Result<Built, Error> {
        let Self { args, options } = self;
        if args.emit == Emit::Ir || args.explain {
            return self.build_and_inspect(job, &input::check(&job.input, options)?);
        }
        let module = input::compile(&job.input, options)?;
        let written =
            self.encode(job, &module).and_then(|bytes| self.write(job, &bytes, Some(&module), module.dependencies()));
        Ok(Built {
            warnings: module.warnings().to_vec(),
            explanation: None,
            dependencies: module.dependencies().to_vec(),
            written,
        })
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
            dependencies: shader.dependencies().to_vec(),
            written: self.write(job, &bytes, module.as_ref(), shader.dependencies()),
        })
    }

    fn encode(&self, job: &Job, module: &Output) -> io::Result<Vec<u8>> {
        Ok(match self.args.emit {
            Emit::Spvasm => shc::spirv::disassemble(module.words()).map_err(io::Error::other)?.into_bytes(),
            Emit::CHeader => shc::build::c_header(&self.symbol(job), module.words()).into_bytes(),
            Emit::Reflection => reflection(module),
            Emit::Spv | Emit::Ir => module.to_bytes(),
        })
    }

    fn symbol(&self, job: &Job) -> String {
        let named = [&job.output, &job.input].into_iter().find(|path| !output::is_standard(path));
        // Folders under `--out-dir` are part of the name, since they are what tells two outputs apart.
        let nested = self.args.out_dir.as_ref().and_then(|folder| job.output.strip_prefix(folder).ok());
        let name = nested.or_else(|| named?.file_name().map(Path::new)).unwrap_or(Path::new("shader"));
        let stem = name.with_extension("").to_string_lossy().into_owned();
        self.args.symbol.clone().unwrap_or_else(|| format!("{}_spv", stem.strip_suffix(".spv").unwrap_or(&stem)))
    }

    fn write(&self, job: &Job, bytes: &[u8], module: Option<&Output>, dependencies: &[PathBuf]) -> io::Result<()> {
        let args = self.args;
        let mut extras =
            Vec::from_iter(args.reflect.as_deref().zip(module).map(|(path, module)| (path, reflection(module))));
        if let (Some(path), [_]) = (&args.depfile, &args.inputs[..]) {
            extras.push((path, shc::build::depfile(&job.output, dependencies)?.into_bytes()));
        }
        let mut files: Vec<(&Path, &[u8])> = extras.iter().map(|(path, bytes)| (*path, &bytes[..])).collect();
        files.push((&job.output, bytes));
        files.iter().try_for_each(|(path, _)| output::keep_inputs(path, dependencies))?;
        if let Some(folder) = job.output.parent().filter(|_| args.out_dir.is_some()) {
            let failed = |error: io::Error| {
                io::Error::new(error.kind(), format!("cannot create `{}`: {error}", folder.display()))
            };
            std::fs::create_dir_all(folder).map_err(failed)?;
        }
        output::write_all(&files)
    }
}
