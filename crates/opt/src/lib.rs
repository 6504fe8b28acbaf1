//! The mid-level IR, lowering and optimiser of the shc shader compiler.

pub mod alu;
mod gates;
pub mod ir;
mod options;

pub use gates::Gates;
pub use options::{Options, Target};
