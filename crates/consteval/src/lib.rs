//! Interned types and values, the ids of operators and builtins, and the one evaluator that serves `const`,
//! `override` and IR folding. This crate knows nothing of syntax.
//!
//! It is internal to shc: only the `shc` crate has a stable API.

mod display;
mod error;
mod eval;
mod materialize;
mod number;
mod op;
mod store;
mod texture;
mod types;
mod value;

pub use error::EvalError;
pub use eval::{check_partial, eval, fold};
pub use op::Op;
pub use store::{Member, ResultStruct, Store, Struct, StructId, Text};
pub use texture::{Dimension, TexelFormat, Texture, TextureClass};
pub use types::{Access, AddressSpace, Count, Scalar, SizeId, Traits, Type, TypeId, TypeInfo};
pub use value::{Value, ValueId};

/// Declares an enumeration whose variants have a spelling in WGSL.
#[macro_export]
macro_rules! spelled {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            /// Every variant, in the order of its discriminant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($text => Some(Self::$variant),)* _ => None }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}
