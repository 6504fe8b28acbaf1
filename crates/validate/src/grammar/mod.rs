//! rspirv's SPIR-V grammar, indexed for speed. Each entry is worked out the first time a process meets it.

mod common;
mod enumerants;
mod instructions;
mod versions;

pub use common::common;
pub(crate) use common::for_common_opcodes;
pub use enumerants::{Enumerant, enumerant, is_mask, operand, parts};
pub use instructions::{Form, Section, Shape, shape};
pub use versions::NEVER;
