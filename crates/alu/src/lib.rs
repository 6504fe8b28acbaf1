//! The table of pure operations, which the IR and the rule compiler share. That compiler is a build script, so this
//! crate depends on nothing. It is internal to shc: only the `shc` crate has a stable API.

#[macro_use]
mod table;

macro_rules! describe {
    ($($variant:ident $name:literal ($($operand:ident)*) -> $result:ident [$($flag:ident)*] $op:ident $reading:ident;)*) => {
        /// What the IR calls each row.
        pub const VARIANTS: &[&str] = &[$(stringify!($variant)),*];

        pub const SIGNATURES: &[Signature] = &[$(Signature {
            name: $name,
            operands: &[$(Slot::$operand),*],
            result: Slot::$result,
            flags: Flags(0 $(| Flags::$flag.0)*),
            reading: Reading::$reading,
        }),*];
    };
}
with_operations!(describe);

/// What an operand or result may be. The first six have the operation's one vector size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Integers of the operation's width.
    Int,
    /// Floats of the operation's width.
    Float,
    /// Booleans.
    Bool,
    /// The type of a select's result, which is any scalar or vector.
    Chosen,
    /// Integers of any width.
    AnyInt,
    /// Floats of any width.
    AnyFloat,
    /// One float of the operation's width.
    OneFloat,
    /// One boolean.
    OneBool,
    /// One 32-bit integer.
    Word,
    /// A matrix.
    Matrix,
    /// An operand that the classes above cannot describe.
    OtherOperand,
    /// A result that the classes above cannot describe.
    OtherResult,
}

/// Facts about an operation, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flags(u8);

impl Flags {
    /// The first two operands can change places.
    pub const COMMUTES: Self = Self(1);
    /// Operands with the result's class have the result's type, signedness included. Without this flag each integer
    /// operand and the result may be signed or unsigned as it likes: the operation alone says how bits are read.
    pub const EXACT: Self = Self(1 << 1);
    /// The result's type is unsigned.
    pub const UNSIGNED: Self = Self(1 << 2);
    /// Rules replace it unless the target's options allow it.
    pub const OPTIONAL: Self = Self(1 << 3);
    /// Rules always replace it, so it is in no finished function.
    pub const LOWERED: Self = Self(1 << 4);
    /// It is an instruction of GLSL.std.450, which takes two more words.
    pub const EXTENDED: Self = Self(1 << 5);
    /// It takes a GPU several times as long as an addition.
    pub const COSTLY: Self = Self(1 << 6);

    /// Whether any flag of `other` is set.
    #[inline]
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// How an operation reads and writes the bits of integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Signed,
    /// Also for an operation to which it makes no difference.
    Unsigned,
}

/// One row of the table.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub name: &'static str,
    pub operands: &'static [Slot],
    pub result: Slot,
    pub flags: Flags,
    pub reading: Reading,
}

/// Finds the row whose name is the longest prefix of `spelling`, such as `iadd_sat` for `iadd_sat.i16`, and returns
/// it with the dotted suffixes that follow.
pub fn resolve(spelling: &str) -> Option<(usize, &str)> {
    let matches = SIGNATURES.iter().enumerate().filter_map(|(row, op)| Some((row, spelling.strip_prefix(op.name)?)));
    matches.min_by_key(|(_, rest)| rest.len()).filter(|(_, rest)| rest.is_empty() || rest.starts_with('.'))
}
