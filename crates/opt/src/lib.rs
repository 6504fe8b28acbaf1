//! The mid-level IR, lowering and optimiser of the shc shader compiler.

pub mod alu;
mod gates;
pub mod ir;
mod lower;
mod options;
mod passes;
mod rules;

pub use gates::Gates;
pub use lower::{codes, lower};
pub use options::{Options, Target};
pub use passes::optimize;
pub use rules::Tally;
