//! Host code for a shader: structures with its layout, its constants, and the numbers that bind it.
//!
//! ```
//! use shc::bindgen::{Generator, Language};
//!
//! let source = "
//!     struct Light { position: vec3f, color: vec3f }
//!     @group(0) @binding(2) var<uniform> sun: Light;";
//! let options = shc::Options::default();
//! let code = Generator::new(Language::Rust).generate(&shc::check(source, &options)?, &options)?;
//! assert!(code.contains("pub color: [f32; 3],"));
//! assert!(code.contains("offset_of!(Light, color) == 16"));
//! # Ok::<(), shc::Error>(())
//! ```

// The shader is first read into a `model::Model`, by `structs` and `constants`. `rust` and `c` each print that.
mod c;
mod constants;
mod model;
mod names;
mod rust;
mod structs;

use shc_base::{Diagnostic, quote};
use shc_consteval::Store;
use shc_sema::Pipeline;
use shc_sema::program::Program;
use shc_types::{Scalar, TypeId};

use crate::{Error, Options, Shader, codes, remap, request, stages};

/// The language of the generated code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// A file to `include!` or to use as a module.
    Rust,
    /// A header for C11 and C++11.
    C,
}

/// The choices that shape the generated code.
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    language: Language,
    bytemuck: bool,
    host_types: Vec<(String, String)>,
    prefix: String,
}

impl Generator {
    /// By default the code needs nothing but the language's own compiler.
    pub fn new(language: Language) -> Self {
        Self { language, bytemuck: false, host_types: Vec::new(), prefix: String::new() }
    }

    /// In Rust, derives `bytemuck::Pod` and `bytemuck::Zeroable` for each structure.
    pub fn bytemuck(mut self, on: bool) -> Self {
        self.bytemuck = on;
        self
    }

    /// Uses a type of the host, such as `glam::Vec3`, for a scalar, vector or matrix type of WGSL, such as `vec3f`.
    ///
    /// The generated assertions fail unless it has the WGSL type's size.
    pub fn host_type(mut self, wgsl: impl Into<String>, host: impl Into<String>) -> Self {
        self.host_types.push((wgsl.into(), host.into()));
        self
    }

    /// In C, starts the name of each structure and macro, so that several headers can be included together.
    pub fn prefix(mut self, prefix: impl Into<String>) -> Self {
        self.prefix = prefix.into();
        self
    }

    /// The code for a checked shader, which needs no entry point. Of `options`, it follows the values of overrides, the
    /// remaps and the binding counts.
    pub fn generate(&self, shader: &Shader, options: &Options) -> Result<String, Error> {
        let (checked, mut store) = (&shader.checked, shader.store.clone());
        let program = &checked.program;
        let options = request::settle(checked, &store, options)?.into_owned();
        // Every override that has no value stays open, so that none is missing and each has its SpecId.
        let options = &Options { entry: None, spec_constants: true, ..options };
        let pipeline = if program.entry_points.is_empty() {
            remap::check(program, &Pipeline::default(), &options.code.remap).map_err(|error| checked.reject(error))?;
            Pipeline::default()
        } else {
            stages::specialize(checked, &mut store, options)?
        };
        self.print(program, &pipeline, &store, options).map_err(|error| checked.reject(error))
    }

    /// For a Cargo build script: writes the code for a shader to `$OUT_DIR/<name>`, and returns that path.
    ///
    /// It tells Cargo of dependencies and warnings as [`build::script`](crate::build::script) does.
    ///
    /// ```no_run
    /// use shc::bindgen::{Generator, Language};
    ///
    /// // In build.rs:
    /// Generator::new(Language::Rust).bytemuck(true).script("shaders/sky.wesl", "sky.rs", &shc::Options::default())?;
    /// // The crate then has `mod sky { include!(concat!(env!("OUT_DIR"), "/sky.rs")); }`.
    /// # Ok::<(), shc::Error>(())
    /// ```
    #[cfg(feature = "fs")]
    pub fn script(
        &self,
        shader: impl AsRef<std::path::Path>,
        name: impl AsRef<std::path::Path>,
        options: &Options,
    ) -> Result<std::path::PathBuf, Error> {
        crate::build::text_script(shader.as_ref(), name.as_ref(), options, |shader| self.generate(shader, options))
    }

    fn print(
        &self,
        program: &Program,
        pipeline: &Pipeline,
        store: &Store,
        options: &Options,
    ) -> Result<String, Diagnostic> {
        let host_types = self.host_types.iter().map(|(wgsl, host)| Ok((numeric_type(store, wgsl)?, host.as_str())));
        let host_types = host_types.collect::<Result<structs::HostTypes<'_>, Diagnostic>>()?;
        let model = model::Model {
            host_types: host_types.iter().map(|(&ty, &host)| (host, store.info(ty).size)).collect(),
            structs: structs::collect(program, store, &host_types, self.language),
            constants: constants::declared(program, store),
            groups: constants::of_interface(program, pipeline, store, options),
        };
        Ok(match self.language {
            Language::Rust => rust::Printer::new(&model, self.bytemuck).to_string(),
            Language::C => c::header(&model, &self.prefix),
        })
    }
}

/// The scalar, vector or matrix type that is spelled like `vec3<f32>` or like `vec3f`.
fn numeric_type(store: &Store, spelling: &str) -> Result<TypeId, Diagnostic> {
    let scalars = Scalar::ALL.iter().copied().filter(|scalar| !scalar.is_abstract());
    let mut types = scalars.flat_map(|scalar| {
        let matrices = (2..=4).flat_map(move |columns| (2..=4).map(move |rows| TypeId::matrix(columns, rows, scalar)));
        (1..=4).map(move |size| TypeId::vector(size, scalar)).chain(matrices).map(move |ty| (ty, scalar))
    });
    let found = types.find(|&(ty, scalar)| {
        let long = store.display(ty).to_string();
        let short =
            long.split_once('<').zip(scalar.info().suffix).map(|((shape, _), suffix)| format!("{shape}{suffix}"));
        long == spelling || short.as_deref() == Some(spelling)
    });
    found.map(|(ty, _)| ty).ok_or_else(|| {
        Diagnostic::error(codes::INVALID_OPTION, None, format!("no host type can stand for {}", quote(spelling)))
            .help("name a scalar, vector or matrix type of WGSL, such as `f16`, `vec3f` or `mat4x4<f32>`")
    })
}
