//! Instructions, and the body of a function that holds them.

use shc_base::arena::{Arena, Id, List};
use shc_types::{TypeId, spelled};

use crate::alu::Alu;
use crate::{FormatId, FunctionId, IoId, LocalId, Ray, Value};

pub type InstId = Id<Inst>;

/// The code of one function.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub insts: Arena<Inst>,
    pub operands: Arena<Value>,
}

impl Body {
    #[inline]
    pub fn args(&self, inst: &Inst) -> &[Value] {
        &self.operands[inst.args]
    }

    /// The variable that a pointer points into, and the indices that lead from it.
    #[inline]
    pub fn split_pointer(&self, pointer: Value) -> (Value, &[Value]) {
        match pointer.as_inst().map(|id| &self.insts[id]) {
            Some(inst) if matches!(inst.kind, Kind::Access) => (self.args(inst)[0], &self.args(inst)[1..]),
            _ => (pointer, &[]),
        }
    }

    /// The leading [`Kind::Param`]s.
    pub fn params(&self) -> &[Inst] {
        &self.insts.as_slice()[..self.insts.iter().take_while(|inst| inst.kind == Kind::Param).count()]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub kind: Kind,
    /// `TypeId::VOID` for an instruction without a result.
    pub ty: TypeId,
    pub args: List<Value>,
    /// The offset of the source text that it came from.
    pub at: u32,
}

impl Inst {
    /// Makes it a [`Kind::Nop`].
    #[inline]
    pub fn erase(&mut self) {
        (self.kind, self.ty, self.args) = (Kind::Nop, TypeId::VOID, List::EMPTY);
    }
}

/// What an instruction does. Its operands are listed in brackets, and `?` marks one that may be absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Does nothing. It may stand wherever an ordinary instruction may, and among phis.
    Nop,
    /// The function's next parameter. A pointer parameter is a whole function or private variable.
    Param,
    /// The value at this position of whichever exit arrived. The position is the same in every exit.
    Phi(u32),

    Alu(Alu),
    /// `[parts..]`. The parts of a vector may be scalars and vectors; any other composite takes each part once.
    Construct,
    /// `[composite]`
    Extract(u32),
    /// `[composite, part]`: the composite with that part replaced.
    Insert(u32),
    /// `[vector, index]`
    ExtractDynamic,
    /// `[first, second]`: components of the two vectors joined, as many as the result has.
    Shuffle([u8; 4]),

    /// `[initial?]`: a pointer to a function variable, set each time this runs. Unset, it holds anything.
    Var,
    /// `[variable, indices..]`: a pointer to a part. `variable` is a global, a `Var` or a `Param`, never an `Access`.
    Access,
    /// `[pointer]`. Loading a handle gives the texture or sampler.
    Load,
    /// `[pointer]`: a load that is never merged with another or left out.
    LoadVolatile,
    /// `[pointer, value]`
    Store,
    /// `[variable, descriptor?]`: the element count of this member, which ends a buffer's structure. It never changes.
    /// For a binding array, `descriptor` is the same in all invocations that run this, and must be bound.
    ArrayLength(u32),
    /// The value of a stage input. Only in an entry point.
    Input(IoId),
    /// `[value, index?]`: sets a stage output, or one element of a mesh shader's. Only in an entry point.
    Output(IoId),
    /// `[vertices, primitives]`: how many of each a mesh shader puts out. It comes before any `Output`.
    SetMeshOutputs,
    /// `[x, y, z, payload?]`: starts mesh shaders. Only the last `Return` of a task shader may follow it.
    EmitMeshTasks,
    /// `[pointer, value?, comparator?]`: yields the old value, except for a store. An `atomic<vec2u>` holds a u64.
    Atomic(Atomic),
    /// Waits for the workgroup, whose writes to this memory then become visible.
    Barrier(Memory),
    /// Waits for the subgroup, whose writes to any memory then become visible.
    SubgroupBarrier,

    /// `[texture, sampler, coordinates, reference if compare, level's operands.., constant offset?]`
    Sample {
        level: Level,
        compare: bool,
    },
    /// `[texture, sampler, coordinates, reference if compare or else constant component, constant offset?]`
    Gather {
        compare: bool,
    },
    /// `[texture, coordinates, level or sample?]`. Only a storage texture can change between two of these.
    TexelLoad,
    /// `[texture, coordinates, texel]`
    TexelStore,
    /// `[pointer to the texture, coordinates, value]`. It has no result.
    TexelAtomic(Atomic),
    /// `[texture, level?]`: the extents and then the layer count.
    TextureSize,
    /// `[texture]`
    TextureLevels,
    /// `[texture]`
    TextureSamples,
    /// `[value]`
    Derivative(Derivative),
    /// `[value?, id or mask or delta or direction?]`
    Subgroup(Subgroup),
    Matrix(MatrixOp),
    Ray(Ray),

