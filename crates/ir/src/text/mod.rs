//! The text form of the IR, for people and for tests. A module prints with `Display` and parses with `FromStr`.
//!
//! ```text
//! struct Data { count: u32, items: array<f32> }
//! global @data.0: ptr<storage, Data, read_write> set 0 binding 0
//! entry compute main.0 size 64u, 1u, 1u
//!
//! fn main.0
//!   %0: u32 = input.local_invocation_index
//!   %1: ptr<storage, u32, read_write> = access @data.0, 0u
//!   store %1, %0
//!   return
//! ```
//!
//! A line holds one declaration or instruction, and `//` starts a comment. The number after a global or a function is
//! its id. In input a result may have any name, and an operation needs no type suffix. The text leaves out what no
//! pass reads: offsets, interpolation and positions in the source.

mod parse;
mod parse_types;
mod print;

pub use parse::ParseError;

use crate::Kind;

macro_rules! plain_kinds {
    ($($variant:ident)*) => {
        /// The kinds without fields. Each is spelled as its name in snake case.
        const PLAIN_KINDS: &[Kind] = &[$(Kind::$variant),*];

        /// A pattern for all of [`PLAIN_KINDS`].
        macro_rules! plain_kind { () => { $(Kind::$variant)|* }; }
        use plain_kind;
    };
}

plain_kinds! {
    Nop Param Construct ExtractDynamic Var Access Load LoadVolatile Store TexelLoad TexelStore TextureSize TextureLevels
    TextureSamples SetMeshOutputs EmitMeshTasks SubgroupBarrier Demote
    If Else Switch Loop Continuing End Yield Break Continue Repeat BreakIf Return Kill Unreachable
}

/// The name of a variant without fields, as `break_if` for `BreakIf`.
fn snake_case(variant: impl std::fmt::Debug) -> String {
    let mut text = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_ascii_uppercase() && !text.is_empty() {
            text.push('_');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}
