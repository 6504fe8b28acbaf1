//! From the checked program to the IR, with WGSL's exact meaning. `docs/vulkan.md` describes the result.
//!
//! There are three layers, and each uses only those before it:
//!
//! - `code` appends instructions and knows nothing of the program. It has constants, arithmetic and open regions.
//! - `module` holds what lasts for the whole module: variables, overrides, entry points, and the queue of functions.
//! - `function` lowers one function of that queue, in one pass over its nodes. Its calls add to the queue.
//!
//! `recipe` says how each operator and builtin is lowered.

mod code;
mod function;
mod module;
mod recipe;

use shc_base::Diagnostic;
use shc_consteval::Store;
use shc_ir::{Gates, Module, Options};
use shc_sema::Pipeline;
use shc_sema::interface::IoKind;
use shc_sema::program::Program;

use crate::code::Code;
use crate::function::Scratch;
use crate::module::ModuleLowering;

/// The codes of the errors that lowering reports.
pub mod codes {
    shc_base::codes! {
        BINDING_COUNT = "binding-count": "A runtime-sized binding array is indexed past the length that was given, or at run time with none given.",
        CODE_SIZE = "code-size": "The generated code would be larger than the limit.",
        OLD_TARGET = "old-target": "The target is too old for a stage that the shader has.",
        SPECIALIZATION = "specialization": "Vulkan cannot express a size that depends on specialization constants.",
    }
}

/// Lowers the entry points of `pipeline`.
pub fn lower(
    program: &Program,
    pipeline: &Pipeline,
    mut store: Store,
    options: &Options,
) -> Result<Module, Diagnostic> {
    let mut outputs = pipeline.entry_points.iter().flat_map(|&id| &program.io[program.entry_points[id].outputs]);
    let mut gates = options.gates;
    gates.set(Gates::INVARIANT, outputs.any(|io| matches!(io.kind, IoKind::Builtin { invariant: true, .. })));
    let mut code = Code::new(&mut store, gates, program.nodes.len());
    let mut module = ModuleLowering::declare(program, pipeline, options, &mut code)?;
    let mut scratch = Scratch::new(program);
    while let Some(instance) = module.instances.take_next() {
        function::lower(&instance, &mut module, &mut code, &mut scratch)?;
    }
    let (specs, tally) = code.into_parts();
    let module = module.finish(store, specs, tally);
    debug_assert_eq!(shc_ir::check(&module), Ok(()));
    Ok(module)
}
