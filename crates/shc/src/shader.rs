//! The stages in order: parse, check, specialize, lower, optimise, emit, validate.

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;

use shc_base::{SourceMap, quote};
use shc_consteval::Store;
use shc_frontend as frontend;
use shc_frontend::ast::Ast;
use shc_frontend::wesl;
use shc_ir as ir;
use shc_sema::program::{Program, Rule};
use shc_sema::{CheckOptions, Pipeline, Request};

use crate::locate::locate_all;
use crate::reflection;
use crate::{Diagnostic, Error, ErrorKind, Feature, OptLevel, Options, Output, Source, codes, link, remap, spirv};

/// Compiles WGSL, or WESL if [`Options::wesl`] says so, to a SPIR-V module.
pub fn compile(source: &str, options: &Options) -> Result<Output, Error> {
    parse(source, options).compile(options)
}

/// Gives WGSL's verdict on creating a shader module, and keeps the checked shader for compiling.
///
/// What depends on the entry point or on the values of overrides is checked by [`Shader::compile`].
pub fn check(source: &str, options: &Options) -> Result<Shader, Error> {
    parse(source, options).into_shader(options)
}

/// Like [`check`], for the WESL module that the options' resolvers or packages give for a path such as
/// `package::passes::blur`.
pub fn check_module(module: &str, options: &Options) -> Result<Shader, Error> {
    link::module(module, options)?.into_shader(options)
}

fn parse<'a>(text: &'a str, options: &'a Options) -> Parsed<'a> {
    let name = options.source_name.as_deref().unwrap_or("<source>");
    if options.wesl { link::text(Source::new(name, text), options) } else { Parsed::wgsl(name.into(), text.into()) }
}

/// A shader that has been parsed and checked, from which any number of modules can be made.
#[derive(Clone)]
pub struct Shader {
    checked: Checked<'static>,
    store: Store,
}

impl Shader {
    /// Makes a module with the entry point, overrides and other code generation options given.
    pub fn compile(&self, options: &Options) -> Result<Output, Error> {
        self.checked.compile(self.store.clone(), options)
    }

    /// The names and stages of the entry points, in source order.
    pub fn entry_points(&self) -> impl ExactSizeIterator<Item = (&str, reflection::Stage)> {
        let program = &self.checked.program;
        program.entry_points.iter().map(|entry_point| {
            (
                program.names.text(program.functions[entry_point.function].name.symbol),
                reflection::stage(entry_point.stage),
            )
        })
    }

    /// The warnings about the source.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.checked.warnings
    }

    /// The files that were read, the main one first.
    pub fn dependencies(&self) -> &[PathBuf] {
        &self.checked.origin.files
    }

    /// The files that were looked for and are not there, as [`Output::missing_files`] has them.
    pub fn missing_files(&self) -> &[PathBuf] {
        &self.checked.origin.missing
    }

    /// The intermediate code that [`compile`](Self::compile) would write as SPIR-V. It is for reading: its form may
    /// change in any release.
    pub fn ir(&self, options: &Options) -> Result<String, Error> {
        let (_, mut module) = self.checked.lower(self.store.clone(), options)?;
        optimize(&mut module, options);
        Ok(module.to_string())
    }

    /// The rewrite rules that [`compile`](Self::compile) would apply, and how often. It is for reading: its form may
    /// change in any release.
    pub fn explain(&self, options: &Options) -> Result<String, Error> {
        let (_, mut module) = self.checked.lower(self.store.clone(), options)?;
        optimize(&mut module, options);
        Ok(module.tally.to_string())
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shader").field("entry_points", &Vec::from_iter(self.entry_points())).finish_non_exhaustive()
    }
}

/// Where a program's text came from.
#[derive(Clone)]
pub(crate) struct Origin<'a> {
    pub sources: SourceMap<'a>,
    /// What debug information calls the leading sources, where their own names would show the working directory.
    pub portable_names: Vec<String>,
    pub files: Vec<PathBuf>,
    /// Files that were looked for and are not there.
    pub missing: Vec<PathBuf>,
}

