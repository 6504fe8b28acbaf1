//! rspirv's SPIR-V grammar, indexed for speed. Each entry is worked out the first time a process meets it.

mod enumerants;
mod instructions;
mod versions;

pub use enumerants::{Enumerant, enumerant, operand, parts};
pub use instructions::{Section, Shape, shape};
pub use versions::NEVER;
