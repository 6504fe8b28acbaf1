//! WGSL's types and their layout, address spaces, stages, and the ids of operators and builtins. This crate knows
//! nothing of syntax or of values.
//!
//! It is internal to shc: only the `shc` crate has a stable API.

mod display;
mod extension;
mod interface;
mod matrix;
mod op;
mod ray;
mod scalar;
mod spelled;
mod table;
mod texture;
mod types;

pub use extension::{Extension, Extensions, Origin};
pub use interface::{
    Binding, BuiltinValue, DepthMode, EarlyDepthTest, Interpolation, Sampling, Stage, Stages, Topology,
};
pub use matrix::{CooperativeMatrix, MatrixRole};
pub use op::{Family, Op};
pub use ray::RayStruct;
pub use scalar::{Scalar, ScalarCapability, ScalarInfo, ScalarKind, Scalars};
pub use table::{Member, ResultStruct, Struct, StructId, Text, TypeTable};
pub use texture::{Dimension, TexelFormat, Texture, TextureClass};
pub use types::{Access, AddressSpace, Count, SizeId, Traits, Type, TypeId, TypeInfo};
