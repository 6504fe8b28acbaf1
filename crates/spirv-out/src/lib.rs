//! The SPIR-V writer of the shc shader compiler.
