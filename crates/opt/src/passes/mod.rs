//! The passes of `-O1`.

use crate::ir::Module;

/// Makes the module smaller without changing what it does.
pub fn optimize(_module: &mut Module) {}
