//! A fast, conformant WGSL to SPIR-V compiler for Vulkan engines.
//!
//! ```
//! let source = "
//!     @group(0) @binding(0) var<storage, read_write> data: array<f32>;
//!
//!     @compute @workgroup_size(64)
//!     fn main(@builtin(global_invocation_id) id: vec3u) {
//!         data[id.x] *= 2.0;
//!     }";
//! let output = shc::compile(source, &shc::Options::default())?;
//! let words: &[u32] = output.words(); // validated, and ready for vkCreateShaderModule
//! assert_eq!(words[0], 0x0723_0203);
//! # Ok::<(), shc::Error>(())
//! ```
//!
//! The same input and [`Options`] give the same bytes on any machine. No input causes a panic, and a thread with a
//! 2 MiB stack is enough.
//!
//! # Errors
//!
//! An [`Error`] prints as a report with source excerpts. Its [`Diagnostic`]s are also plain data.
//!
//! ```
//! let options = shc::Options::default().source_name("sky.wgsl");
//! let error = shc::check("const a = 1;\nconst b = c;", &options).unwrap_err();
//! let place = error.diagnostics()[0].location().unwrap();
//! assert_eq!(error.diagnostics()[0].code(), "unknown-name");
//! assert_eq!((place.file(), place.line(), place.column()), ("sky.wgsl", 2, 11));
//! ```
//!
//! # Permutations
//!
//! [`check`] parses and checks once. The [`Shader`] that it gives compiles any number of times, on any threads.
//!
//! ```
//! let source = "
//!     override SAMPLES: u32;
//!     @fragment fn main() -> @location(0) vec4f { return vec4f(1.0 / f32(SAMPLES)); }";
//! let options = shc::Options::default().target(shc::Target::Vulkan1_3);
//! let shader = shc::check(source, &options)?;
//! let low = shader.compile(&options.clone().override_value("SAMPLES", 4))?;
//! let high = shader.compile(&options.clone().override_value("SAMPLES", 64))?;
//! assert_ne!(low.words(), high.words());
//! # Ok::<(), shc::Error>(())
//! ```
//!
//! # Imports
//!
//! WESL adds `import` and `@if` to WGSL. `compile_file` finds modules on disk, and a [`Resolver`] finds them anywhere.
//!
//! ```
//! let modules = shc::MemoryResolver::new().module("package::color", "fn gray(v: f32) -> vec4f { return vec4f(v); }");
//! let source = "
//!     import package::color::gray;
//!     @fragment fn main() -> @location(0) vec4f {
//!         @if(NIGHT) return gray(0.1);
//!         @else return gray(0.9);
//!     }";
//! let options = shc::Options::default().wesl(true).resolver(modules).define("NIGHT", true);
//! shc::compile(source, &options)?;
//! # Ok::<(), shc::Error>(())
//! ```
//!
//! [`reflection`] describes a module's bindings and interfaces, [`spirv`] validates and disassembles SPIR-V from any
//! producer, [`permute`] builds a matrix of definitions, and [`build`] serves build scripts.
//!
//! # Cargo features
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `bindgen` | off | `bindgen`, which writes host structures and constants in Rust and C |
//! | `excerpts` | on | drawn source excerpts in reports |
//! | `fs` | on | `compile_file`, `check_file`, `check_unsaved`, `FileResolver`, `Options::package`, `wesl.toml`, build scripts |
//! | `json` | off | `Format::Json`, and reflection as JSON and through serde |

#![warn(missing_docs)]

#[cfg(feature = "bindgen")]
pub mod bindgen;
pub mod build;
mod check;
mod codes;
mod definitions;
mod diagnostic;
mod error;
#[cfg(feature = "fs")]
mod files;
#[doc(hidden)]
pub mod internal;
mod link;
mod locate;
mod options;
mod output;
pub mod permute;
pub mod reflection;
mod remap;
mod remedy;
mod render;
mod request;
mod shader;
mod source;
pub mod spirv;
mod stages;
mod target;
mod wgpu;
mod wgsl;

pub use diagnostic::{Diagnostic, Label, Location, Severity};
pub use error::{Error, ErrorKind};
#[cfg(feature = "fs")]
pub use files::{FileResolver, check_file, check_unsaved, compile_file};
pub use link::SourceCache;
pub use options::{Define, Dialect, OptLevel, Options};
pub use output::Output;
pub use render::{Format, render};
pub use shader::{Shader, check, check_module, compile};
pub use source::{MemoryResolver, Resolver, Source};
pub use target::{BindingCount, Feature, Lowering, Target};
pub use wgpu::WgpuEntry;
