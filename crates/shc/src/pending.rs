//! Stands in for lowering and the SPIR-V writer until they land.

pub mod shc_opt {
    pub use ::shc_opt::*;
    use shc_frontend::Diagnostic;
    use shc_sema::{Pipeline, program::Program};

    pub fn lower(_: &Program, _: &Pipeline, _: shc_consteval::Store, _: &Options) -> Result<ir::Module, Diagnostic> {
        Err(Diagnostic::error(crate::codes::INTERNAL, None, "code generation is not built yet"))
    }
}

#[allow(dead_code)]
pub mod shc_spirv_out {
    pub struct SourceFile<'a> {
        pub name: &'a str,
        pub text: &'a str,
        pub start: u32,
    }

    pub struct Output {
        pub words: Vec<u32>,
        pub capabilities: Vec<rspirv::spirv::Capability>,
        pub extensions: Vec<&'static str>,
    }

    pub fn emit(_: &shc_opt::ir::Module, _: &[SourceFile]) -> Result<Output, std::fmt::Error> {
        Err(std::fmt::Error)
    }
}
