//! The stages after checking, in order: specialize, lower, optimise, emit, reflect, validate.

use std::borrow::Cow;

use shc_base::Diagnostic;
use shc_consteval::Store;
use shc_ir as ir;
use shc_sema::program::Program;
use shc_sema::{Pipeline, Request};

use crate::check::{Checked, Origin, Parsed};
use crate::{Error, ErrorKind, Feature, OptLevel, Options, Output, codes, reflection, remap, request, spirv, wgpu};

pub(crate) fn compile_parsed(parsed: Parsed<'_>, options: &Options) -> Result<Output, Error> {
    let (mut checked, store) = parsed.check(options)?;
    let options = request::settle(&checked, &store, options)?;
    let lowered = lower(&checked, store, &options)?;
    // Only reflection looks back at the program, and the later stages can use its memory.
    if !options.reflect {
        checked.program = Program::default();
    }
    finish(&checked, lowered)
}

pub(crate) fn compile(checked: &Checked<'_>, store: Store, options: &Options) -> Result<Output, Error> {
    let options = request::settle(checked, &store, options)?;
    finish(checked, lower(checked, store, &options)?)
}

/// The module as the writer takes it.
pub(crate) fn to_ir(checked: &Checked<'_>, store: Store, options: &Options) -> Result<ir::Module, Error> {
    let mut module = lower(checked, store, options)?.module;
    optimize(&mut module, options);
    Ok(module)
}

fn finish(checked: &Checked<'_>, Lowered { pipeline, options, mut module }: Lowered<'_>) -> Result<Output, Error> {
    let (Checked { origin, program, warnings }, options) = (checked, &*options);
    optimize(&mut module, options);
    let files = if options.code.debug_info { debug_files(origin) } else { Vec::new() };
    let emitted = shc_spirv_out::emit(&module, &files)
        .map_err(|limit| checked.reject(Diagnostic::error(codes::SPIRV_LIMIT, None, limit.to_string())))?;
    wgpu::check_requirements(emitted.requirements, options).map_err(|error| checked.reject(error))?;
    let reflect = || reflection::describe(program, &pipeline, &module.store, &emitted, options).map(Box::new);
    let reflection = options.reflect.then(reflect).transpose();
    drop(module);
    if !options.unvalidated {
        validate(checked, &emitted.words, options)?;
    }
    Ok(Output {
        words: emitted.words,
        warnings: warnings.clone(),
        dependencies: origin.files.clone(),
        missing_files: origin.missing.clone(),
        reflection: reflection.map_err(|error| checked.reject(error))?,
    })
}

/// Chooses the entry points, and checks what the options say of overrides and bindings.
pub(crate) fn specialize(checked: &Checked<'_>, store: &mut Store, options: &Options) -> Result<Pipeline, Error> {
    let request = Request {
        entry: options.entry.as_deref(),
        overrides: &options.overrides,
        keep_symbolic: options.spec_constants,
    };
    let pipeline = shc_sema::specialize(&checked.program, store, &request)
        .map_err(|errors| checked.fail(ErrorKind::Rejected, errors))?;
    remap::check(&checked.program, &pipeline, &options.code.remap).map_err(|error| checked.reject(error))?;
    Ok(pipeline)
}

struct Lowered<'o> {
    pipeline: Pipeline,
    /// The caller's, with what follows from a wgpu layout.
    options: Cow<'o, Options>,
    module: ir::Module,
}

fn lower<'o>(checked: &Checked<'_>, mut store: Store, options: &'o Options) -> Result<Lowered<'o>, Error> {
    let (program, pipeline) = (&checked.program, specialize(checked, &mut store, options)?);
    let options = wgpu::adapt(options, program, &pipeline, &store).map_err(|error| checked.reject(error))?;
    let mut module =
        shc_lower::lower(program, &pipeline, store, &options.code).map_err(|error| checked.reject(error))?;
    wgpu::size_binding_arrays(&mut module, &options);
    Ok(Lowered { pipeline, options, module })
}

fn optimize(module: &mut ir::Module, options: &Options) {
    match options.opt_level {
        OptLevel::None => shc_opt::legalize(module),
        OptLevel::Default => shc_opt::optimize(module),
    }
}

fn debug_files<'a>(Origin { sources, portable_names, .. }: &'a Origin<'_>) -> Vec<shc_spirv_out::SourceFile<'a>> {
    let files = sources.files().iter().enumerate().map(|(index, file)| {
        let name = portable_names.get(index).map_or(&*file.name, String::as_str);
        shc_spirv_out::SourceFile { name, text: &file.text, start: file.start }
    });
    files.collect()
}

fn validate(checked: &Checked<'_>, words: &[u32], options: &Options) -> Result<(), Error> {
    let mut environment = spirv::Environment::from(options.target);
    if options.code.uniform_buffer_standard_layout {
        environment = environment.feature(Feature::UniformBufferStandardLayout);
    }
    spirv::validate(words, environment).map_err(|error| match error.kind() {
        spirv::ErrorKind::Limit => {
            let message = format!("the module is over a limit of SPIR-V: {}", error.rule());
            checked.reject(Diagnostic::error(codes::SPIRV_LIMIT, None, message))
        }
        spirv::ErrorKind::Invalid | spirv::ErrorKind::Unsupported => {
            let fault = Diagnostic::error(codes::INTERNAL, None, "shc's own output failed validation");
            let fault = fault.note(error.to_string()).help("this is a fault in shc; please report it with the shader");
            checked.fail(ErrorKind::Internal, vec![fault])
        }
    })
}
