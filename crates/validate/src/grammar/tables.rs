//! The records of the grammar, and the arrays of them that the build script writes.
//!
//! A record names its lists by their places in a pool. With pointers, each process would have to relocate them all.

use spirv::{Capability, Op};

use super::Form;

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

macro_rules! runs {
    ($($run:ident of $item:ident in $pool:ident;)+) => {$(
        #[derive(Clone, Copy)]
        pub struct $run(u16, u16);

        impl $run {
            #[inline(always)]
            pub const fn get(self) -> &'static [$item] {
                $pool.split_at(self.1 as usize).0.split_at(self.0 as usize).1
            }
        }
    )+};
}

runs! {
    Operands of Operand in OPERANDS;
    Capabilities of Capability in CAPABILITIES;
    Extensions of Name in EXTENSIONS;
    Enumerants of Enumerant in ENUMERANTS;
    Instructions of Extended in EXTENDED;
}

#[derive(Clone, Copy)]
pub struct Name(u32, u32);

impl Name {
    pub fn get(self) -> &'static str {
        &NAMES[self.0 as usize..self.1 as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub kind: Kind,
    pub quantifier: Quantifier,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    One,
    ZeroOrOne,
    ZeroOrMore,
}

/// What a module needs in order to use an opcode or an enumerant.
pub struct Needs {
    /// One of these must be declared. A capability's own list is what it implies.
    pub capabilities: Capabilities,
    /// Before minor version `since`, one of these must be declared.
    pub extensions: Extensions,
    pub since: u8,
}

impl Needs {
    /// Whether that is a capability, an extension or a version above 1.0.
    #[inline]
    pub const fn is_anything(&self) -> bool {
        self.since != 0 || self.capabilities.0 != self.capabilities.1
    }
}

/// An opcode. The array of them is in the order of their numbers.
pub struct Shape {
    pub form: Form,
    pub name: Name,
    /// With the result and its type.
    pub operands: Operands,
    pub needs: Needs,
}

/// A value of an enumerated operand, or one bit of a mask, or an empty mask. Those of a kind are in rising order.
pub struct Enumerant {
    pub value: u32,
    pub name: Name,
    /// The operands that it brings along.
    pub parameters: Operands,
    pub needs: Needs,
}

pub struct InstructionSet {
    pub name: Name,
    /// In the order of their numbers.
    pub instructions: Instructions,
}

/// An instruction of an [`InstructionSet`].
pub struct Extended {
    pub number: u32,
    pub name: Name,
    /// How many operands it has at the least.
    pub required: u8,
    pub capabilities: Capabilities,
}
