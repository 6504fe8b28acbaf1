//! Meaning-preserving SPIR-V transformations for finding driver bugs.
