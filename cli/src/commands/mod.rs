//! One module for each command, with its arguments.

pub mod bindgen;
pub mod build;
pub mod check;
pub mod fmt;
pub mod lint;
pub mod mutate;
pub mod reduce;
pub mod reflect;
pub mod spirv;
