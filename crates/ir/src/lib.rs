//! The mid-level IR: SSA values in structured regions, stored flat.
//!
//! # Shape
//!
//! A [`Body`] is a vector of [`Inst`]s in program order. Regions nest as begin and end markers, so no reader recurses:
//!
//! ```text
//! body   = Param* block
//! block  = (instruction | region)* exit
//! region = If block Else block End Phi*
//!        | Switch (Case block)+ End Phi*
//!        | Loop Phi* block Continuing Phi* block End Phi*
//! ```
//!
//! Every block ends in exactly one exit. An exit carries one value for each [`Kind::Phi`] at the place where it
//! arrives. If no exit arrives at an `End`, only [`Kind::Unreachable`] follows it.
//!
//! # Scope
//!
//! A value can be used from its definition to the end of its block, nested regions included. A continuing block also
//! sees what the loop's first block defined before the first `Continue`. Anything else leaves a region through a phi;
//! a phi whose exits all carry one value costs nothing in SPIR-V.
//!
//! # Meaning
//!
//! Instructions run in order and mean what their SPIR-V counterparts mean, undefined cases included: lowering has
//! already added WGSL's guards. Types and constants are those of the [`Store`]. Pointers and handles never pass
//! through a phi, a select, a composite or memory. An index may be of either signedness.
//!
//! # Where things are
//!
//! | File | Holds |
//! |---|---|
//! | `inst`, `value`, `alu`, `module` | the instructions, their operands, the table of pure operations, and what a module declares |
//! | `effects` | what each instruction reads and writes, and whether it may be speculated or is convergent |
//! | `regions`, `loops` | the tree of regions with the target of each exit, and the counters of loops |
//! | `builder`, `check`, `text` | appending instructions, the checker, and the text form in both directions |
//! | `options`, `gates`, `cutoffs` | the choices that shape the code |

pub mod alu;
mod builder;
mod check;
mod cutoffs;
mod effects;
mod gates;
mod inst;
mod layouts;
mod loops;
mod module;
mod options;
mod ray;
mod regions;
mod tally;
mod text;
mod value;

pub use builder::Builder;
pub use check::{Fault, check, check_body};
pub use cutoffs::Cutoffs;
pub use effects::Effects;
pub use gates::Gates;
pub use inst::{Atomic, Body, Derivative, Inst, InstId, Kind, Level, MatrixOp, Memory, Reduction, Scan, Subgroup};
pub use layouts::Layouts;
pub use loops::{Counter, Loops, Test};
pub use module::{
    Debug, EntryPoint, FormatId, Function, FunctionId, Global, GlobalId, Io, IoId, Local, LocalId, MeshLimits, Module,
    NamedConstant, Port, Spec, SpecId, SpecKind, StructSource,
};
pub use options::{BindingCount, Options, Target};
pub use ray::{HitProperty, Ray};
pub use regions::{Arrival, OpenRegions, Region, RegionId, RegionTree};
#[cfg(doc)]
use shc_consteval::Store;
pub use tally::Tally;
pub use text::ParseError;
pub use value::{Source, Value};
