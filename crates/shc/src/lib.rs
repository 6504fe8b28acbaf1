//! A fast, conformant WGSL to SPIR-V compiler.
