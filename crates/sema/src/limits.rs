//! The stated limits that depend on types and values. The syntactic ones are the front end's.

/// The nesting depth of a composite type.
pub const TYPE_DEPTH: u16 = 255;
/// The size of a type in bytes: offsets in SPIR-V have 32 bits.
pub const TYPE_BYTES: u64 = u32::MAX as u64;
/// The parameters of a function.
pub const PARAMETERS: usize = 255;
/// The scalars in a constant, where a composite whose parts are all equal counts one part.
pub const CONSTANT_SCALARS: u64 = 1 << 20;