pub(crate) struct Parsed<'a> {
    pub origin: Origin<'a>,
    pub ast: Result<Ast, Vec<shc_base::Diagnostic>>,
    pub warnings: Vec<shc_base::Diagnostic>,
    pub removed: wesl::Removed,
    /// Whether a module exists but could not be read.
    pub unreadable: bool,
}

impl<'a> Parsed<'a> {
    pub fn wgsl(name: Cow<'a, str>, text: Cow<'a, str>) -> Self {
        let ast = frontend::parse(&text);
        let sources = SourceMap::single(name, text);
        let origin = Origin { sources, portable_names: Vec::new(), files: Vec::new(), missing: Vec::new() };
        Self { origin, ast, warnings: Vec::new(), removed: Default::default(), unreadable: false }
    }

    pub fn compile(self, options: &Options) -> Result<Output, Error> {
        let (checked, store) = self.check(options)?;
        checked.compile(store, options)
    }

    pub fn into_shader(self, options: &Options) -> Result<Shader, Error> {
        let (Checked { origin, program, warnings }, store) = self.check(options)?;
        let Origin { sources, portable_names, files, missing } = origin;
        let origin = Origin { sources: sources.into_owned(), portable_names, files, missing };
        Ok(Shader { checked: Checked { origin, program, warnings }, store })
    }

    fn check(self, options: &Options) -> Result<(Checked<'a>, Store), Error> {
        let Self { origin, ast, mut warnings, removed, unreadable } = self;
        match ast.and_then(|ast| shc_sema::check(ast, &check_options(options).map_err(|error| vec![error])?)) {
            Ok((mut program, store)) => {
                warnings.append(&mut program.warnings);
                let warnings = locate_all(&origin.sources, warnings);
                Ok((Checked { origin, program, warnings }, store))
            }
            Err(errors) => {
                warnings.extend(errors.into_iter().map(|error| match error.code {
                    shc_sema::codes::UNKNOWN_NAME => {
                        removed.explain_name(&origin.sources, explain_define(&origin.sources, options, error))
                    }
                    shc_sema::codes::UNKNOWN_MEMBER => removed.explain_member(&origin.sources, error),
                    _ => error,
                }));
                let kind = if unreadable { ErrorKind::Io } else { ErrorKind::Rejected };
                let error = Error::new(kind, locate_all(&origin.sources, warnings));
                Err(error.depending_on(&origin.files).depending_on(&origin.missing))
            }
        }
    }
}

/// People who come from a preprocessor expect `-D N=4` to make `N` itself mean 4.
fn explain_define(sources: &SourceMap<'_>, options: &Options, error: shc_base::Diagnostic) -> shc_base::Diagnostic {
    let name = error.span.map(|span| sources.text(span));
    match options.defines.iter().find(|(defined, _)| Some(defined.as_str()) == name) {
        Some((name, _)) => error.help(format!("WESL reads a definition as {}", quote(&format!("constants::{name}")))),
        None => error,
    }
}

fn check_options(options: &Options) -> Result<CheckOptions, shc_base::Diagnostic> {
    let known = || Rule::ALL.iter().map(|rule| rule.name()).chain(wesl::Rule::ALL.map(wesl::Rule::name));
    if let Some((name, _)) = options.filters.iter().find(|(name, _)| known().all(|rule| rule != name)) {
        let (message, known) =
            (format!("there is no diagnostic rule {}", quote(name)), Vec::from_iter(known().map(quote)));
        let error = shc_base::Diagnostic::error(codes::INVALID_OPTION, None, message);
        return Err(error.help(format!("the rules are {}", known.join(", "))));
    }
    if let Some((name, _)) = options.defines.iter().find(|(name, _)| !shc_frontend::is_name(name)) {
        let error = shc_base::Diagnostic::error(codes::INVALID_OPTION, None, format!("cannot define {}", quote(name)));
        return Err(error.help("a definition has one name, which is a WGSL identifier and not a reserved word"));
    }
    Ok(CheckOptions { filters: options.filters(Rule::from_name).collect() })
}

