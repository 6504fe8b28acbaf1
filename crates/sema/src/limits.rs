//! The stated limits that depend on types and values. The syntactic ones are the front end's.

/// The nesting depth of a composite type.
pub const TYPE_DEPTH: u16 = 255;
/// The size of a type in bytes: offsets in SPIR-V have 32 bits.
pub const TYPE_BYTES: u64 = u32::MAX as u64;
/// The parameters of a function.
pub const PARAMETERS: usize = 255;
/// The scalars in a constant, where a composite whose parts are all equal counts one part.
pub const CONSTANT_SCALARS: u64 = 1 << 20;
/// The inputs and outputs of all entry points together. Many entry points can share one large structure.
pub const INPUTS_AND_OUTPUTS: usize = 1 << 20;
/// The mentions of functions and variables that each entry point reaches, summed over all entry points.
pub const REACHED_MENTIONS: usize = 1 << 24;

/// The steps of uniformity analysis, for a program with this many nodes. Ordinary code takes a few for each node,
/// but every level of nesting merges each variable that is assigned inside it.
pub const fn uniformity_steps(nodes: usize) -> u64 {
    (1 << 26) + 64 * nodes as u64
}
