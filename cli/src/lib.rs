//! The command line of the shc WGSL to SPIR-V compiler.