#[derive(Clone)]
struct Checked<'a> {
    origin: Origin<'a>,
    program: Program,
    warnings: Vec<Diagnostic>,
}

impl Checked<'_> {
    fn compile(&self, store: Store, options: &Options) -> Result<Output, Error> {
        let (pipeline, mut module) = self.lower(store, options)?;
        optimize(&mut module, options);
        let files = if options.code.debug_info { self.debug_files() } else { Vec::new() };
        let emitted = shc_spirv_out::emit(&module, &files).map_err(|limit| {
            self.fail(
                ErrorKind::Rejected,
                vec![shc_base::Diagnostic::error(codes::SPIRV_LIMIT, None, limit.to_string())],
            )
        })?;
        if !options.unvalidated {
            self.validate(&emitted.words, options)?;
        }
        let reflect = || reflection::describe(&self.program, &pipeline, &module.store, &emitted, options).map(Box::new);
        let reflection =
            options.reflect.then(reflect).transpose().map_err(|error| self.fail(ErrorKind::Rejected, vec![error]))?;
        Ok(Output {
            words: emitted.words,
            warnings: self.warnings.clone(),
            dependencies: self.origin.files.clone(),
            missing_files: self.origin.missing.clone(),
            reflection,
        })
    }

    fn lower(&self, mut store: Store, options: &Options) -> Result<(Pipeline, ir::Module), Error> {
        let Self { program, .. } = self;
        let request = Request {
            entry: options.entry.as_deref(),
            overrides: &options.overrides,
            keep_symbolic: options.spec_constants,
        };
        let reject = |error| self.fail(ErrorKind::Rejected, vec![error]);
        let pipeline = shc_sema::specialize(program, &mut store, &request)
            .map_err(|errors| self.fail(ErrorKind::Rejected, errors))?;
        remap::check(program, &pipeline, &options.code.remap).map_err(reject)?;
        let module = shc_lower::lower(program, &pipeline, store, &options.code).map_err(reject)?;
        Ok((pipeline, module))
    }

    fn debug_files(&self) -> Vec<shc_spirv_out::SourceFile<'_>> {
        let Origin { sources, portable_names, .. } = &self.origin;
        let files = sources.files().iter().enumerate().map(|(index, file)| {
            let name = portable_names.get(index).map_or(&*file.name, String::as_str);
            shc_spirv_out::SourceFile { name, text: &file.text, start: file.start }
        });
        files.collect()
    }

    fn validate(&self, words: &[u32], options: &Options) -> Result<(), Error> {
        let mut environment = spirv::Environment::from(options.target);
        if options.code.uniform_buffer_standard_layout {
            environment = environment.feature(Feature::UniformBufferStandardLayout);
        }
        spirv::validate(words, environment).map_err(|error| {
            let (kind, diagnostic) = if error.kind() == spirv::ErrorKind::Limit {
                let message = format!("the module is over a limit of SPIR-V: {}", error.rule());
                (ErrorKind::Rejected, shc_base::Diagnostic::error(codes::SPIRV_LIMIT, None, message))
            } else {
                let fault = shc_base::Diagnostic::error(codes::INTERNAL, None, "shc's own output failed validation");
                (
                    ErrorKind::Internal,
                    fault.note(error.to_string()).help("this is a fault in shc; please report it with the shader"),
                )
            };
            self.fail(kind, vec![diagnostic])
        })
    }

    #[cold]
    fn fail(&self, kind: ErrorKind, errors: Vec<shc_base::Diagnostic>) -> Error {
        let diagnostics = self.warnings.iter().cloned().chain(locate_all(&self.origin.sources, errors));
        Error::new(kind, diagnostics.collect()).depending_on(&self.origin.files).depending_on(&self.origin.missing)
    }
}

fn optimize(module: &mut ir::Module, options: &Options) {
    match options.opt_level {
        OptLevel::None => shc_opt::legalize(module),
        OptLevel::Default => shc_opt::optimize(module),
    }
}
