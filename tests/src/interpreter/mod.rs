//! Runs a SPIR-V compute shader on the CPU, and stops at anything that SPIR-V leaves undefined.
//!
//! A driver hides a missing bounds check or a missing zero, so this is the oracle for the checks that the optimiser
//! removes. It follows the SPIR-V specification and shares no code with the compiler.
//!
//! # Model
//!
//! A value is a row of `Cell`s, one for each scalar. Where SPIR-V says that *behaviour* is undefined, as for a
//! division by zero, the run stops at once. Where only the *result* is undefined, as for a shift by 32 or a read of
//! memory that was never written, the cell records why, and so does every cell computed from it. The run stops when
//! such a cell decides a branch, an address or a divisor, or reaches a buffer. So `select(1, x << 32, false)` is fine.
//!
//! Float functions outside their domain give what the host's give, since WGSL leaves those open too. Invocations run
//! one after another up to each barrier, in subgroups of four. Images and rays are not supported.

mod composite;
mod float;
mod integer;
mod invocation;
mod linear;
mod memory;
mod module;
mod subgroup;
mod workgroup;

use std::collections::BTreeMap;
use std::fmt;

use module::Module;

/// The bytes of each buffer, by set and binding.
pub type Buffers = BTreeMap<(u32, u32), Vec<u8>>;

/// The bits of one scalar, zero-extended, or the reason that it has none.
type Cell = Result<u64, Undefined>;

/// Something that SPIR-V leaves undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    /// A read of function, private or workgroup memory that nothing has written.
    NeverWritten,
    /// The value of `OpUndef`, or an unused lane of a shuffle.
    Undef,
    /// An index past the end of an array, matrix or vector, or an access past the end of a buffer.
    OutOfRange,
    /// An integer division by zero, or of the least number by -1.
    Division,
    /// A signed remainder with a negative operand, which Vulkan defines only with `maintenance8`.
    NegativeRemainder,
    /// A shift by the width or more.
    Shift,
    /// A bit field that reaches past the width.
    BitField,
    /// An integer clamp whose bounds are in the wrong order.
    ClampBounds,
    /// A float converted to an integer type that cannot hold it.
    Conversion,
    /// `OpUnreachable` was reached.
    Unreachable,
    /// The invocations of a workgroup did not all reach the same barrier.
    DivergentBarrier,
}

/// Why a run stopped early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trap {
    /// The result would depend on something undefined.
    Undefined(Undefined),
    /// The run took more instructions than it was given.
    TooLong,
    /// The module needs what this interpreter lacks, or what the caller did not bind.
    Unsupported(String),
}

impl From<Undefined> for Trap {
    fn from(cause: Undefined) -> Self {
        Self::Undefined(cause)
    }
}

impl fmt::Display for Trap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Undefined(cause) => write!(f, "the interpreter met something undefined: {cause:?}"),
            Self::TooLong => f.write_str("the interpreter ran out of steps"),
            Self::Unsupported(what) => write!(f, "the interpreter does not support {what}"),
        }
    }
}

impl std::error::Error for Trap {}

fn unsupported(what: impl fmt::Debug) -> Trap {
    Trap::Unsupported(format!("{what:?}"))
}

/// One dispatch of a valid module.
#[derive(Clone, Copy)]
pub struct Dispatch<'a> {
    /// The module.
    pub words: &'a [u32],
    /// The name of a compute entry point.
    pub entry: &'a str,
    /// The number of workgroups.
    pub workgroups: [u32; 3],
    /// How many instructions may run in all.
    pub steps: u64,
}

impl<'a> Dispatch<'a> {
    /// One workgroup, with steps for a few seconds.
    pub fn new(words: &'a [u32], entry: &'a str) -> Self {
        Self { words, entry, workgroups: [1; 3], steps: 200_000_000 }
    }

    /// Runs each workgroup in turn on `buffers`.
    pub fn run(self, buffers: &mut Buffers) -> Result<(), Trap> {
        let module = Module::read(self.words, self.entry, buffers)?;
        let mut shared = memory::Shared {
            buffers: buffers.values_mut().map(Vec::as_mut_slice).collect(),
            workgroup: Vec::new(),
            steps: self.steps,
        };
        workgroup::grid(self.workgroups).try_for_each(|id| workgroup::run(&module, &mut shared, id, self.workgroups))
    }
}
