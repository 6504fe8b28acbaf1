//! The mid-level IR, lowering and optimiser of the shc shader compiler.

pub mod alu;
mod gates;

pub use gates::Gates;
