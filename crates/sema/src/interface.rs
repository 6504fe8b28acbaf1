//! Entry points and what flows in and out of them.

use shc_base::Span;
use shc_base::arena::List;
use shc_types::{BuiltinValue, DepthMode, EarlyDepthTest, Interpolation, Sampling, Stage, Topology, TypeId};

use crate::program::{Early, FunctionId, GlobalId};

#[derive(Clone, Copy, Debug)]
pub struct EntryPoint {
    /// Nothing calls it.
    pub function: FunctionId,
    pub stage: Stage,
    /// Each an i32 or u32. An absent dimension is 1.
    pub workgroup_size: [Option<Early>; 3],
    pub subgroup_size: Option<Early>,
    pub early_depth_test: Option<EarlyDepthTest>,
    /// Its `@payload` or its `@incoming_payload`, which is among `globals`.
    pub payload: Option<GlobalId>,
    pub mesh: Option<Mesh>,
    /// Ordered by parameter, then member.
    pub inputs: List<Io>,
    pub outputs: List<Io>,
    /// The variables that it statically accesses, through calls too, in the order of their ids.
    pub globals: List<GlobalId>,
}

/// What a mesh shader leaves in a workgroup variable, to be its output once every invocation has ended.
#[derive(Clone, Copy, Debug)]
pub struct Mesh {
    /// A structure, which is among the entry point's `globals`.
    pub variable: GlobalId,
    pub topology: Topology,
    pub vertices: MeshOutput,
    pub primitives: MeshOutput,
}

/// A mesh's vertices, or its primitives.
#[derive(Clone, Copy, Debug)]
pub struct MeshOutput {
    /// The member of the variable that says how many there are.
    pub count_member: u32,
    /// The member that is the array of them.
    pub array_member: u32,
    /// The length of that array.
    pub most: u32,
    /// The members of an element.
    pub outputs: List<Io>,
}

/// One input or output of a stage.
#[derive(Clone, Copy, Debug)]
pub struct Io {
    /// Which parameter holds it; 0 for an output.
    pub param: u32,
    /// Which member, if the parameter or result is a structure.
    pub member: Option<u32>,
    pub ty: TypeId,
    pub kind: IoKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IoKind {
    Builtin {
        value: BuiltinValue,
        invariant: bool,
        depth_mode: Option<DepthMode>,
    },
    /// The defaults are filled in, on vertex inputs and fragment outputs too, where they mean nothing.
    Location {
        location: u32,
        blend_src: Option<u32>,
        interpolation: Interpolation,
        sampling: Sampling,
        per_primitive: bool,
    },
}
