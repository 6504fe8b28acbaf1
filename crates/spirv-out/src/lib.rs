//! From the IR to SPIR-V words, and what those words require of a device.
//!
//! Functions are written as calls reach them, and each type, constant, variable and capability when it is first
//! needed, so the module holds nothing unused.
//!
//! | Folder | Holds |
//! |---|---|
//! | `module` | what lasts for the module: ids, sections, types, constants, variables and entry points |
//! | `function` | what lasts for one function: its instructions, blocks and phis |
//! | `debug` | debug information, which both of those ask for |
//!
//! This crate is internal to shc: only the `shc` crate has a stable API.

mod debug;
mod encoding;
mod function;
mod limits;
mod module;
mod requirements;
mod words;

pub use limits::Limit;
pub use requirements::{Requirement, Requirements};
use shc_ir::Module;

use crate::module::ModuleWriter;

/// A source file, for debug information.
#[derive(Clone, Copy, Debug)]
pub struct SourceFile<'a> {
    pub name: &'a str,
    pub text: &'a str,
    /// The offset of its first byte, as spans count.
    pub start: u32,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub words: Vec<u32>,
    pub requirements: Requirements,
}

/// Writes a module. `files`, in the order of their offsets, are read only for debug information.
pub fn emit(module: &Module, files: &[SourceFile<'_>]) -> Result<Output, Limit> {
    let mut writer = ModuleWriter::new(module);
    if module.options.debug_info {
        debug::start(&mut writer, files);
    }
    for entry in &module.entry_points {
        writer.function_id(entry.function);
    }
    let mut scratch = function::Scratch::default();
    while let Some(function) = writer.next_function()? {
        scratch = function::write(&mut writer, function, scratch);
    }
    writer.finish()
}
