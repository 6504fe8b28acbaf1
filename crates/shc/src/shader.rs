//! The calls that compile and check, and the shader that checking gives.

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;

use shc_consteval::Store;
use shc_frontend::ast::Ast;

use crate::check::{Checked, Parsed};
use crate::{Diagnostic, Error, Options, Output, Source, link, reflection, request, stages};

/// Compiles WGSL, or WESL if [`Options::wesl`] says so, to a SPIR-V module.
pub fn compile(source: &str, options: &Options) -> Result<Output, Error> {
    stages::compile_parsed(parse(source, options), options)
}

/// Gives WGSL's verdict on creating a shader module, and keeps the checked shader for compiling.
///
/// What depends on the entry point or on the values of overrides is checked by [`Shader::compile`].
pub fn check(source: &str, options: &Options) -> Result<Shader, Error> {
    Shader::new(parse(source, options), options)
}

/// Like [`check`], for the WESL module that the options' resolvers or packages give for a path such as
/// `package::passes::blur`.
pub fn check_module(module: &str, options: &Options) -> Result<Shader, Error> {
    Shader::new(link::module(module, options)?, options)
}

fn parse<'a>(text: &'a str, options: &'a Options) -> Parsed<'a> {
    let name = options.source_name.as_deref().unwrap_or("<source>");
    if options.wesl {
        link::text(Source::new(name, text), options)
    } else {
        Parsed::wgsl(name.into(), text.into(), options.dialect)
    }
}

/// A shader that has been parsed and checked, from which any number of modules can be made.
#[derive(Clone)]
pub struct Shader {
    pub(crate) checked: Checked<'static>,
    pub(crate) store: Store,
    /// Only [`wgsl`](Self::wgsl) needs it.
    ast: Ast,
}

impl Shader {
    pub(crate) fn new(parsed: Parsed<'_>, options: &Options) -> Result<Self, Error> {
        let ast = parsed.tree.ast.clone();
        let (checked, store) = parsed.check(options)?;
        Ok(Self { checked: checked.into_owned(), store, ast })
    }

    /// Makes a module with the entry point, overrides and other code generation options given.
    pub fn compile(&self, options: &Options) -> Result<Output, Error> {
        stages::compile(&self.checked, self.store.clone(), options)
    }

    /// The entry points and all that they reach, as one file of plain WGSL for a browser or wgpu. A shader with no
    /// entry point is given whole.
    ///
    /// Overrides stay overrides, and a value given to one becomes its default. [`Options::entry`],
    /// [`Options::remap_binding`] and [`Options::minify`] also apply; the options that shape SPIR-V do not.
    pub fn wgsl(&self, options: &Options) -> Result<String, Error> {
        crate::wgsl::emit(&self.checked, self.ast.clone(), self.store.clone(), &*self.settle(options)?)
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

    /// The names of the definitions that checking looked at, given or not. Options that differ only in other
    /// definitions give the same shader, which [`permute`](crate::permute) relies on.
    pub fn consulted_definitions(&self) -> &[String] {
        self.checked.origin.consulted()
    }

    /// The intermediate code that [`compile`](Self::compile) would write as SPIR-V. It is for reading: its form may
    /// change in any release.
    pub fn ir(&self, options: &Options) -> Result<String, Error> {
        let module = stages::to_ir(&self.checked, self.store.clone(), &*self.settle(options)?)?;
        Ok(module.to_string())
    }

    /// The rewrite rules that [`compile`](Self::compile) would apply, and how often. It is for reading: its form may
    /// change in any release.
    pub fn explain(&self, options: &Options) -> Result<String, Error> {
        let module = stages::to_ir(&self.checked, self.store.clone(), &*self.settle(options)?)?;
        Ok(module.tally.to_string())
    }

    fn settle<'a>(&self, options: &'a Options) -> Result<Cow<'a, Options>, Error> {
        request::settle(&self.checked, &self.store, options)
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shader").field("entry_points", &Vec::from_iter(self.entry_points())).finish_non_exhaustive()
    }
}
