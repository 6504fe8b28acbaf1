//! The mid-level IR, lowering and optimiser of the shc shader compiler.
