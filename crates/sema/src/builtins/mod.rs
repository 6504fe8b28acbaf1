//! Operators and builtin functions: one table drives overload resolution, stage and uniformity rules, and errors.

mod advice;
mod classes;
mod elementwise;
mod explain;
mod pattern;
mod resolve;
mod table;

use elementwise::Elementwise;
pub use elementwise::resolve_elementwise;
pub use explain::{SpelledOverload, explain, spell_overloads};
pub use pattern::Pattern;

pub use resolve::{Argument, Signature, resolve};
use shc_base::Dialect;
use shc_types::{Extension, Op, Scalars, Stage, Stages, Traits, Type, TypeInfo};

/// What a call demands of the control flow around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uniformity {
    None,
    Derivative,
    Barrier,
    Subgroup,
    Matrix,
}

/// What decides whether a call's result is uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Arguments,
    /// Its arguments within a subgroup; beyond one it varies.
    ArgumentsInSubgroup,
    /// Its arguments, unless the first is a texture that can be written, which varies.
    Texel,
    Varying,
    Uniform,
}

bitflags::bitflags! {
    /// What is done to memory.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Effect: u8 {
        const READ = 1;
        const WRITE = 1 << 1;
    }
}

pub const DISCARD_STAGES: Stages = Stages::of(&[Stage::Fragment]);
/// The stages that may write to a resource in WGSL.
pub const AFTER_VERTEX: Stages = Stages::WITH_WORKGROUPS.union(Stages::RAY_TRACING).with(Stage::Fragment);
/// The stages that may trace a ray through the pipeline.
pub const TRACING_STAGES: Stages = Stages::of(&[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss]);
pub const MATRIX_STAGES: Stages = Stages::of(&[Stage::Compute]);
/// The stages that may write to a task payload.
pub const TASK_STAGES: Stages = Stages::of(&[Stage::Task]);

/// The arguments that must be uniform wherever control flow must.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UniformArguments {
    None,
    /// Its position and its name.
    One(u8, &'static str),
    All,
}

/// What checks a call, beyond the table's overloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// It takes a type in a template list.
    Templated,
    /// Its pointers must be whole variables that agree with one another.
    Ray,
    /// Its matrices' sizes must agree.
    Matrix,
}

/// The rules that a family of builtins shares.
#[derive(Clone, Copy, Debug)]
pub struct Class {
    /// Called by name, unlike an operator.
    is_function: bool,
    pub is_const: bool,
    pub must_use: bool,
    pub form: Form,
    stages: Stages,
    /// Where wgpu's dialect allows it as well.
    wgpu_stages: Stages,
    pub uniformity: Uniformity,
    pub uniform_arguments: UniformArguments,
    pub outcome: Outcome,
    /// What it does through its first argument, if that is a pointer.
    pub effect: Effect,
    pub extension: Option<Extension>,
}

/// The stages that may have a variable or a value of this type.
#[inline]
pub fn type_stages(info: &TypeInfo) -> Stages {
    match info.ty {
        Type::HitObject => TRACING_STAGES,
        _ if info.traits.contains(Traits::HAS_COOPERATIVE_MATRIX) => MATRIX_STAGES,
        _ => Stages::ALL,
    }
}

impl Class {
    /// Where it may be called.
    #[inline]
    pub fn stages(&self, dialect: Dialect) -> Stages {
        if dialect == Dialect::Wgpu { self.stages.union(self.wgpu_stages) } else { self.stages }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Overload {
    /// What this overload needs, beyond its class's extension.
    extension: Option<Extension>,
    /// What the type parameter `T` may be.
    scalars: Scalars,
    params: &'static [(&'static str, Pattern)],
    result: Pattern,
}

#[derive(Clone, Copy, Debug)]
struct Builtin {
    class: Class,
    /// No two accept the same arguments.
    overloads: &'static [Overload],
    elementwise: Elementwise,
}

impl Builtin {
    const fn new(class: Class, overloads: &'static [Overload]) -> Self {
        Self { class, overloads, elementwise: Elementwise::of(overloads) }
    }
}

static BUILTINS: [Builtin; Op::ALL.len()] = {
    let mut builtins = [table::describe(Op::Construct); Op::ALL.len()];
    let mut index = 0;
    while index < builtins.len() {
        builtins[index] = table::describe(Op::ALL[index]);
        index += 1;
    }
    builtins
};

#[inline]
pub fn class(op: Op) -> &'static Class {
    &BUILTINS[op as usize].class
}

#[inline]
pub fn uniformity(op: Op) -> Uniformity {
    class(op).uniformity
}

pub const fn is_function(op: Op) -> bool {
    table::describe(op).class.is_function
}
