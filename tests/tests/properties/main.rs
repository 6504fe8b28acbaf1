//! Seeded property tests of the whole compiler.

mod constants;
mod tokens;
