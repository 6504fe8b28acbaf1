//! The rules that each family of builtins shares: where it may be called, and what the analyses must know of it.

use shc_types::Stage::{Fragment, RayGeneration, Vertex};
use shc_types::{Extension, Stages};

use super::{AFTER_VERTEX, Class, Effect, Form, MATRIX_STAGES, Outcome, TRACING_STAGES, UniformArguments, Uniformity};

pub const RUNTIME: Class = Class {
    is_function: true,
    is_const: false,
    must_use: true,
    form: Form::Plain,
    stages: Stages::ALL,
    wgpu_stages: Stages::NONE,
    uniformity: Uniformity::None,
    uniform_arguments: UniformArguments::None,
    outcome: Outcome::Arguments,
    effect: Effect::empty(),
    extension: None,
};
pub const CONST: Class = Class { is_const: true, ..RUNTIME };
pub const OPERATOR: Class = Class { is_function: false, ..CONST };
pub const BITCAST: Class = Class { form: Form::Templated, ..CONST };
pub const INTEGER_OP: Class = Class { extension: Some(Extension::IntegerOps), ..CONST };
pub const BUFFER_VIEW: Class = Class { form: Form::Templated, ..RUNTIME };
pub const EFFECT: Class = Class { must_use: false, ..RUNTIME };
pub const TEXEL_LOAD: Class = Class { outcome: Outcome::Texel, ..RUNTIME };
pub const ATOMIC: Class = Class {
    stages: AFTER_VERTEX,
    wgpu_stages: Stages::of(&[Vertex]),
    outcome: Outcome::Varying,
    effect: Effect::all(),
    ..EFFECT
};
pub const ATOMIC_LOAD: Class = Class { effect: Effect::READ, ..ATOMIC };
pub const ATOMIC_STORE: Class = Class { outcome: Outcome::Arguments, effect: Effect::WRITE, ..ATOMIC };
pub const DERIVATIVE: Class =
    Class { stages: Stages::of(&[Fragment]), uniformity: Uniformity::Derivative, outcome: Outcome::Varying, ..RUNTIME };
pub const BARRIER: Class = Class { stages: Stages::WITH_WORKGROUPS, uniformity: Uniformity::Barrier, ..EFFECT };
pub const BARRIER_LOAD: Class = Class {
    must_use: true,
    uniform_arguments: UniformArguments::One(0, "pointer"),
    outcome: Outcome::Uniform,
    effect: Effect::READ,
    ..BARRIER
};
/// Gives each invocation of a subgroup a result of its own.
pub const SUBGROUP: Class = Class {
    stages: Stages::WITH_WORKGROUPS.with(Fragment),
    wgpu_stages: Stages::of(&[Vertex]),
    uniformity: Uniformity::Subgroup,
    outcome: Outcome::Varying,
    extension: Some(Extension::Subgroups),
    ..RUNTIME
};
pub const SUBGROUP_WIDE: Class = Class { outcome: Outcome::ArgumentsInSubgroup, ..SUBGROUP };
pub const SHUFFLE_BY_DELTA: Class = Class { uniform_arguments: UniformArguments::One(1, "delta"), ..SUBGROUP };
pub const SHUFFLE_BY_MASK: Class = Class { uniform_arguments: UniformArguments::One(1, "mask"), ..SUBGROUP };

pub const TEXTURE_ATOMIC: Class = Class { extension: Some(Extension::Wgpu), ..EFFECT };
pub const ATOMIC_PAIR: Class = Class { extension: Some(Extension::AtomicVec2uMinMax), ..ATOMIC };
pub const SUBGROUP_BARRIER: Class =
    Class { uniformity: Uniformity::Subgroup, extension: Some(Extension::Wgpu), ..BARRIER };
pub const RAY_QUERY: Class = Class {
    form: Form::Ray,
    outcome: Outcome::Varying,
    effect: Effect::all(),
    extension: Some(Extension::RayQuery),
    ..EFFECT
};
pub const HIT_VERTICES: Class = Class { extension: Some(Extension::VertexReturn), ..RAY_QUERY };
pub const TRACE: Class = Class { stages: TRACING_STAGES, extension: Some(Extension::RayPipeline), ..RAY_QUERY };
pub const HIT_OBJECT: Class = Class { extension: Some(Extension::InvocationReorder), ..TRACE };
pub const HIT_OBJECT_QUERY: Class = Class { must_use: true, ..HIT_OBJECT };
pub const REORDER: Class = Class { stages: Stages::of(&[RayGeneration]), ..HIT_OBJECT };
pub const MATRIX: Class = Class {
    form: Form::Matrix,
    stages: MATRIX_STAGES,
    uniformity: Uniformity::Matrix,
    uniform_arguments: UniformArguments::All,
    extension: Some(Extension::SubgroupMatrix),
    ..RUNTIME
};
pub const MATRIX_FILL: Class = Class { is_function: false, ..MATRIX };
pub const MATRIX_LOAD: Class = Class { effect: Effect::READ, ..MATRIX };
pub const MATRIX_STORE: Class = Class { must_use: false, effect: Effect::WRITE, ..MATRIX };
/// wgpu asks only for uniform control flow.
pub const COOP: Class =
    Class { uniform_arguments: UniformArguments::None, extension: Some(Extension::CooperativeMatrix), ..MATRIX };
pub const COOP_LOAD: Class = Class { effect: Effect::READ, ..COOP };
pub const COOP_STORE: Class = Class { must_use: false, effect: Effect::WRITE, ..COOP };
pub const PRINT: Class = Class { extension: Some(Extension::DebugPrintf), ..EFFECT };
