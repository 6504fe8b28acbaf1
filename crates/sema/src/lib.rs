//! Name resolution and every rule of WGSL: a syntax tree in, a checked [`program::Program`] out.
//!
//! This crate is internal to shc: only the `shc` crate has a stable API.

pub mod interface;
mod pipeline;
pub mod program;

pub use pipeline::{OverrideState, Pipeline, Request};
