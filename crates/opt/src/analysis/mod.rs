//! What the passes need to know. Nothing here changes the IR.

pub mod arguments;
pub mod call_graph;
pub mod induction;
pub mod private_variables;
pub mod promotion;
pub mod range;

use call_graph::CallGraph;
use private_variables::PrivateVariables;
use shc_ir::Module;

/// What holds across functions.
#[derive(Debug)]
pub struct ModuleFacts {
    pub calls: CallGraph,
    pub privates: PrivateVariables,
}

impl ModuleFacts {
    pub fn of(module: &Module) -> Self {
        let calls = CallGraph::of(module);
        Self { privates: PrivateVariables::of(module, &calls), calls }
    }
}
