//! The SPIR-V validator of the shc shader compiler.
