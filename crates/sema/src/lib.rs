//! The WGSL type checker and static analyses of the shc shader compiler.
