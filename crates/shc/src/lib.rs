//! A fast, conformant WGSL to SPIR-V compiler.

mod codes;
mod diagnostic;
mod error;
mod render;
pub mod spirv;
mod target;

pub use diagnostic::{Diagnostic, Label, Location, Severity};
pub use error::{Error, ErrorKind};
pub use render::{Format, render};
pub use target::{Feature, Lowering, Target};