    /// `[arguments..]`
    Call(FunctionId),
    /// Turns the invocation into a helper, which runs on without effects.
    Demote,
    /// `[scalars..]`: `debugPrintf`.
    Print(FormatId),
    /// `[pointer or value]`: shows it to a debugger as a variable of the source.
    Declare(LocalId),

    /// `[condition]`
    If,
    /// Every `If` has one. A block that holds only its exit costs nothing in SPIR-V.
    Else,
    /// `[selector]`
    Switch,
    /// `[constants..]`. Exactly one is the default.
    Case {
        default: bool,
    },
    /// `[initial values of the phis that follow..]`
    Loop,
    /// Every `Loop` has one. If no `Continue` arrives, its block is just `Repeat` with the loop's own phis.
    Continuing,
    End,

    /// `[values..]`: from a block of an `If` to its `End`.
    Yield,
    /// `[values..]`: to the `End` of the innermost `Switch` or `Loop`, but never out of a continuing block.
    Break,
    /// `[values..]`: to the `Continuing` of the innermost `Loop`.
    Continue,
    /// `[values..]`: from a continuing block back to its `Loop`.
    Repeat,
    /// `[condition, values for the Loop.., values for the End..]`: a `Repeat` that breaks instead if true.
    BreakIf,
    /// `[value?]`. Never in a continuing block.
    Return,
    /// Ends the invocation. Never in a continuing block.
    Kill,
    /// Follows an `End` at which no exit arrives.
    Unreachable,
}

impl Kind {
    /// Whether it ends a block.
    #[inline]
    pub const fn is_exit(self) -> bool {
        use Kind::*;
        matches!(self, Yield | Break | Continue | Repeat | BreakIf | Return | Kill | Unreachable)
    }
}

spelled! {
    /// How a sample chooses its level of detail.
    pub enum Level {
        Implicit = "implicit",
        /// Takes the bias.
        Bias = "bias",
        /// Takes the level, as a float.
        Explicit = "level",
        /// Takes the two gradients.
        Gradient = "gradient",
    }
}

spelled! {
    /// The pointer's type says whether `Min` and `Max` are signed.
    pub enum Atomic {
        Load = "load",
        Store = "store",
        Add = "add",
        Sub = "sub",
        Max = "max",
        Min = "min",
        And = "and",
        Or = "or",
        Xor = "xor",
        Exchange = "exchange",
        CompareExchange = "compare_exchange",
    }
}

spelled! {
    /// An operation on cooperative matrices. In memory their layout is a constant, 0 for rows and 1 for columns, and
    /// the stride counts what the pointer points to.
    pub enum MatrixOp {
        /// `[pointer to the first element, layout, stride]`
        Load = "load",
        /// `[pointer to the first element, matrix, layout, stride]`
        Store = "store",
        /// `[left, right, addend]`
        MultiplyAdd = "multiply_add",
        /// `[scalar]`
        Fill = "fill",
        /// `[matrix, matrix]`
        Add = "add",
        /// `[matrix, matrix]`
        Subtract = "subtract",
        /// `[matrix, scalar]`
        Scale = "scale",
    }
}

spelled! {
    pub enum Memory {
        Workgroup = "workgroup",
        Storage = "storage",
        Texture = "texture",
    }
}

spelled! {
    pub enum Derivative {
        X = "x",
        Y = "y",
        Width = "width",
        FineX = "fine_x",
        FineY = "fine_y",
        FineWidth = "fine_width",
        CoarseX = "coarse_x",
        CoarseY = "coarse_y",
        CoarseWidth = "coarse_width",
    }
}

spelled! {
    /// The value's type says whether this is signed, unsigned or floating-point.
    pub enum Reduction {
        Add = "add",
        Mul = "mul",
        Min = "min",
        Max = "max",
        And = "and",
        Or = "or",
        Xor = "xor",
    }
}

spelled! {
    /// Which invocations' values a reduction covers.
    pub enum Scan {
        All = "all",
        Inclusive = "inclusive",
        Exclusive = "exclusive",
    }
}

/// A second operand is a u32, and for the broadcasts and `QuadSwap` a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subgroup {
    Elect,
    All,
    Any,
    Ballot,
    Broadcast,
    BroadcastFirst,
    Shuffle,
    ShuffleXor,
    ShuffleUp,
    ShuffleDown,
    QuadBroadcast,
    QuadSwap,
    Reduce(Reduction, Scan),
}

impl Subgroup {
    /// All but the reductions.
    pub const PLAIN: &[Self] = {
        use Subgroup::*;
        &[
            Elect,
            All,
            Any,
            Ballot,
            Broadcast,
            BroadcastFirst,
            Shuffle,
            ShuffleXor,
            ShuffleUp,
            ShuffleDown,
            QuadBroadcast,
            QuadSwap,
        ]
    };
}
